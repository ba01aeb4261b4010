package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/vmpack/vmpack/benchmarks/figures"
)

// A measure is a figure that a table or a chart shows for each algorithm.
type measure struct {
	name, title, axis string
	better            Direction
	showsDeviation    bool
	decimals          func(row []Entry) int
	ofRuns            func(*instance, *cell) []float64
}

func (c *Comparison) meanMeasure() measure {
	return measure{
		name: "mean", title: fmt.Sprintf("Mean %s (%s is better)", c.options.Metric, c.options.Better),
		axis:   figures.WithUnit(c.options.Metric),
		better: c.options.Better, decimals: fittingDecimals, showsDeviation: true,
		ofRuns: func(_ *instance, cell *cell) []float64 { return cell.values },
	}
}

func (c *Comparison) bestMeasure() measure {
	m := c.meanMeasure()
	m.name, m.title, m.showsDeviation = "best", fmt.Sprintf("Best %s of the seeds", c.options.Metric), false
	m.ofRuns = func(_ *instance, cell *cell) []float64 {
		if c.options.Better == Higher {
			return cell.values[len(cell.values)-1:]
		}
		return cell.values[:1]
	}
	return m
}

func (c *Comparison) gapMeasure() measure {
	return measure{
		name: "gap", title: fmt.Sprintf("Mean gap to %s, in %%: %s", c.gap.target, c.gap.formula()),
		axis:     "gap to " + c.gap.target + " (%)",
		decimals: func([]Entry) int { return 2 }, ofRuns: c.gaps,
	}
}

func timeMeasure() measure {
	return measure{
		name: "time", title: "Mean time, in seconds", axis: "time (s)",
		decimals: func([]Entry) int { return threeDigits },
		ofRuns:   func(_ *instance, cell *cell) []float64 { return cell.seconds },
	}
}

// has reports whether any run has a value of the measure.
func (c *Comparison) has(m measure) bool {
	return c.anyCell(func(in *instance, cell *cell) bool { return slices.ContainsFunc(m.ofRuns(in, cell), isFinite) })
}

// over gives an algorithm's mean over the seeds of one instance, or over the means of several
// instances, with the deviation of the same values. Where runs are missing or incomplete it says so
// instead, since a mean without them could not be set beside the other algorithms'.
func (m measure) over(instances []*instance, algorithm int) Entry {
	runs, ran := tallyOver(instances, algorithm)
	switch {
	case ran == 0:
		return remark("")
	case runs.incomplete() > 0:
		return remark(runs.describeIncomplete())
	case ran < len(instances):
		return remark(fmt.Sprintf("ran on %d/%d", ran, len(instances)))
	}
	var values []float64
	for _, in := range instances {
		ofRuns := m.ofRuns(in, in.cells[algorithm])
		if len(instances) == 1 {
			values = ofRuns
		} else if value := mean(ofRuns); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return Entry{Value: mean(values), Deviation: deviation(values)}
}

// tallyOver counts an algorithm's runs, and the instances that it ran on.
func tallyOver(instances []*instance, algorithm int) (runs tally, ran int) {
	for _, in := range instances {
		if cell := in.cells[algorithm]; cell != nil {
			runs, ran = runs.plus(cell.tally), ran+1
		}
	}
	return runs, ran
}

func (t tally) describeIncomplete() string {
	word := "incomplete"
	if t.failed == 0 {
		word = "partial"
	} else if t.partial == 0 {
		word = "failed"
	}
	return fmt.Sprintf("%d/%d %s", t.incomplete(), t.runs, word)
}

// across returns the measure of every algorithm, with the best ones marked.
func (c *Comparison) across(m measure, instances []*instance) []Entry {
	entries := make([]Entry, len(c.algorithms))
	for algorithm := range entries {
		entries[algorithm] = m.over(instances, algorithm)
	}
	decimals := m.decimals(entries)
	for i := range entries {
		entries[i].Decimals = decimals
	}
	markBest(entries, m.better)
	return entries
}

func markBest(entries []Entry, better Direction) {
	best := math.Inf(1)
	for _, entry := range entries {
		best = min(best, known(better.score(entry.Value), best))
	}
	for i, entry := range entries {
		entries[i].Best = len(entries) > 1 && better.score(entry.Value) == best
	}
}

// fittingDecimals shows whole numbers without decimals, and others to four digits at least.
// It adds digits until the best value no longer looks like one that it beats.
func fittingDecimals(row []Entry) int {
	var values []float64
	largest, whole := 0.0, true
	for _, entry := range row {
		if value := Lower.score(entry.Value); isFinite(value) {
			values, largest = append(values, value), max(largest, math.Abs(value))
			whole = whole && value == math.Round(value) && known(entry.Deviation, 0) == 0
		}
	}
	if whole || largest == 0 {
		return 0
	}
	slices.Sort(values)
	values = slices.Compact(values)
	decimals := max(1, 3-magnitude(largest))
	alike := func(i int) bool {
		return math.Round(values[i]*math.Pow10(decimals)) == math.Round(values[i+1]*math.Pow10(decimals))
	}
	for len(values) > 1 && decimals < tieDigits && (alike(0) || alike(len(values)-2)) {
		decimals++
	}
	return decimals
}
