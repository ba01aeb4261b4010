package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/vmpack/vmpack/benchmarks/figures"
	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/internal/table"
)

// indicators are the metrics that come from the column front. They are given normalized fronts: a run's, and the best.
var indicators = map[string]func(front, best [][]float64) float64{
	"hypervolume": func(front, _ [][]float64) float64 {
		return pareto.Hypervolume(front, slices.Repeat([]float64{1.1}, len(front[0])))
	},
	"igd+": pareto.IGDPlus,
}

// frontIn reads "1 9|2 5" as two points. It returns nil for an empty cell, and leaves a fault in the row.
func frontIn(row table.Row, column *table.Column) (front [][]float64) {
	if row.Text(column) == "" {
		return nil
	}
	for text := range strings.SplitSeq(row.Text(column), "|") {
		var point []float64
		for field := range strings.FieldsSeq(text) {
			x, err := strconv.ParseFloat(field, 64)
			if err != nil || !(math.Abs(x) < 1e100) {
				point = nil
				break
			}
			point = append(point, x)
		}
		front = append(front, point)
		if len(point) < 2 || len(point) > 3 || len(point) != len(front[0]) {
			row.Failf(column, "is no front; write points of two or three numbers each, as in 1 9.5|2 5")
			return nil
		}
	}
	return front
}

// rateFronts gives every run its value of an indicator, on the scale of the best front that all runs make together.
func (c *Comparison) rateFronts() {
	indicator := indicators[c.options.Metric]
	for _, in := range c.instances {
		var all [][]float64
		for _, cell := range in.cells {
			if cell != nil {
				all = append(all, slices.Concat(cell.fronts...)...)
			}
		}
		if len(all) == 0 {
			continue
		}
		best := pareto.NonDominated(all)
		box := pareto.BoxOf(best)
		best = box.Normalize(best)
		for _, cell := range in.cells {
			for i := 0; cell != nil && i < len(cell.fronts); i++ {
				cell.values[i] = indicator(box.Normalize(cell.fronts[i]), best)
			}
		}
	}
}

// frontFigures shows, for the first instances with two terms, the front that each algorithm's runs make together.
func (c *Comparison) frontFigures() (all []Figure) {
	for i, in := range c.instances[:min(len(c.instances), mostConvergenceFigures)] {
		if in.objectives != 2 {
			continue
		}
		axes := strings.Fields(in.terms)
		if len(axes) != 2 {
			axes = []string{"first term", "second term"}
		}
		chart := figures.Chart{XLabel: label(figures.WithUnit(axes[0])), YLabel: figures.WithUnit(axes[1]), Scatter: true}
		caption := fmt.Sprintf("Fronts on %s: the non-dominated points of all seeds.", in.name)
		all = append(all, c.chart("front-"+in.fileName(i), caption, chart, func(algorithm int) (points plotter.XYs) {
			if cell := in.cells[algorithm]; cell != nil {
				for _, point := range pareto.NonDominated(slices.Concat(cell.fronts...)) {
					points = append(points, plotter.XY{X: point[0], Y: point[1]})
				}
			}
			return points
		})...)
	}
	return all
}
