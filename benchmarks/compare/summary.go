package compare

import (
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/internal/prose"
)

// summaryTable has a row for each algorithm, over the instances that all of them ran on.
func (c *Comparison) summaryTable() Table {
	table := Table{Name: "summary", Title: "Summary of " + prose.Plural(len(c.common), "instance"),
		Columns: []string{"algorithm"}}
	if len(c.common) == 0 {
		table.Notes = []string{"There is no instance on which every algorithm ran."}
		return table
	}
	for _, algorithm := range c.algorithms {
		table.Rows = append(table.Rows, Row{Label: algorithm})
	}
	add := func(column string, entries []Entry) {
		table.Columns = append(table.Columns, column)
		for i, entry := range entries {
			table.Rows[i].Entries = append(table.Rows[i].Entries, entry)
		}
	}
	var ranks, firsts, runs, partials, failures []Entry
	for algorithm, rank := range c.meanRanks() {
		tally, _ := tallyOver(c.common, algorithm)
		ranks, firsts = append(ranks, number(rank, 2)), append(firsts, count(c.timesFirst(algorithm)))
		runs, partials, failures = append(runs, count(tally.runs)),
			append(partials, count(tally.partial)), append(failures, count(tally.failed))
	}
	markBest(ranks, Lower)
	markBest(firsts, Higher)
	add("mean rank", ranks)
	add("best on", firsts)
	if m := c.gapMeasure(); c.has(m) {
		add("gap %", withoutDeviations(c.across(m, c.common)))
	}
	if m := timeMeasure(); c.has(m) {
		add("seconds", withoutDeviations(c.across(m, c.common)))
	}
	add("runs", runs)
	add("partial", partials)
	add("failed", failures)
	table.Notes = []string{fmt.Sprintf(
		"Ranks are of each instance's mean %s. Means that agree in %d digits tie and share their ranks.",
		c.options.Metric, tieDigits)}
	return table
}

func (c *Comparison) meanRanks() []float64 { return c.friedman().MeanRanks }

// timesFirst counts the instances that an algorithm completed and none did better on.
func (c *Comparison) timesFirst(algorithm int) (times int) {
	for i, ranks := range c.ranks {
		if ranks[algorithm] == slices.Min(ranks) && c.common[i].cells[algorithm].whole() {
			times++
		}
	}
	return times
}
