package table

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

func load(h header, q Query) (*Table, error) {
	t, err := newTable(h, q)
	if err != nil {
		return nil, err
	}
	var last record
	if err := t.read(h, q, func(row Row, whole record) error {
		t.Rows, last = append(t.Rows, row), whole
		return nil
	}); err != nil {
		return nil, err
	}
	t.dropTotals(last)
	t.learnDecimal(slices.Concat(q.Columns, t.Others))
	return t, nil
}

// newTable returns a table without rows.
func newTable(h header, q Query) (*Table, error) {
	t := &Table{Place: h.place, slots: map[*Column]int{}, decimal: q.Decimal, separator: h.separator}
	keep := func(column *Column, position int) {
		t.slots[column] = len(t.positions)
		t.positions, t.headings = append(t.positions, position), append(t.headings, tidy(h.cells[position]))
	}
	for _, column := range q.Columns {
		at := column.positions(h.cells)
		if len(at) > 1 {
			return nil, fmt.Errorf("%s: columns %d and %d are both called %q; rename one",
				t.Place, at[0]+1, at[1]+1, h.cells[at[0]])
		}
		if at != nil {
			keep(column, at[0])
		}
	}
	for i, asked := 0, slices.Clone(t.positions); q.Others != Text && i < len(h.cells); i++ {
		if filled(h.cells[i]) && !slices.Contains(asked, i) {
			column := &Column{Names: []string{tidy(h.cells[i])}, Kind: q.Others}
			t.Others = append(t.Others, column)
			keep(column, i)
		}
	}
	if q.Wary {
		return t, t.noteUnread(h, q)
	}
	return t, nil
}

func tidy(cell string) string { return norm.NFC.String(strings.TrimSpace(cell)) }

// read passes on each row under the header, with the whole record that it is a part of.
func (t *Table) read(h header, q Query, use func(Row, record) error) error {
	for r, err := range h.records {
		if err != nil {
			return fmt.Errorf("%s: %w", t.Place, err)
		}
		if r.number <= h.number || !slices.ContainsFunc(r.cells, filled) || h.isRepeatedIn(r) {
			continue
		}
		row := Row{t, record{r.number, make([]string, len(t.positions))}}
		if fault := h.misfit(r, q.Strict); fault != "" {
			return fmt.Errorf("%v: %s", row.Place(), fault)
		}
		for slot, i := range t.positions {
			if i < len(r.cells) {
				row.cells[slot] = tidy(r.cells[i])
			}
		}
		if err := use(row, r); err != nil {
			return err
		}
	}
	return nil
}

// isRepeatedIn recognizes the header of a further file, as cat leaves it.
func (h header) isRepeatedIn(r record) bool {
	return len(h.cells) > 1 && slices.EqualFunc(r.cells, h.cells, func(cell, heading string) bool {
		return strings.EqualFold(strings.Trim(cell, " \"\ufeff"), strings.TrimSpace(heading))
	})
}

func (t *Table) noteUnread(h header, q Query) error {
	var unread []string
	for i, heading := range h.cells {
		if slices.Contains(t.positions, i) || blank(heading) {
			continue
		}
		for _, c := range q.Columns {
			if k := slices.IndexFunc(c.Names,
				func(name string) bool { return strings.HasPrefix(Fold(heading), Fold(name)) }); k >= 0 &&
				c.Kind != Text && !t.Has(c) {
				return fmt.Errorf("%s: column %.80q may be meant as %q; call it that, or give it a name that does not begin so", t.Place, heading, c.Names[k])
			}
		}
		unread = append(unread, fmt.Sprintf("%.40q", heading))
	}
	if unread != nil {
		t.Notes = append(t.Notes, fmt.Sprintf("%s: did not read the columns %.400s", t.Place, strings.Join(unread, ", ")))
	}
	return nil
}

// misfit tells what has shifted the cells of a line of text, or has swallowed the lines below it.
func (h header) misfit(r record, strict bool) string {
	if h.separator == 0 {
		return ""
	}
	if len(r.cells) > len(h.cells) && slices.ContainsFunc(r.cells[len(h.cells):], filled) {
		return fmt.Sprintf("%d cells stand under a header of %d; put quotes around a value that contains %q",
			len(r.cells), len(h.cells), h.separator)
	}
	for _, cell := range r.cells {
		if _, below, ok := strings.Cut(cell, "\n"); ok && strings.Count(below, string(h.separator)) >= len(h.cells)-1 {
			return "a quote is not closed, and takes in the rows below it"
		}
	}
	if strict && len(r.cells) < len(h.cells) && slices.ContainsFunc(h.cells[len(r.cells):], filled) {
		return fmt.Sprintf("%d cells stand under a header of %d; is the file cut off?", len(r.cells), len(h.cells))
	}
	return ""
}

var totalWords = []string{"total", "totals", "grandtotal", "sum", "summe", "gesamt", "ergebnis", "totale", "totaal"}

// dropTotals removes a last row that says "Total" and has no other text.
func (t *Table) dropTotals(last record) {
	first := slices.IndexFunc(last.cells, filled)
	if first < 0 || !slices.Contains(totalWords, Fold(last.cells[first])) {
		return
	}
	word, row := strings.TrimSpace(last.cells[first]), t.Rows[len(t.Rows)-1]
	for column, slot := range t.slots {
		if cell := row.cells[slot]; column.Kind == Text && cell != "" && cell != word {
			return
		}
	}
	t.Rows = t.Rows[:len(t.Rows)-1]
	t.Notes = append(t.Notes, fmt.Sprintf("%s: left out %q as a row of totals", row.Place(), word))
}
