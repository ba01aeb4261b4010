package compare

import (
	"fmt"
	"math"

	"github.com/vmpack/vmpack/benchmarks/stats"
)

// fewestForFriedman instances are needed before the chi-square and F distributions are a fair guide.
const fewestForFriedman = 5

func (c *Comparison) friedman() stats.FriedmanTest { return stats.Friedman(c.ranks) }

func (c *Comparison) friedmanTable() Table {
	table := Table{Name: "friedman", Title: "Friedman test", Columns: []string{"statistic", "value", "df", "p"}}
	if len(c.algorithms) < 3 || len(c.common) < fewestForFriedman {
		table.Notes = []string{fmt.Sprintf("Too little data: the test needs 3 algorithms and %d instances that all of them ran on; there are %d and %d.",
			fewestForFriedman, len(c.algorithms), len(c.common))}
		return table
	}
	test := c.friedman()
	table.Rows = []Row{
		{"Friedman chi-square", []Entry{number(test.ChiSquare, 2),
			number(test.DF1, 0), number(test.ChiSquareP, threeDigits)}},
		{"Iman-Davenport F", []Entry{number(test.F, 2),
			remark(fmt.Sprintf("%.0f, %.0f", test.DF1, test.DF2)), number(test.P, threeDigits)}},
	}
	verdict := "The algorithms differ"
	if test.P > c.options.Alpha {
		verdict = "No difference among the algorithms is shown"
	}
	table.Notes = []string{fmt.Sprintf("%s at level %g, on %d instances. The statistics are corrected for ties.",
		verdict, c.options.Alpha, len(c.common))}
	if math.IsInf(test.F, 1) {
		table.Notes = append(table.Notes,
			"Every instance ranks them alike, so F is infinite and takes the p of the chi-square.")
	}
	return table
}

// duel compares two algorithms on the instances that both ran on.
type duel struct {
	a, b               string
	wins, ties, losses int
	stats.WilcoxonTest
}

func (c *Comparison) duel(a, b int) duel {
	d := duel{a: c.algorithms[a], b: c.algorithms[b]}
	differences := make([]float64, 0, len(c.instances))
	for _, in := range c.instances {
		if in.cells[a] == nil || in.cells[b] == nil {
			continue
		}
		difference := advantage(in.cells[a], in.cells[b], c.options.Relative)
		differences = append(differences, difference)
		switch {
		case difference > 0:
			d.wins++
		case difference < 0:
			d.losses++
		default:
			d.ties++
		}
	}
	d.WilcoxonTest = stats.Wilcoxon(differences)
	return d
}

const tooLittleData = "too little data"

// verdict is given the adjusted p of a test, and the least one that as much data could have given.
func (c *Comparison) verdict(adjustedP, leastP float64, ahead bool) string {
	switch alpha := c.options.Alpha; {
	case adjustedP <= alpha && ahead:
		return "better"
	case adjustedP <= alpha:
		return "worse"
	case leastP > alpha:
		return tooLittleData
	}
	return "not significant"
}

func (c *Comparison) pairsTable() Table {
	var duels []duel
	var p []float64
	for a, b := range c.pairs {
		d := c.duel(a, b)
		duels, p = append(duels, d), append(p, d.P)
	}
	table := Table{
		Name: "pairs", Title: "Wilcoxon signed-rank tests, first algorithm against second",
		Columns: []string{"pair", "wins", "ties", "losses", "p", "Holm p", "effect", "verdict"},
	}
	lacksData := false
	for i, adjusted := range stats.Holm(p) {
		d := duels[i]
		leastP := math.Ldexp(2, -(d.wins + d.losses)) // had one side won them all
		verdict := c.verdict(adjusted, leastP*float64(len(duels)), d.Effect > 0)
		lacksData = lacksData || verdict == tooLittleData
		table.Rows = append(table.Rows, Row{d.a + " vs " + d.b, []Entry{
			count(d.wins), count(d.ties), count(d.losses),
			number(d.P, threeDigits), number(adjusted, threeDigits), number(d.Effect, 2), remark(verdict),
		}})
	}
	kind := "differences"
	if c.options.Relative {
		kind = "relative differences"
	}
	table.Notes = []string{
		fmt.Sprintf("Two-sided, on the %s of each instance's mean %s, at level %g after Holm's correction.",
			kind, c.options.Metric, c.options.Alpha),
		fmt.Sprintf("Zero differences are ranked but count for neither side (Pratt); p is exact up to %d nonzero ones.",
			stats.MaxExact),
		"The effect is the rank-biserial correlation: 1 if the first wins on every instance, -1 if the second does.",
	}
	if lacksData {
		table.Notes = append(table.Notes,
			fmt.Sprintf("Too little data: a pair must differ on %.0f instances before a clean sweep is sure to be significant.",
				math.Ceil(math.Log2(2*float64(len(duels))/c.options.Alpha))))
	}
	return table
}
