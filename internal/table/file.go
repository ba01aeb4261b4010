package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/vmpack/vmpack/internal/infile"
)

// With the limits on lines and cells, this keeps a table within a gigabyte of memory.
const maxFileBytes = 128 << 20

// File is a text file or a workbook, held in memory so that it can be searched for several tables.
type File struct {
	name  string
	grids []grid
}

// grid is one way to see a file as rows of cells: a sheet of a workbook, or text cut at one separator.
type grid struct {
	place     string // for messages
	sheet     string
	isJSON    bool // by its start, which explains why it has no table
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
	case isWorkbook(content):
		return sheets(content, name)
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is an .xls or an encrypted workbook; save it as a plain .xlsx or as CSV")
	}
	return textGrids(content, name)
}

func isWorkbook(content []byte) bool { return bytes.HasPrefix(content, []byte("PK\x03\x04")) }
