package jsonstream

import (
	"bufio"
	"bytes"
	"io"
)

// Peek returns the first of some fields that the object at the start of r has, with its value if that is a string.
// It consumes nothing, and looks only as far as r buffers.
func Peek(r *bufio.Reader, fields ...string) (field, text string) {
	head, _ := r.Peek(r.Size()) // an error comes again when the reader gets there
	d := NewDecoder(bytes.NewReader(head), "")
	o := d.Object(&Shape{Fields: fields, Open: true})
	if o.Next() && d.peek() == '"' {
		text = d.String()
	}
	return o.Field, text
}

// Peekable returns a reader in which Peek sees past a name of any length.
func Peekable(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(r, 2*MaxString) }
