package compare

import (
	"math"
	"slices"
	"strconv"
)

// A Report is what the writers of every format are given.
type Report struct {
	Metric   string
	Tables   []Table
	Figures  []Figure // shown by HTML alone
	Warnings []string
}

// A Table has a label and one entry for each further column in every row.
// A table of a test for which there is too little data has a note and no rows.
type Table struct {
	Name    string // one of TableNames
	Title   string
	Columns []string
	Rows    []Row
	Notes   []string
}

// A Row is a line of a Table.
type Row struct {
	Label   string
	Entries []Entry
}

// An Entry is a number, or else a remark that stands in for one.
type Entry struct {
	Value, Deviation float64 // NaN if there is none
	Decimals         int     // to show; if negative, that many significant digits
	Remark           string
	Best             bool
}

// TableNames lists the tables that a report can have, in their order.
func TableNames() []string {
	return []string{"mean", "best", "gap", "time", "summary", "friedman", "control", "pairs", "seeds"}
}

// Report returns the tables with the given names, or without names all for which the runs have data.
func (c *Comparison) Report(names ...string) Report {
	severalSeeds := c.anyCell(func(_ *instance, cell *cell) bool { return len(cell.values) > 1 })
	valuesOf := func(m measure) func() Table { return func() Table { return c.valueTable(m) } }
	pairs := 0
	for range c.pairs {
		pairs++
	}
	kinds := map[string]struct {
		hasData bool
		build   func() Table
	}{
		"mean":     {true, valuesOf(c.meanMeasure())},
		"best":     {severalSeeds, valuesOf(c.bestMeasure())},
		"gap":      {c.has(c.gapMeasure()), valuesOf(c.gapMeasure())},
		"time":     {c.has(timeMeasure()), valuesOf(timeMeasure())},
		"summary":  {true, c.summaryTable},
		"friedman": {len(c.algorithms) > 2, c.friedmanTable},
		"pairs":    {len(c.algorithms) > 1, c.pairsTable},
		"control":  {c.control != noControl, c.controlTable},
		"seeds":    {severalSeeds && pairs > 0 && pairs*len(c.instances) <= mostSeedTests, c.seedsTable},
	}
	report := Report{Metric: c.options.Metric, Warnings: c.warnings}
	for _, name := range TableNames() {
		if kind := kinds[name]; slices.Contains(names, name) || len(names) == 0 && kind.hasData {
			report.Tables = append(report.Tables, kind.build())
		}
	}
	if c.caveat != "" && len(report.Tables) > 0 {
		report.Tables[0].Notes = append(report.Tables[0].Notes, c.caveat)
	}
	return report
}

const threeDigits = -3

func number(value float64, decimals int) Entry {
	return Entry{Value: value, Deviation: math.NaN(), Decimals: decimals}
}

func count(n int) Entry { return number(float64(n), 0) }

func remark(text string) Entry {
	return Entry{Value: math.NaN(), Deviation: math.NaN(), Remark: text}
}

// String shows the entry as people read it.
func (e Entry) String() string {
	switch {
	case e.Remark != "":
		return e.Remark
	case math.IsNaN(e.Value):
		return "-"
	case math.IsNaN(e.Deviation):
		return e.format(e.Value)
	}
	return e.format(e.Value) + " ± " + e.format(e.Deviation)
}

func (e Entry) format(x float64) string {
	switch {
	case math.IsInf(x, 0):
		return "infinite"
	case math.Abs(x) >= 1e15:
		return strconv.FormatFloat(x, 'g', 6, 64)
	case e.Decimals >= 0:
		return strconv.FormatFloat(x, 'f', e.Decimals, 64)
	case math.Abs(x) >= 100:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -e.Decimals, 64)
}

// lines returns the header and the rows as text, through the escape and emphasis of a format.
func (t Table) lines(escape func(string) string, show func(text string, best bool) string) [][]string {
	lines := make([][]string, 1, 1+len(t.Rows))
	for _, column := range t.Columns {
		lines[0] = append(lines[0], escape(column))
	}
	for _, row := range t.Rows {
		line := append(make([]string, 0, len(t.Columns)), escape(row.Label))
		for _, entry := range row.Entries {
			text := entry.String()
			if entry.Remark != "" {
				text = escape(text)
			}
			line = append(line, show(text, entry.Best))
		}
		lines = append(lines, line)
	}
	return lines
}
