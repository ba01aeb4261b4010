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
	"github.com/vmpack/vmpack/internal/table"
)

// mostConvergenceFigures is the number of instances whose traces are drawn.
const mostConvergenceFigures = 20

// traces holds, for one algorithm on one instance, each seed's values (Y) over the seconds or the evaluations (X).
type traces map[string]plotter.XYs

// tracedColumn is the traces of one column for one cell.
type tracedColumn struct {
	cell   *cell
	column *table.Column
}

// course is a column of a simulation's traces.
type course struct {
	column     *table.Column
	name, axis string
}

var courses = []course{
	{optional("watts"), "power", "power (W)"}, {optional("hosts"), "hosts", "active hosts"},
	{optional("migrations"), "migrations", "migrations per period"},
}

// Convergence reads a CSV file of traces, and returns figures for each of the first instances in it:
// the best total over the time of a search, or the power, hosts and migrations over that of a simulation.
func (c *Comparison) Convergence(source io.Reader, name string) ([]Figure, error) {
	var traced []*instance
	tracesOf, simulated := map[tracedColumn]traces{}, false
	axis := "time (s)"
	time := required("seconds")
	columns := []*table.Column{
		instanceColumn, algorithmColumn, time, totalColumn, seedColumn, unplacedColumn, evaluationsColumn,
	}
	for _, course := range courses {
		columns = append(columns, course.column)
	}
	err := scan(source, name, "traces", columns, func(row table.Row) error {
		in, seconds := c.instanceNamed[nameIn(row, instanceColumn)], row.Figure(time)
		algorithm, ok := c.algorithmIndex[nameIn(row, algorithmColumn)]
		if in == nil || !ok || !in.cells[algorithm].whole() ||
			row.Figure(unplacedColumn) > 0 || !isFinite(seconds+row.Figure(totalColumn)) {
			return nil
		}
		if !slices.Contains(traced, in) {
			if len(traced) == mostConvergenceFigures {
				return nil
			}
			traced = append(traced, in)
		}
		x := seconds
		if evaluations := row.Figure(evaluationsColumn); isFinite(evaluations) {
			x, axis = evaluations, "evaluations"
		}
		add := func(column *table.Column) {
			key, seed := tracedColumn{in.cells[algorithm], column}, row.Text(seedColumn)
			if tracesOf[key] == nil {
				tracesOf[key] = traces{}
			}
			tracesOf[key][seed] = append(tracesOf[key][seed], plotter.XY{X: x, Y: row.Figure(column)})
		}
		simulated = row.Text(courses[0].column) != ""
		if !simulated {
			add(totalColumn)
			return nil
		}
		for _, course := range courses {
			add(course.column)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(traced) == 0 {
		return nil, fmt.Errorf("%s has no trace of a complete run that is compared", name)
	}
	var all []Figure
	for i, in := range traced {
		if simulated {
			all = append(all, c.courseFigures(in.fileName(i), in, tracesOf)...)
		} else {
			all = append(all, c.convergenceFigure(in.fileName(i), axis, in, tracesOf)...)
		}
	}
	return all, nil
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func (in *instance) fileName(position int) string {
	return fmt.Sprintf("%02d-%s", position+1, unsafeInFileName.ReplaceAllString(label(in.name), "-"))
}

func (c *Comparison) courseFigures(name string, in *instance, tracesOf map[tracedColumn]traces) (all []Figure) {
	for _, course := range courses {
		chart := figures.Chart{XLabel: "simulated hours", YLabel: course.axis, Steps: true}
		caption := fmt.Sprintf("The course of the simulation on %s: %s, as the median over the seeds, without the peak of the first placement.", in.name, course.axis)
		all = append(all, c.chart(course.name+"-"+name, caption, chart, func(algorithm int) plotter.XYs {
			steps := tracesOf[tracedColumn{in.cells[algorithm], course.column}].quantile(0.5)
			for i := range steps {
				steps[i].X /= 3600
			}
			return afterFirstPeak(steps)
		})...)
	}
	return all
}

// afterFirstPeak leaves out the first few steps while they are above all later ones, which they would flatten.
func afterFirstPeak(steps plotter.XYs) plotter.XYs {
	opening, highest := min(4, len(steps)/10), 0.0
	for _, step := range steps[opening:] {
		highest = max(highest, step.Y)
	}
	for opening > 0 && steps[opening-1].Y <= 1.5*highest {
		opening--
	}
	return steps[opening:]
}

func (c *Comparison) convergenceFigure(name, axis string, in *instance, tracesOf map[tracedColumn]traces) []Figure {
	chart := figures.Chart{XLabel: axis, YLabel: "total", Steps: true}
	medians, start := make([]plotter.XYs, len(in.cells)), math.Inf(1)
	for algorithm, cell := range in.cells {
		medians[algorithm] = tracesOf[tracedColumn{cell, totalColumn}].quantile(0.5)
		if len(medians[algorithm]) > 0 {
			start = min(start, medians[algorithm][0].X)
		}
	}
	if in.bound > 0 {
		chart.Series = []figures.Series{{Label: "lower bound",
			Style: len(c.algorithms), Points: plotter.XYs{{X: start, Y: in.bound}}}}
	}
	caption := fmt.Sprintf(
		"Convergence on %s: the median over the seeds of the best total so far, in a band between the quartiles.", in.name)
	drawn := c.chart("convergence-"+name, caption, chart, func(algorithm int) plotter.XYs { return medians[algorithm] })
	for _, figure := range drawn {
		lines := figure.Drawing.(figures.Chart).Series
		for i, line := range lines {
			if line.Style < len(in.cells) {
				seeds := tracesOf[tracedColumn{in.cells[line.Style], totalColumn}]
				lines[i].Low, lines[i].High = seeds.quantile(0.25), seeds.quantile(0.75)
			}
		}
	}
	return drawn
}

// quantile returns the steps of a quantile of the seeds' totals, the worse of two that are as near. A seed
// without an answer yet counts as worst, so the median starts once more than half of them have one.
func (t traces) quantile(share float64) plotter.XYs {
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
		total := totals[int(share*float64(len(totals)))]
		if isFinite(total) && (len(steps) == 0 || total != steps[len(steps)-1].Y) {
			steps = append(steps, plotter.XY{X: time, Y: total})
		}
	}
	return steps
}
