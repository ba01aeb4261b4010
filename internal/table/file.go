package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/vmpack/vmpack/internal/infile"
)

const (
	// Together these keep a table within a gigabyte of memory.
	maxFileBytes = 128 << 20
	maxLineBytes = 4 << 20
	maxLines     = 4_000_000
	maxTextCells = 20_000_000

	separators = ",;\t|"
)

// File is a text file or a workbook, held in memory so that it can be searched for several tables.
type File struct {
	name  string
	grids []grid
}

// grid is one way to see a file as rows of cells: a sheet of a workbook, or text cut at one separator.
type grid struct {
	place     string // for messages
	sheet     string
	separator rune // 0 in a workbook
	records   iter.Seq2[record, error]
}

type record struct {
	number int // as an editor or a spreadsheet shows it
	cells  []string
}

// Read reads delimited text or an xlsx workbook, which messages call name.
func Read(r io.Reader, name string) (*File, error) {
	grids, err := readGrids(r, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &File{name, grids}, nil
}

func readGrids(r io.Reader, name string) ([]grid, error) {
	decoded, err := infile.Decode(r)
	if err != nil {
		return nil, err
	}
	defer decoded.Close()
	content, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > maxFileBytes:
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxFileBytes>>20)
	case len(bytes.TrimSpace(content)) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return sheets(content, name)
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is an .xls or an encrypted workbook; save it as a plain .xlsx or as CSV")
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	if err := checkSize(text); err != nil {
		return nil, err
	}
	var grids []grid
	for _, separator := range separators {
		grids = append(grids, grid{place: name, separator: separator, records: delimited(text, separator)})
	}
	return grids, nil
}

func checkSize(text string) error {
	lines := 0
	for line := range strings.Lines(text) {
		if lines++; lines > maxLines {
			return fmt.Errorf("the file has more than the limit of %d lines", maxLines)
		}
		if len(line) > maxLineBytes {
			return fmt.Errorf("line %d is longer than the limit of %d MiB", lines, maxLineBytes>>20)
		}
	}
	for _, separator := range separators {
		if lines+strings.Count(text, string(separator)) > maxTextCells {
			return fmt.Errorf("the file has more than the limit of %d cells", maxTextCells)
		}
	}
	return nil
}

func delimited(text string, separator rune) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes = separator, -1, true
		r.TrimLeadingSpace = separator != '\t' // it would take the tabs of empty cells for space
		for {
			cells, err := r.Read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(record{}, err)
				}
				return
			}
			if line, _ := r.FieldPos(0); !yield(record{line, cells}, nil) {
				return
			}
		}
	}
}
