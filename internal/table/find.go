package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/vmpack/vmpack/internal/suggest"
)

// headerRows is how far down a header may stand.
const headerRows = 50

// ErrNotFound is wrapped by the error for a table that none of the files holds.
var ErrNotFound = errors.New("no column")

// Query describes a table by its columns.
type Query struct {
	Title   string // what messages call it; a sheet of this name is preferred to all others
	Columns []*Column
	Others  Kind // if not Text, every other column with a heading is read too, as this kind
	// Strict refuses a line of text with fewer cells than the header, which may have been cut off.
	Strict bool
	// Wary refuses a heading that only begins like a missing optional column, and notes all that are not read.
	Wary    bool
	Decimal rune // '.' or ','; 0 leaves it to the numbers
}

// header is the row of a grid that has the most of a query's columns.
type header struct {
	grid
	record
	missing []*Column
	found   int
}

// Find reads the one table among the files that has all required columns.
func Find(files []*File, q Query) (*Table, error) {
	h, err := q.locate(files)
	if err != nil {
		return nil, err
	}
	return load(h, q)
}

func (q Query) locate(files []*File) (header, error) {
	var overlong error
	var complete []header
	nearest := header{grid: grid{place: files[0].name}, missing: q.match(record{}).missing}
	for _, g := range q.candidates(files) {
		h, err := q.header(g)
		switch {
		case errors.Is(err, errLongRow): // which a quote makes of many lines under the wrong separator
			overlong = fmt.Errorf("%s: %w", g.place, err)
		case err != nil:
			return h, fmt.Errorf("%s: %w", g.place, err)
		case len(h.missing) > 0:
			if h.found > nearest.found || h.found == nearest.found && len(h.cells) > len(nearest.cells) {
				nearest = h
			}
		case len(complete) == 0 || complete[0].place != h.place: // one column reads alike under every separator
			complete = append(complete, h)
		}
	}
	switch len(complete) {
	case 0:
		if nearest.isJSON {
			return nearest, fmt.Errorf("%s: this is JSON, where the table of %s is expected", nearest.place, q.Title)
		}
		name := nearest.missing[0].Names[0]
		if overlong != nil && nearest.found == 0 {
			return nearest, overlong
		}
		return nearest, fmt.Errorf("%s: %w %q, which the table of %s needs%s",
			nearest.place, ErrNotFound, name, q.Title, suggest.Hint(name, slices.DeleteFunc(nearest.cells, blank)))
	case 1:
		return complete[0], nil
	}
	return nearest, fmt.Errorf("both %s and %s could be the table of %s; give only one, or call its sheet %[3]s",
		complete[0].place, complete[1].place, q.Title)
}

func (q Query) candidates(files []*File) (grids []grid) {
	for _, file := range files {
		// Older versions of RVTools put "tab" before the names of their sheets.
		titled := slices.IndexFunc(file.grids, func(g grid) bool {
			return strings.TrimPrefix(Fold(g.sheet), "tab") == Fold(q.Title)
		})
		if titled >= 0 {
			grids = append(grids, file.grids[titled])
		} else {
			grids = append(grids, file.grids...)
		}
	}
	return grids
}

func (q Query) header(g grid) (header, error) {
	best, seen := q.match(record{}), 0
	for r, err := range g.records {
		if err != nil {
			return best, err
		}
		if !slices.ContainsFunc(r.cells, filled) {
			continue
		}
		if h := q.match(r); len(h.missing) == 0 || h.found > best.found ||
			best.found == 0 && len(r.cells) > len(best.cells) {
			best = h
		}
		seen++
		if len(best.missing) == 0 || seen == headerRows {
			break
		}
	}
	best.grid = g
	return best, nil
}

func (q Query) match(r record) header {
	h := header{record: r}
	for _, column := range q.Columns {
		if len(column.positions(r.cells)) > 0 {
			h.found++
		} else if !column.Optional {
			h.missing = append(h.missing, column)
		}
	}
	return h
}

// positions returns where a header has the first of the column's names that it has at all.
func (c *Column) positions(header []string) (at []int) {
	for _, name := range c.Names {
		for _, spell := range []func(string) string{strings.TrimSpace, heading} {
			wanted := spell(name)
			for i, cell := range header {
				if wanted != "" && spell(cell) == wanted {
					at = append(at, i)
				}
			}
			if at != nil {
				return at
			}
		}
	}
	return nil
}

// heading lets MB pass for MiB: RVTools renamed its columns and kept their numbers.
func heading(text string) string { return strings.ReplaceAll(Fold(text), "mib", "mb") }

// Fold reduces a heading or a keyword to what is left of it without case, spaces and punctuation.
func Fold(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '#' || c == '%' {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFKC.String(text))
}

func blank(cell string) bool  { return strings.TrimSpace(cell) == "" }
func filled(cell string) bool { return !blank(cell) }
