package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/lists"
)

// gapRule says what totals are measured against.
type gapRule struct {
	target  string
	ofTotal bool // the gap is a share of the total, as in a result, and not of the baseline
}

// setBaselines uses the reference, or else the lower bounds if every solved instance has one,
// or else the best totals. One table never mixes them.
func (c *Comparison) setBaselines(reference *Reference) error {
	lacksBound := func(in *instance) bool { return math.IsNaN(in.bound) && !math.IsNaN(in.bestTotal()) }
	switch {
	case reference != nil:
		return c.setReferences(reference)
	case slices.ContainsFunc(c.instances, lacksBound):
		c.gap = gapRule{target: "the best total of any run"}
		for _, in := range c.instances {
			in.baseline = in.bestTotal()
		}
	default:
		c.gap = gapRule{target: "the lower bound", ofTotal: true}
		for _, in := range c.instances {
			in.baseline = in.bound
		}
	}
	return nil
}

func (c *Comparison) setReferences(reference *Reference) (err error) {
	c.gap = gapRule{target: "the reference " + reference.column}
	for _, in := range c.instances {
		in.baseline, err = reference.valueOf(in)
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(c.instances, func(in *instance) bool { return !math.IsNaN(in.baseline) }) {
		return fmt.Errorf("%s has a %s for none of the instances, such as %q",
			reference.name, reference.column, c.instances[0].name)
	}
	c.warn("The reference has no value for %s; they have no gap.", func(in *instance) bool {
		return math.IsNaN(in.baseline)
	})
	return nil
}

// percent is NaN where there is no baseline, or the gap would be a share of zero.
func (g gapRule) percent(total, baseline float64) float64 {
	switch {
	case baseline == 0 && !g.ofTotal: // for every algorithm, so that all means cover the same instances
		return math.NaN()
	case Lower.score(total) == Lower.score(baseline):
		return 0
	case g.ofTotal:
		return 100 * (total - baseline) / math.Abs(total)
	}
	return 100 * (total - baseline) / math.Abs(baseline)
}

func (g gapRule) formula() string {
	if g.ofTotal {
		return "(total - bound) / total"
	}
	return "(total - baseline) / baseline"
}

// gaps returns that of each complete run.
func (c *Comparison) gaps(in *instance, cell *cell) []float64 {
	return lists.Map(cell.totals, func(total float64) float64 { return c.gap.percent(total, in.baseline) })
}
