package compare

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"

	"gonum.org/v1/plot/plotter"

	"github.com/vmpack/vmpack/benchmarks/figures"
)

// mostConvergenceFigures is the number of instances whose traces are drawn.
const mostConvergenceFigures = 20

// traces holds, for one algorithm on one instance, each seed's totals (Y) over the seconds (X).
type traces map[string]plotter.XYs

// Convergence reads a CSV file of traces, and returns a figure for each of the first instances in it.
func (c *Comparison) Convergence(source io.Reader, name string) ([]Figure, error) {
	var traced []*instance
	tracesOf := map[*cell]traces{}
	err := readRows(source, name, []string{"instance", "algorithm", "seconds", "total"}, func(row *row) error {
		in, point := c.instanceNamed[row.name("instance")], plotter.XY{X: row.number("seconds"), Y: row.number("total")}
		algorithm, ok := c.algorithmIndex[row.name("algorithm")]
		if in == nil || !ok || !in.cells[algorithm].whole() || row.number("unplaced") > 0 || !isFinite(point.X+point.Y) {
			return row.err
		}
		if !slices.Contains(traced, in) {
			if len(traced) == mostConvergenceFigures {
				return row.err
			}
			traced = append(traced, in)
		}
		cell, seed := in.cells[algorithm], row.text("seed")
		if tracesOf[cell] == nil {
			tracesOf[cell] = traces{}
		}
		tracesOf[cell][seed] = append(tracesOf[cell][seed], point)
		return row.err
	})
	if err != nil {
		return nil, err
	}
	if len(traced) == 0 {
		return nil, fmt.Errorf("%s has no trace of a complete run that is compared", name)
	}
	var all []Figure
	for i, in := range traced {
		all = append(all, c.convergenceFigure(i+1, in, tracesOf)...)
	}
	return all, nil
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (c *Comparison) convergenceFigure(number int, in *instance, tracesOf map[*cell]traces) []Figure {
	chart := figures.Chart{XLabel: "seconds", YLabel: "total", Steps: true}
	medians, start := make([]plotter.XYs, len(in.cells)), math.Inf(1)
	for algorithm, cell := range in.cells {
		if medians[algorithm] = tracesOf[cell].median(); len(medians[algorithm]) > 0 {
			start = min(start, medians[algorithm][0].X)
		}
	}
	if in.bound > 0 {
		chart.Series = []figures.Series{{Label: "lower bound", Style: len(c.algorithms), Points: plotter.XYs{{X: start, Y: in.bound}}}}
	}
	name := fmt.Sprintf("convergence-%02d-%s", number, unsafeInFileName.ReplaceAllString(label(in.name), "-"))
	caption := fmt.Sprintf("Convergence on %s: the median over the seeds of the best total so far.", in.name)
	return c.chart(name, caption, chart, func(algorithm int) plotter.XYs { return medians[algorithm] })
}

// median returns the steps of the seeds' median total, the worse of the middle two. A seed without
// an answer yet counts as worst, so the line starts once more than half of them have one.
func (t traces) median() plotter.XYs {
	var times []float64
	seeds := slices.Collect(maps.Values(t))
	for _, trace := range seeds {
		slices.SortStableFunc(trace, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
		for _, point := range trace {
			times = append(times, point.X)
		}
	}
	slices.Sort(times)
	var steps plotter.XYs
	totals := make([]float64, len(seeds))
	for _, time := range slices.Compact(times) {
		for i, trace := range seeds {
			totals[i] = math.Inf(1)
			if next := sort.Search(len(trace), func(j int) bool { return trace[j].X > time }); next > 0 {
				totals[i] = trace[next-1].Y
			}
		}
		slices.Sort(totals)
		if total := totals[len(totals)/2]; isFinite(total) && (len(steps) == 0 || total != steps[len(steps)-1].Y) {
			steps = append(steps, plotter.XY{X: time, Y: total})
		}
	}
	return steps
}
