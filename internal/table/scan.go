package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/vmpack/vmpack/internal/infile"
)

// headBytes is the start of a text, within which Scan must find the header.
const headBytes = 64 << 10

// Scan is Read and Find for text of any length: it passes on one row at a time, and keeps none.
// It stops at the first fault in a cell, or error of use.
func Scan(r io.Reader, name string, q Query, use func(Row) error) error {
	decoded, err := infile.Decode(r)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer decoded.Close()
	h, err := q.locateInStream(bufio.NewReaderSize(decoded, headBytes), name)
	if err != nil {
		return err
	}
	t, err := newTable(h, q)
	if err != nil {
		return err
	}
	return t.read(h, q, func(row Row, _ record) error {
		if err := use(row); err != nil && t.err == nil {
			return fmt.Errorf("%v: %w", row.Place(), err)
		}
		return t.err
	})
}

func (q Query) locateInStream(content *bufio.Reader, name string) (header, error) {
	head, err := content.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return header{}, fmt.Errorf("%s: %w", name, err)
	}
	var start io.Reader = bytes.NewReader(head)
	if isWorkbook(head) {
		start = content
	}
	file, err := Read(start, name)
	if err != nil {
		return header{}, err
	}
	h, err := q.locate([]*File{file})
	if err == nil && !isWorkbook(head) {
		h.records = delimited(func() io.Reader { return content }, h.separator)
	}
	return h, err
}
