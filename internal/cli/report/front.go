package report

import (
	"io"
	"strconv"

	"github.com/vmpack/vmpack/benchmarks/front"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/internal/prose"
)

// Front shows the points of a front, or some that are spread over it.
func Front(w io.Writer, in *instance.Instance, f *front.Front) {
	const mostShown = 12
	p := newPage(w)
	defer p.end() //nolint:errcheck // the front itself is written
	extent := "found"
	if f.Complete {
		extent = "of all placements"
	}
	p.line("%s: the front %s has %s, hypervolume %s",
		name(in.Name), extent, prose.Plural(len(f.Points), "point"), prose.Number(f.Hypervolume))
	if f.Unplaced > 0 {
		p.line("Each leaves %s unplaced; vmpack solve says why.", prose.Plural(f.Unplaced, "VM"))
	}
	p.gap()
	header := []string{"point"}
	for _, term := range f.Terms {
		header = append(header, term.String())
	}
	p.row(header...)
	shown := pareto.Spread(f.Values(), mostShown)
	for _, i := range shown {
		cells := []string{strconv.Itoa(i + 1)}
		for _, value := range f.Points[i].Values {
			cells = append(cells, prose.Number(value))
		}
		p.row(cells...)
	}
	p.more(len(shown), len(f.Points))
}
