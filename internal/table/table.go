// Package table reads tables as people save them: delimited text or xlsx, with title rows and
// blank rows, and with numbers in the style of any country.
//
// A table is found by the names of its columns. That also settles the sheet, the separator and
// the header's row, so none of them is guessed.
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind is what the cells of a column hold.
type Kind uint8

// The kinds of column.
const (
	Text    Kind = iota
	Number       // not negative
	Whole        // so that 4.096 can only mean 4096
	Percent      // a Number, with or without the sign %
)

// Column describes a column to look for.
type Column struct {
	Names    []string // the first that the header has counts
	Kind     Kind
	Optional bool // if it is missing, its cells are empty
}

// Table holds the cells of the columns that were asked for. Reading a cell never fails:
// the table keeps the first fault for Err.
type Table struct {
	Place  string // the file and the sheet
	Rows   []Row
	Others []*Column // see Query
	Notes  []string  // what was left out or assumed

	headings []string
	slots    map[*Column]int // into headings and each row's cells
	decimal  rune
	standard bool // whether the format of the file implies a decimal point
	err      error
}

// Row is a row that is not blank.
type Row struct {
	table *Table
	record
}

func load(h header, q Query) (*Table, error) {
	t := &Table{Place: h.place, slots: map[*Column]int{}, decimal: q.Decimal, standard: h.separator == ',' || h.separator == 0}
	var positions []int
	for _, column := range q.Columns {
		at := column.positions(h.cells)
		if len(at) > 1 {
			return nil, fmt.Errorf("%s: columns %d and %d are both called %q; rename one", t.Place, at[0]+1, at[1]+1, h.cells[at[0]])
		}
		if at != nil {
			t.slots[column] = len(positions)
			positions, t.headings = append(positions, at[0]), append(t.headings, strings.TrimSpace(h.cells[at[0]]))
		}
	}
	for i, asked := 0, slices.Clone(positions); q.Others != Text && i < len(h.cells); i++ {
		if heading := norm.NFC.String(strings.TrimSpace(h.cells[i])); heading != "" && !slices.Contains(asked, i) {
			column := &Column{Names: []string{heading}, Kind: q.Others}
			t.slots[column], t.Others = len(positions), append(t.Others, column)
			positions, t.headings = append(positions, i), append(t.headings, heading)
		}
	}
	if q.Wary {
		if err := t.noteUnread(h, q, positions); err != nil {
			return nil, err
		}
	}
	var last record
	for r, err := range h.records {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Place, err)
		}
		if r.number <= h.number || !slices.ContainsFunc(r.cells, filled) {
			continue
		}
		if fault := h.misfit(r); fault != "" {
			return nil, fmt.Errorf("%s, row %d: %s", t.Place, r.number, fault)
		}
		cells := make([]string, len(positions))
		for slot, i := range positions {
			if i < len(r.cells) {
				cells[slot] = norm.NFC.String(strings.TrimSpace(r.cells[i]))
			}
		}
		t.Rows, last = append(t.Rows, Row{t, record{r.number, cells}}), r
	}
	t.dropTotals(last)
	t.learnDecimal(slices.Concat(q.Columns, t.Others))
	return t, nil
}

func (t *Table) noteUnread(h header, q Query, read []int) error {
	var unread []string
	for i, heading := range h.cells {
		if slices.Contains(read, i) || blank(heading) {
			continue
		}
		for _, c := range q.Columns {
			if k := slices.IndexFunc(c.Names, func(name string) bool { return strings.HasPrefix(Fold(heading), Fold(name)) }); k >= 0 && c.Kind != Text && !t.Has(c) {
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
func (h header) misfit(r record) string {
	if h.separator == 0 {
		return ""
	}
	if len(r.cells) > len(h.cells) && slices.ContainsFunc(r.cells[len(h.cells):], filled) {
		return fmt.Sprintf("%d cells stand under a header of %d; put quotes around a value that contains %q", len(r.cells), len(h.cells), h.separator)
	}
	for _, cell := range r.cells {
		if _, below, ok := strings.Cut(cell, "\n"); ok && strings.Count(below, string(h.separator)) >= len(h.cells)-1 {
			return "a quote is not closed, and takes in the rows below it"
		}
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

// Has reports whether the table has an optional column.
func (t *Table) Has(c *Column) bool {
	_, found := t.slots[c]
	return found
}

// Heading returns what the table calls one of its columns.
func (t *Table) Heading(c *Column) string { return t.headings[t.slots[c]] }

// Err returns the first fault in the cells that were read.
func (t *Table) Err() error { return t.err }

// Line returns the row's number, as an editor or a spreadsheet shows it.
func (r Row) Line() int { return r.number }

// Place names the file and the row.
func (r Row) Place() string { return fmt.Sprintf("%s, row %d", r.table.Place, r.number) }

// Failf records a fault of a cell. The message continues a sentence that starts with the cell's value.
func (r Row) Failf(c *Column, format string, args ...any) {
	if t := r.table; t.err == nil {
		value := "an empty cell"
		if text := r.cell(c); text != "" {
			value = fmt.Sprintf("%.80q", text)
		}
		t.err = fmt.Errorf("%s, column %q: %s %s", r.Place(), t.headings[t.slots[c]], value, fmt.Sprintf(format, args...))
	}
}

func (r Row) cell(c *Column) string {
	if slot, ok := r.table.slots[c]; ok {
		return r.cells[slot]
	}
	return ""
}

// Text returns a cell without the space around it.
func (r Row) Text(c *Column) string {
	text := r.cell(c)
	if !utf8.ValidString(text) {
		r.Failf(c, `is not UTF-8; save the file as "CSV UTF-8" or as .xlsx`)
	}
	return text
}

// Name is Text for a cell that must not be empty.
func (r Row) Name(c *Column) string {
	text := r.Text(c)
	if text == "" {
		r.Failf(c, "is no name")
	}
	return text
}

// Spreadsheets write truth values in the language of their user.
var (
	trueWords  = []string{"true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
	falseWords = []string{"false", "0", "no", "falsch", "faux", "falso", "onwaar", ""}
)

// Bool returns a truth value. An empty cell is false.
func (r Row) Bool(c *Column) bool {
	word := Fold(strings.TrimSuffix(r.Text(c), ".0"))
	if slices.Contains(trueWords, word) {
		return true
	}
	if !slices.Contains(falseWords, word) {
		r.Failf(c, "is neither True nor False")
	}
	return false
}
