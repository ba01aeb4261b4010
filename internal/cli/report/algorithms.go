package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// Algorithms lists algorithms, each on a line that starts with its name.
func Algorithms(w io.Writer, algs []solve.Algorithm) error {
	p := newPage(w)
	for _, alg := range algs {
		p.cells(alg.Name, alg.Summary)
	}
	return p.end()
}

// Algorithm describes an algorithm and its parameters.
func Algorithm(w io.Writer, alg solve.Algorithm) error {
	p := newPage(w)
	p.introduce(alg.Name, alg.Summary, alg.Citation)
	p.line("Iteration: %s", cmp.Or(alg.Iteration, "none; it makes a single pass"))
	p.parameters(alg.Parameters)
	return p.end()
}

// Policies lists policies, each on a line that starts with its name.
func Policies(w io.Writer, policies []simulate.Policy) error {
	p := newPage(w)
	for _, policy := range policies {
		p.cells(policy.Name, workloadOf(policy), policy.Summary)
	}
	return p.end()
}

// Policy describes a policy and its parameters.
func Policy(w io.Writer, policy simulate.Policy) error {
	p := newPage(w)
	p.introduce(policy.Name, policy.Summary, policy.Citation)
	p.line("Runs on: the %s of an instance", workloadOf(policy))
	p.parameters(policy.Parameters)
	return p.end()
}

func workloadOf(policy simulate.Policy) string {
	if policy.Tasks {
		return "tasks"
	}
	return "timeline"
}

func (p *page) introduce(name, summary, citation string) {
	p.line("%s: %s", name, summary)
	p.gap()
	if citation != "" {
		p.line("Source: %s", citation)
	}
}

func (p *page) parameters(parameters []solve.Parameter) {
	p.gap()
	if len(parameters) == 0 {
		p.line("It has no parameters.")
	} else {
		p.line("Parameters, for -set PARAM=VALUE:")
	}
	for _, parameter := range parameters {
		p.row(parameter.Name, parameter.Usage)
		p.row("", fmt.Sprintf("%s (default: %v)", parameter.Range(), parameter.DefaultValue()))
	}
}
