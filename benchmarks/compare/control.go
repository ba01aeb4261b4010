package compare

import (
	"fmt"

	"github.com/vmpack/vmpack/benchmarks/stats"
	"github.com/vmpack/vmpack/internal/suggest"
)

const noControl = -1

func (c *Comparison) findControl() error {
	c.control = noControl
	if c.options.Control == "" {
		return nil
	}
	index, known := c.algorithmIndex[c.options.Control]
	if !known {
		return fmt.Errorf("the control: %w", suggest.Unknown("algorithm", c.options.Control, c.algorithms))
	}
	c.control = index
	return nil
}

// pairs yields the algorithms to test: the control and each other, or else every two.
func (c *Comparison) pairs(yield func(a, b int) bool) {
	for a := range c.algorithms {
		for b := range c.algorithms {
			wanted := a < b
			if c.control != noControl {
				wanted = a == c.control && b != a
			}
			if wanted && !yield(a, b) {
				return
			}
		}
	}
}

// controlTable is the usual follow-up of Friedman's test.
func (c *Comparison) controlTable() Table {
	table := Table{
		Name: "control", Title: "Mean ranks, the control against each other algorithm",
		Columns: []string{"pair", "rank", "other rank", "z", "p", "Holm p", "verdict"},
	}
	if c.control == noControl || len(c.algorithms) < 2 || len(c.common) < fewestForFriedman {
		table.Notes = []string{fmt.Sprintf(
			"The test needs a control, another algorithm and %d instances that all of them ran on.", fewestForFriedman)}
		return table
	}
	ranks := c.meanRanks()
	var p, z []float64
	for a, b := range c.pairs {
		statistic, chance := stats.RankDifference(ranks[b]-ranks[a], len(ranks), len(c.common))
		p, z = append(p, chance), append(z, statistic)
		table.Rows = append(table.Rows, Row{c.algorithms[a] + " vs " + c.algorithms[b], []Entry{
			number(ranks[a], 2), number(ranks[b], 2), number(statistic, 2), number(chance, threeDigits),
		}})
	}
	for i, adjusted := range stats.Holm(p) {
		row := &table.Rows[i]
		row.Entries = append(row.Entries, number(adjusted, threeDigits), remark(c.verdict(adjusted, 0, z[i] > 0)))
	}
	table.Notes = []string{fmt.Sprintf(
		"Two-sided, on the ranks of Friedman's test on %d instances, at level %g after Holm's correction.",
		len(c.common), c.options.Alpha)}
	return table
}
