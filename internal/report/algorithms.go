package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/vmpack/vmpack/solve"
)

// Algorithms lists algorithms, each on a line that starts with its name.
func Algorithms(w io.Writer, algs []solve.Algorithm) error {
	p := newPage(w)
	for _, alg := range algs {
		fmt.Fprintf(p.columns, "%s\t%s\n", alg.Name, alg.Summary)
	}
	return p.end()
}

// Algorithm describes an algorithm and its parameters.
func Algorithm(w io.Writer, alg solve.Algorithm) error {
	p := newPage(w)
	p.line("%s: %s", alg.Name, alg.Summary)
	p.gap()
	if alg.Citation != "" {
		p.line("Source: %s", alg.Citation)
	}
	p.line("Iteration: %s", cmp.Or(alg.Iteration, "none; it makes a single pass"))
	p.gap()
	if len(alg.Parameters) == 0 {
		p.line("It has no parameters.")
	} else {
		p.line("Parameters, for -set PARAM=VALUE:")
	}
	for _, parameter := range alg.Parameters {
		p.row(parameter.Name, parameter.Usage)
		p.row("", fmt.Sprintf("%s (default: %v)", parameter.Range(), parameter.DefaultValue()))
	}
	return p.end()
}
