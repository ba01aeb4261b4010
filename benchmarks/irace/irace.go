// Package irace writes the files with which irace tunes the parameters of an algorithm.
package irace

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/vmpack/vmpack/solve"
)

// Runner is the name of the file that must be executable.
const Runner = "target-runner"

// Setup describes a tuning.
type Setup struct {
	Parameters []solve.Parameter
	Instances  []string // paths from Dir
	// Command prints the cost of a run, when it is given -seed N, -set=PARAM=VALUE and an instance.
	Command []string
	Dir     string // in which Command runs
	Runs    int
}

// Files returns name → content.
func (s Setup) Files() map[string]string {
	// irace cuts the lines of its list of instances at spaces, so the runner holds the paths.
	var numbers, cases strings.Builder
	for i, path := range s.Instances {
		fmt.Fprintf(&numbers, "%d\n", i+1)
		fmt.Fprintf(&cases, "  %d) instance=%s ;;\n", i+1, shellquote.Join(path))
	}
	parameters := "# name  switch  type  range\n# as in:  rate \"-set=rate=\" r (0, 1)\n"
	for _, p := range s.Parameters {
		name := strings.NewReplacer("-", "_", "+", "_").Replace(p.Name) // names are R's
		parameters += fmt.Sprintf("%s \"-set=%s=\" %s\n", name, p.Name, domain(p))
	}
	return map[string]string{
		"parameters.txt": parameters,
		"instances.txt":  numbers.String(),
		"scenario.txt":   fmt.Sprintf(scenario, Runner, s.Runs),
		Runner:           fmt.Sprintf(runner, cases.String(), shellquote.Join(s.Dir), shellquote.Join(s.Command...)),
	}
}

const scenario = `parameterFile = "./parameters.txt"
trainInstancesDir = ""
trainInstancesFile = "./instances.txt"
targetRunner = "./%s"
maxExperiments = %d
`

const runner = `#!/bin/sh
# irace calls this with: CONFIGURATION INSTANCE_NUMBER SEED INSTANCE SWITCH...
seed=$3
case ${4##*/} in
%s  *) echo "$0: no instance $4" >&2 && exit 1 ;;
esac
shift 4
cd %s || exit
exec %s -seed "$seed" "$@" -- "$instance"
`

// domain keeps a number within a factor of ten of its default, since a declared range only keeps out nonsense.
func domain(p solve.Parameter) string {
	if len(p.Choices) > 0 {
		return `c ("` + strings.Join(p.Choices, `", "`) + `")`
	}
	const factor, finest = 10, 1e-4 // irace rounds to four digits
	kind, low, high := "r", p.Min, p.Max
	if p.Integer {
		kind = "i"
	}
	switch {
	case high-low <= factor:
		low = math.Ceil(low/finest) * finest
	case p.Default > 0:
		kind, low, high = kind+",log", max(low, p.Default/factor), min(high, p.Default*factor)
	default:
		high = low + factor
	}
	if p.Integer {
		low = math.Ceil(low)
	}
	text := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 32) }
	return fmt.Sprintf("%s (%s, %s)", kind, text(low), text(high))
}

// Cost is the one number by which runs are ranked: an unplaced VM outweighs any total.
func Cost(r *solve.Result) float64 {
	const perUnplaced = 1e15
	return r.Objective.Total + perUnplaced*float64(len(r.Unplaced))
}
