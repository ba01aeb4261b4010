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

	positions []int // in the file, of the columns that are read
	headings  []string
	slots     map[*Column]int // into positions, headings and each row's cells
	decimal   rune
	separator rune // 0 in a workbook
	err       error
}

// Row is a row that is not blank.
type Row struct {
	table *Table
	record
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

// Place is a row of a table, and prints as the file and the row.
type Place struct {
	table *Table
	line  int
}

func (p Place) String() string { return fmt.Sprintf("%s, row %d", p.table.Place, p.line) }

// Place returns where the row stands.
func (r Row) Place() Place { return Place{r.table, r.number} }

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
