package compare

import (
	"cmp"
	"math"

	"github.com/vmpack/vmpack/internal/lists"
)

const instancesPerPage = 40

// section is the instances behind a row.
type section struct {
	label     string
	instances []*instance
}

func (c *Comparison) sections() (Rows, []section) {
	groups := lists.GroupBy(c.instances, func(in *instance) string { return in.group })
	hasGroups := len(groups) > 1 || c.instances[0].group != ""
	if c.options.Rows == ByGroup || c.options.Rows == Fitting && hasGroups && len(c.instances) > instancesPerPage {
		return ByGroup, lists.Map(groups, func(g []*instance) section { return section{cmp.Or(g[0].group, "(none)"), g} })
	}
	return ByInstance, lists.Map(c.instances, func(in *instance) section { return section{in.name, []*instance{in}} })
}

// valueTable has a row for each instance or group, and a column for each algorithm.
func (c *Comparison) valueTable(m measure) Table {
	rows, sections := c.sections()
	table := Table{Name: m.name, Title: m.title, Columns: append([]string{string(rows)}, c.algorithms...)}
	for _, section := range sections {
		entries := c.across(m, section.instances)
		if !m.showsDeviation || rows == ByGroup && len(section.instances) == 1 {
			withoutDeviations(entries)
		}
		table.Rows = append(table.Rows, Row{section.label, entries})
	}
	if m.showsDeviation {
		table.Notes = c.valueNotes(rows)
	}
	return table
}

func withoutDeviations(entries []Entry) []Entry {
	for i := range entries {
		entries[i].Deviation = math.NaN()
	}
	return entries
}

func (c *Comparison) valueNotes(rows Rows) (notes []string) {
	if rows == ByGroup {
		notes = append(notes, "Each instance counts once, with its mean over the seeds; ± is the standard deviation over the instances.")
	} else if c.anyCell(func(_ *instance, cell *cell) bool { return cell.whole() && cell.runs > 1 }) {
		notes = append(notes, "± is the standard deviation over the seeds.")
	}
	if c.anyCell(func(_ *instance, cell *cell) bool { return !cell.whole() }) {
		notes = append(notes, "An algorithm with a partial or failed run has no value there, and ranks behind those without one.")
	}
	return notes
}
