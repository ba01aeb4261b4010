package jsonstream

import (
	"bytes"
	"fmt"
	"io"
)

// maxWindow leaves room for the longest string with every byte escaped.
const maxWindow = 16 * MaxString

// window sits under the tokenizer and keeps the text that it has not yet consumed. That turns
// an offset into a line and column, and stops an endless token before it fills memory.
type window struct {
	r        io.Reader
	consumed func() int64
	err      error // why reading failed, other than by the end of the input

	text         []byte
	offset       int64 // of text[0]
	line, column int   // of text[0]
}

func (w *window) Read(p []byte) (int, error) {
	consumed := w.consumed()
	w.line, w.column = w.position(consumed)
	w.text = append(w.text[:0], w.text[consumed-w.offset:]...)
	w.offset = consumed
	if len(w.text) > maxWindow {
		w.err = fmt.Errorf("a string, number or gap is longer than the limit of %d KiB", MaxString>>10)
	}
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.r.Read(p)
	w.text = append(w.text, p[:n]...)
	if err != io.EOF {
		w.err = err
	}
	return n, err
}

func (w *window) position(offset int64) (line, column int) {
	before := w.text[:min(max(offset-w.offset, 0), int64(len(w.text)))]
	line, column = w.line, w.column
	if breaks := bytes.Count(before, []byte{'\n'}); breaks > 0 {
		line, column, before = line+breaks, 1, before[bytes.LastIndexByte(before, '\n')+1:]
	}
	return line, column + len(before)
}
