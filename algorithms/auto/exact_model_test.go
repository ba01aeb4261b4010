package auto_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/mps"
)

var (
	every     = flag.Int("every", 20, "compare every nth of the tight instances with its exact model")
	openRun   = flag.Bool("open", false, "give auto its default stop in that comparison, and not a number of iterations")
	highs     = flag.String("highs", "", "the HiGHS program, to narrow the ranges in "+optimaFile)
	highsTime = flag.Duration("highs-time", 5*time.Second, "its time for each instance")
)

const (
	optimaFile     = "testdata/tight.csv"
	tightInstances = 500
	closeShare     = 0.01
)

// optimum is the range in which the least total of a tight instance lies: from the bound of HiGHS to the best total known.
type optimum struct{ low, high float64 }

func tightInstance(t *testing.T, seed int) *instance.Instance {
	t.Helper()
	in, err := testkit.Tight(seed, 13+seed%68).Build()
	testkit.Check(t, err)
	return in
}

func readOptima(t *testing.T) []optimum {
	t.Helper()
	text, err := os.ReadFile(optimaFile)
	testkit.Check(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	testkit.Check(t, err)
	optima := slices.Repeat([]optimum{{0, math.Inf(1)}}, tightInstances)
	for seed, row := range rows[1:] {
		optima[seed] = optimum{number(t, row[1]), number(t, row[2])}
	}
	return optima
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	testkit.Check(t, err)
	return value
}

// The exact model asks for no plan, so a few of its optima may be out of reach.
func TestTightClustersEndNearTheirExactOptimum(t *testing.T) {
	t.Parallel()
	optima, options := readOptima(t), solve.Options{Iterations: 60, Workers: 2}
	if *openRun {
		options = solve.Options{}
	}
	runs, off, undecided := 0, 0, 0
	for seed := 0; seed < tightInstances; seed += *every {
		r, want := testkit.Solve(t, tightInstance(t, seed), auto.Algorithm, options), optima[seed]
		runs++
		switch total := r.Objective.Total; {
		case r.Status == solve.Partial:
			t.Errorf("seed %d: %d VMs are unplaced, though all fit", seed, len(r.Unplaced))
		case total < want.low*(1-1e-5) || r.Objective.LowerBound > want.high*(1+1e-5):
			t.Errorf("seed %d: total %g and bound %g, but the optimum is in %v", seed, total, r.Objective.LowerBound, want)
		case total > want.low*(1+closeShare):
			if total > want.high*(1+closeShare) {
				off++
			} else {
				undecided++
			}
			t.Logf("seed %d: total %g, and the optimum is in %v", seed, total, want)
		}
	}
	t.Logf("of %d, %d are over 1 %% off, and for %d the range leaves that open", runs, off, undecided)
	if allowed := (runs + 99) / 100; off > allowed || undecided > allowed {
		t.Errorf("that is more than one in a hundred")
	}
}

var (
	highsBounds     = regexp.MustCompile(`Primal bound +(\S+)\s+Dual bound +(\S+)`)
	highsInfeasible = regexp.MustCompile(`Status +Infeasible`)
)

// HiGHS looks only for totals clearly under auto's, since it shows that there is none
// much sooner than it finds the optimum.
func TestNarrowOptima(t *testing.T) {
	if *highs == "" {
		t.Skip("needs -highs")
	}
	optima := readOptima(t)
	for seed, known := range optima {
		if known.high <= known.low*(1+closeShare/2) {
			continue
		}
		in := tightInstance(t, seed)
		r := testkit.Solve(t, in, auto.Algorithm, solve.Options{Iterations: 400, Workers: 1})
		if r.Status != solve.Partial {
			known.high = min(known.high, r.Objective.Total)
		}
		if cutoff := known.high / (1 + 0.9*closeShare); cutoff > known.low*(1+1e-6) {
			proved := solveExactly(t, in, cutoff)
			known = optimum{max(known.low, proved.low), min(known.high, proved.high)}
		}
		optima[seed] = known
		writeOptima(t, optima)
	}
}

func solveExactly(t *testing.T, in *instance.Instance, cutoff float64) optimum {
	t.Helper()
	program, err := mps.New(in, nil)
	testkit.Check(t, err)
	var text bytes.Buffer
	testkit.Check(t, program.Write(&text))
	model, options := filepath.Join(t.TempDir(), "tight.mps"), filepath.Join(t.TempDir(), "options")
	testkit.Check(t, os.WriteFile(model, text.Bytes(), 0o600))
	settings := fmt.Appendf(nil, "threads = 1\ntime_limit = %g\nobjective_bound = %g\n", highsTime.Seconds(), cutoff)
	testkit.Check(t, os.WriteFile(options, settings, 0o600))
	log, err := exec.CommandContext(t.Context(), *highs, "--options_file", options, model).Output()
	bounds := highsBounds.FindStringSubmatch(string(log))
	if bounds == nil {
		t.Fatalf("%s: %v\n%s", in.Name, err, log)
	}
	if highsInfeasible.Match(log) {
		return optimum{cutoff, math.Inf(1)}
	}
	return optimum{min(cutoff, number(t, bounds[2])), number(t, bounds[1])}
}

func writeOptima(t *testing.T, optima []optimum) {
	t.Helper()
	text := []byte("seed,low,high\n")
	for seed, o := range optima {
		text = fmt.Appendf(text, "%d,%.8g,%.8g\n", seed, o.low, o.high)
	}
	testkit.Check(t, os.WriteFile(optimaFile, text, 0o600))
}
