package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vmpack/vmpack/benchmarks/stats"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
)

// A Comparison is runs, reduced to one value for each algorithm and instance, and ranked.
type Comparison struct {
	*Runs
	common   []*instance // on which every algorithm ran
	ranks    [][]float64 // of the algorithms, on each common instance
	gap      gapRule
	control  int // an algorithm, or noControl
	warnings []string
	caveat   string // for the first table
}

// Compare ranks the runs read so far. Gaps are measured from the reference, which may be nil.
func (r *Runs) Compare(reference *Reference) (*Comparison, error) {
	if err := cmp.Or(r.keepsAlgorithm.checkUsed("algorithm"), r.keepsInstance.checkUsed("instance or group")); err != nil {
		return nil, err
	}
	if len(r.instances) == 0 && r.unmeasured > 0 {
		return nil, fmt.Errorf("no run has a value in the column %s", r.options.Metric)
	}
	if len(r.instances) == 0 {
		return nil, errors.New("there are no runs to compare")
	}
	r.sort()
	c := &Comparison{Runs: r}
	if err := c.findControl(); err != nil {
		return nil, err
	}
	c.markUnverified()
	c.rateFronts()
	c.rank()
	if err := c.setBaselines(reference); err != nil {
		return nil, err
	}
	c.warnOfUnevenRuns()
	return c, nil
}

func (c *Comparison) rank() {
	for _, in := range c.instances {
		for _, cell := range in.cells {
			if cell != nil {
				cell.finish(c.options.Better)
			}
		}
		if !in.lacksRuns() {
			c.common, c.ranks = append(c.common, in), append(c.ranks, stats.RanksFunc(in.cells, compareCells))
		}
	}
}

func (in *instance) lacksRuns() bool { return slices.Contains(in.cells, nil) }

func (c *Comparison) warnOfUnevenRuns() {
	if c.unmeasured > 0 {
		c.warnings = append(c.warnings,
			fmt.Sprintf("Left out for having no %s: %s.", c.options.Metric, prose.Plural(c.unmeasured, "run")))
	}
	c.warn("Not every algorithm ran on %s; the summary and the Friedman test use only the others.", (*instance).lacksRuns)
	c.warn("Runs with different parameters, limits or workers are averaged under one algorithm name on %s.",
		func(in *instance) bool {
			return slices.ContainsFunc(in.cells, func(c *cell) bool { return c != nil && c.mixesSettings })
		})
	c.warn("A total is below another run's lower bound on %s; the runs do not solve the same problem.",
		func(in *instance) bool {
			return isBelow(in.bestTotal(), in.bound)
		})
}

// warn adds a warning that names the first of the instances it applies to, if there are any.
func (c *Comparison) warn(format string, applies func(*instance) bool) {
	const mostNamed = 3
	if found := lists.Filter(c.instances, applies); len(found) > 0 {
		names := prose.List(found, mostNamed, func(in *instance) string { return in.name })
		c.warnings = append(c.warnings, fmt.Sprintf(format, prose.Plural(len(found), "instance")+" ("+names+")"))
	}
}

// bestTotal is the least total of any complete run.
func (in *instance) bestTotal() float64 {
	best := math.NaN()
	for _, cell := range in.cells {
		if cell == nil {
			continue
		}
		for _, total := range cell.totals {
			if math.IsNaN(best) || total < best {
				best = total
			}
		}
	}
	return best
}

// anyCell reports whether a cell of any instance has a property.
func (c *Comparison) anyCell(has func(*instance, *cell) bool) bool {
	return slices.ContainsFunc(c.instances, func(in *instance) bool {
		return slices.ContainsFunc(in.cells, func(cell *cell) bool { return cell != nil && has(in, cell) })
	})
}
