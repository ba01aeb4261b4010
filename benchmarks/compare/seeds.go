package compare

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/vmpack/vmpack/benchmarks/stats"
)

// mostSeedTests is the length beyond which the table is only written on request.
const mostSeedTests = 200

// seedsTable tests each pair on each instance apart, with the runs as samples.
func (c *Comparison) seedsTable() Table {
	table := Table{
		Name: "seeds", Title: "Mann-Whitney tests over the seeds, first algorithm against second",
		Columns: []string{"instance: pair", "runs", "p", "Holm p", "A12", "effect", "verdict"},
	}
	for _, in := range c.instances {
		table.Rows = append(table.Rows, c.seedRows(in)...)
	}
	if len(table.Rows) == 0 {
		table.Notes = []string{"Too little data: no instance has two algorithms whose runs are all complete."}
		return table
	}
	table.Notes = []string{
		fmt.Sprintf("Two-sided, on each run's %s, at level %g after Holm's correction within the instance.",
			c.options.Metric, c.options.Alpha),
		"A12 is Vargha and Delaney's effect size: the chance that a run of the first is better, a tie counting half.",
		"A verdict holds for its instance alone. Algorithms with partial or failed runs are left out.",
	}
	return table
}

func (c *Comparison) seedRows(in *instance) (rows []Row) {
	var pairs [][2]int
	var tests []stats.MannWhitneyTest
	var p []float64
	for a, b := range c.pairs {
		if in.cells[a].whole() && in.cells[b].whole() {
			test := stats.MannWhitney(c.merits(in.cells[a]), c.merits(in.cells[b]))
			pairs, tests, p = append(pairs, [2]int{a, b}), append(tests, test), append(p, test.P)
		}
	}
	for i, adjusted := range stats.Holm(p) {
		a, b, test := pairs[i][0], pairs[i][1], tests[i]
		m, n := in.cells[a].runs, in.cells[b].runs
		leastP := 2 * math.Exp(-combin.LogGeneralizedBinomial(float64(m+n), float64(m)))
		rows = append(rows, Row{in.name + ": " + c.algorithms[a] + " vs " + c.algorithms[b], []Entry{
			remark(fmt.Sprintf("%d, %d", m, n)), number(test.P, threeDigits), number(adjusted, threeDigits),
			number(test.A, 2), remark(effectSize(test.A)),
			remark(c.verdict(adjusted, leastP*float64(len(p)), test.A > 0.5)),
		}})
	}
	return rows
}

// merits returns the values of a cell's runs so that the higher is the better.
func (c *Comparison) merits(cell *cell) []float64 {
	merits := make([]float64, len(cell.values))
	for i, value := range cell.values {
		merits[i] = -c.options.Better.score(value)
	}
	return merits
}

// effectSize has the thresholds of Vargha and Delaney (2000).
func effectSize(a float64) string {
	a = max(a, 1-a)
	switch {
	case a >= 0.71:
		return "large"
	case a >= 0.64:
		return "medium"
	case a >= 0.56:
		return "small"
	}
	return "negligible"
}
