package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"

	"github.com/vmpack/vmpack/internal/infile"
)

const (
	separators   = ",;\t|"
	maxRowBytes  = 4 << 20
	maxLines     = 4_000_000
	maxTextCells = 20_000_000
)

var jsonStart = regexp.MustCompile(`^[\s[]*\{`)

var errLongRow = fmt.Errorf("a row is longer than the limit of %d MiB, or a quote is not closed", maxRowBytes>>20)

// textGrids returns a grid for each separator.
func textGrids(text []byte, name string) (grids []grid, err error) {
	lines := max(bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r")))
	if lines > maxLines {
		return nil, fmt.Errorf("the file has more than the limit of %d lines", maxLines)
	}
	isJSON := jsonStart.Match(text)
	for _, separator := range separators {
		if lines+bytes.Count(text, []byte{byte(separator)}) > maxTextCells {
			return nil, fmt.Errorf("the file has more than the limit of %d cells", maxTextCells)
		}
		records := delimited(func() io.Reader { return bytes.NewReader(text) }, separator)
		grids = append(grids, grid{place: name, isJSON: isJSON, separator: separator, records: records})
	}
	return grids, nil
}

func delimited(open func() io.Reader, separator rune) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		text := &rowReader{text: infile.WithLF(open())}
		r := csv.NewReader(text)
		r.Comma, r.FieldsPerRecord, r.LazyQuotes = separator, -1, true
		r.TrimLeadingSpace = separator != '\t' // it would take the tabs of empty cells for space
		for line := 0; ; text.inRow = 0 {
			cells, err := r.Read()
			if errors.Is(err, errLongRow) {
				err = fmt.Errorf("after line %d: %w", line, err)
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(record{}, err)
				}
				return
			}
			line, _ = r.FieldPos(0)
			if !yield(record{line, cells}, nil) {
				return
			}
		}
	}
}

// rowReader limits the length of a row.
type rowReader struct {
	text  io.Reader
	inRow int // bytes read since the last row ended
}

func (r *rowReader) Read(p []byte) (int, error) {
	if r.inRow > maxRowBytes {
		return 0, errLongRow
	}
	n, err := r.text.Read(p)
	r.inRow += n
	return n, err
}
