package report

import (
	"io"

	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
)

// Operators writes what each operator of a search has done.
func Operators(w io.Writer, r *solve.Result) {
	p := newPage(w)
	p.gap()
	if len(r.Operators) == 0 {
		p.line("%s has counted no operator", r.Algorithm)
	} else {
		p.row("operator", "tries", "gains", "work, about ms")
	}
	for _, c := range r.Operators {
		p.row(c.Name, prose.Count(c.Tries), prose.Count(c.Gains), prose.Count((c.Work+500_000)/1_000_000))
	}
	_ = p.end()
}
