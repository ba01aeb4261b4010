package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/vmpack/vmpack/benchmarks/figures"
	"github.com/vmpack/vmpack/benchmarks/stats"
	"github.com/vmpack/vmpack/internal/prose"
)

// A Figure is a drawing with a caption, and a name that is safe for a file.
type Figure struct {
	Name, Caption string
	Drawing       figures.Drawing
}

// Figures returns those for which the runs have data.
func (c *Comparison) Figures() []Figure {
	return slices.Concat(c.rankFigure(), c.profileFigure(), c.boxFigure(),
		c.sizeFigure(c.meanMeasure()), c.sizeFigure(c.gapMeasure()), c.sizeFigure(timeMeasure()), c.frontFigures())
}

// label shortens a name that would leave no room for the drawing.
func label(name string) string {
	const longest = 60
	letters := []rune(prose.Harmless(name))
	if len(letters) > longest {
		return string(letters[:longest/2]) + "…" + string(letters[len(letters)-longest/2:])
	}
	return string(letters)
}

// chart adds a line for each algorithm that has points, and returns no figure if none has.
func (c *Comparison) chart(name, caption string, chart figures.Chart, pointsOf func(algorithm int) plotter.XYs) []Figure {
	var lines []figures.Series
	for algorithm, name := range c.algorithms {
		if points := pointsOf(algorithm); len(points) > 0 {
			lines = append(lines, figures.Series{Label: label(name), Style: algorithm, Points: points})
		}
	}
	if len(lines) == 0 {
		return nil
	}
	chart.Series, chart.YLabel = append(lines, chart.Series...), label(chart.YLabel)
	return []Figure{{name, caption, chart}}
}

func (c *Comparison) rankFigure() []Figure {
	if len(c.algorithms) < 2 || len(c.common) < fewestForFriedman {
		return nil
	}
	diagram := figures.RankDiagram{CriticalDifference: stats.CriticalDifference(len(c.algorithms),
		len(c.common), c.options.Alpha)}
	for algorithm, rank := range c.meanRanks() {
		diagram.Ranks = append(diagram.Ranks, figures.Rank{Label: label(c.algorithms[algorithm]), Mean: rank})
	}
	caption := fmt.Sprintf("Mean ranks by %s on %d instances; 1 is best. A bar joins algorithms that are closer than Nemenyi's critical difference at level %g.",
		c.options.Metric, len(c.common), c.options.Alpha)
	return []Figure{{"critical-difference", caption, diagram}}
}

func (c *Comparison) profileFigure() []Figure {
	if len(c.algorithms) < 2 || len(c.common) < 2 {
		return nil
	}
	caption := "Performance profile: the share of instances on which an algorithm is within a factor of the best one. Partial and failed runs never are."
	chart := figures.Chart{XLabel: "factor from the best mean " + label(c.options.Metric),
		YLabel: "share of instances", Steps: true, Shares: true}
	return c.chart("profile", caption, chart, func(algorithm int) plotter.XYs {
		var factors []float64
		for _, in := range c.common {
			if factor := in.factorFromBest(algorithm); isFinite(factor) {
				factors = append(factors, factor)
			}
		}
		slices.Sort(factors)
		points := plotter.XYs{{X: 1}}
		for i, factor := range factors {
			if factor > points[len(points)-1].X {
				points = append(points, plotter.XY{X: factor})
			}
			points[len(points)-1].Y = float64(i+1) / float64(len(c.common))
		}
		return points
	})
}

// factorFromBest is 1 or more, and infinite where no factor leads from the best value to the algorithm's.
func (in *instance) factorFromBest(algorithm int) float64 {
	own, best := in.cells[algorithm], slices.MinFunc(in.cells, compareCells)
	switch {
	case own.whole() && own.score == best.score:
		return 1
	case own.whole() && own.mean > 0 && best.mean > 0:
		return max(own.mean/best.mean, best.mean/own.mean)
	}
	return math.Inf(1)
}

func (c *Comparison) boxFigure() []Figure {
	m := c.meanMeasure()
	if c.options.Metric == "total" && len(c.common) > 1 { // whose totals have scales of their own
		m = c.gapMeasure()
	}
	plot, values := figures.BoxPlot{Label: label(m.axis)}, 0
	for algorithm, name := range c.algorithms {
		sample := figures.Sample{Label: label(name)}
		if runs, _ := tallyOver(c.common, algorithm); runs.incomplete() > 0 {
			sample.Label += " (" + runs.describeIncomplete() + ")"
		}
		for _, in := range c.common {
			sample.Values = append(sample.Values, m.ofRuns(in, in.cells[algorithm])...)
		}
		sample.Values = slices.DeleteFunc(sample.Values, func(x float64) bool { return !isFinite(x) })
		plot.Samples, values = append(plot.Samples, sample), max(values, len(sample.Values))
	}
	if values < 2 {
		return nil
	}
	return []Figure{{"box", "The complete runs on " + prose.Plural(len(c.common), "instance") +
		": median, quartiles, and whiskers up to 1.5 box lengths.", plot}}
}

func (c *Comparison) sizeFigure(m measure) []Figure {
	ofSize := map[float64][]*instance{}
	for _, in := range c.instances {
		if !math.IsNaN(in.vms) {
			ofSize[in.vms] = append(ofSize[in.vms], in)
		}
	}
	if len(ofSize) < 2 {
		return nil
	}
	sizes := slices.Sorted(maps.Keys(ofSize))
	caption := m.title + ", by the size of the instances. A size with missing, partial or failed runs has no point."
	return c.chart("size-"+m.name, caption, figures.Chart{XLabel: "VMs", YLabel: m.axis},
		func(algorithm int) (points plotter.XYs) {
			for _, size := range sizes {
				if value := m.over(ofSize[size], algorithm).Value; isFinite(value) {
					points = append(points, plotter.XY{X: size, Y: value})
				}
			}
			return points
		})
}
