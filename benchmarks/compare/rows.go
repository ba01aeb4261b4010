package compare

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/suggest"
)

const (
	separators  = ",;\t|"
	headerBytes = 64 << 10 // within which the header must end
)

// place is a line of a file.
type place struct {
	file string
	line int
}

func (p place) String() string { return fmt.Sprintf("%s, row %d", p.file, p.line) }

// header is the first row that has the required columns, under the separator that makes it so.
type header struct {
	columns   map[string]int
	names     []string
	separator rune
	line      int
}

// readRows streams the rows under the header of a CSV file, which may be compressed. The row is reused.
func readRows(source io.Reader, name string, required []string, use func(*row) error) error {
	decoded, err := infile.Decode(source)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer decoded.Close()
	text := bufio.NewReaderSize(&lineFeeds{Reader: decoded}, headerBytes)
	head, err := text.Peek(headerBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", name, err)
	}
	h, err := findHeader(head, required)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	records, current := newRecordReader(text, h.separator), row{header: h, place: place{file: name}}
	for {
		current.cells, err = records.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		current.place.line, _ = records.FieldPos(0)
		if current.place.line <= h.line || !slices.ContainsFunc(current.cells, filled) || h.isRepeatedIn(current.cells) {
			continue
		}
		if err = h.checkLength(current.cells); err == nil {
			err = use(&current)
		}
		if err != nil {
			return fmt.Errorf("%v: %w", current.place, err)
		}
	}
}

// lineFeeds ends every line with LF, since encoding/csv does not take a lone CR for a line end.
type lineFeeds struct {
	io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}

func newRecordReader(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.TrimLeadingSpace = separator != '\t' // it would take the tabs of empty cells for space
	return records
}

func findHeader(head []byte, required []string) (header, error) {
	var nearest []string
	missing := required
	for _, separator := range separators {
		records := newRecordReader(bytes.NewReader(head), separator)
		for cells, err := records.Read(); err == nil; cells, err = records.Read() {
			names := make([]string, len(cells))
			for i, cell := range cells {
				names[i] = columnName(cell)
			}
			lacks := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(names, name) })
			if len(lacks) == 0 {
				line, _ := records.FieldPos(0)
				return newHeader(names, separator, line)
			}
			if len(lacks) < len(missing) || len(lacks) == len(missing) && len(names) > len(nearest) {
				nearest, missing = names, lacks
			}
		}
	}
	if nearest == nil {
		return header{}, fmt.Errorf("found no CSV header with the column %q", missing[0])
	}
	return header{}, fmt.Errorf("there is no column %q%s", missing[0], suggest.Hint(missing[0], nearest))
}

func newHeader(names []string, separator rune, line int) (header, error) {
	h := header{columns: map[string]int{}, names: names, separator: separator, line: line}
	for i, name := range names {
		if first, ok := h.columns[name]; ok && name != "" {
			return h, fmt.Errorf("columns %d and %d are both called %q; rename one", first+1, i+1, name)
		}
		h.columns[name] = i
	}
	return h, nil
}

// isRepeatedIn recognizes the header of a further file, as cat leaves it.
func (h header) isRepeatedIn(cells []string) bool {
	return slices.EqualFunc(cells, h.names, func(cell, name string) bool { return columnName(cell) == name })
}

// checkLength catches a row that was cut off, or whose cells have shifted.
func (h header) checkLength(cells []string) error {
	shared := min(len(cells), len(h.names))
	if slices.ContainsFunc(cells[shared:], filled) || slices.ContainsFunc(h.names[shared:], filled) {
		return fmt.Errorf("the header has %d columns and this row has %d", len(h.names), len(cells))
	}
	return nil
}

// columnName returns "lower_bound" for " Lower Bound".
func columnName(heading string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(heading), func(c rune) bool {
		return unicode.IsSpace(c) || c == '_' || c == '-' || c == '\ufeff'
	}), "_")
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }
