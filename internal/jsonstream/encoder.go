package jsonstream

import (
	"fmt"
	"io"
	"iter"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

const flushSize = 32 << 10

// Layout says how the members of an object or a list are set out.
type Layout bool

// The layouts. Mixing them keeps a file of a million entries both short and fit for grep and
// diff; jsontext.Encoder applies one layout to the whole document.
const (
	Inline Layout = false // all on one line
	Lines  Layout = true  // each on its own line, indented
)

// Encoder writes one JSON document. The first error sticks, ends every list, and is returned by End.
type Encoder struct {
	w       io.Writer
	buffer  []byte
	err     error
	writers map[reflect.Type]writer

	depth    int
	layout   Layout // of the innermost container
	started  bool   // it has a member
	afterKey bool
}

// NewEncoder returns an encoder that writes to w.
func NewEncoder(w io.Writer) *Encoder { return &Encoder{w: w, writers: map[reflect.Type]writer{}} }

// Key starts a field of an object, and returns e to write the value with.
func (e *Encoder) Key(name string) *Encoder {
	e.String(name)
	e.buffer, e.afterKey = append(e.buffer, ": "...), true
	return e
}

// String writes a string. Bytes that are not UTF-8 become U+FFFD.
func (e *Encoder) String(text string) {
	e.separate()
	e.buffer, _ = jsontext.AppendQuote(e.buffer, text) // its only error reports that replacement
}

// Float writes a number, which must be finite.
func (e *Encoder) Float(x float64) {
	if e.err == nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
		e.err = fmt.Errorf("JSON cannot hold the number %g", x)
	}
	e.separate()
	e.buffer = jsontext.AppendFloat(e.buffer, x, 64)
}

// Int writes a whole number.
func (e *Encoder) Int(n int) {
	e.separate()
	e.buffer = strconv.AppendInt(e.buffer, int64(n), 10)
}

// Bool writes true or false.
func (e *Encoder) Bool(b bool) {
	e.separate()
	e.buffer = strconv.AppendBool(e.buffer, b)
}

// Object writes an object with the fields that the function writes.
func (e *Encoder) Object(layout Layout, fields func()) { e.container('{', '}', layout, fields) }

// WriteList writes a list with one value, by write, for each of the items. Nil has none.
func WriteList[T any](e *Encoder, layout Layout, items iter.Seq[T], write func(T)) {
	e.container('[', ']', layout, func() {
		if items == nil {
			return
		}
		for item := range items {
			write(item)
			if e.err != nil {
				return
			}
		}
	})
}

// End finishes the document's last line, and returns the first error.
func (e *Encoder) End() error {
	e.buffer = append(e.buffer, '\n')
	e.flush()
	return e.err
}

func (e *Encoder) container(opening, closing byte, layout Layout, members func()) {
	e.separate()
	e.buffer = append(e.buffer, opening)
	outer := e.layout
	e.depth, e.layout, e.started = e.depth+1, layout, false
	members()
	e.depth--
	if layout == Lines && e.started {
		e.newLine()
	}
	e.buffer = append(e.buffer, closing)
	e.layout, e.started = outer, true
}

// separate writes what stands between the last value and the next.
func (e *Encoder) separate() {
	if len(e.buffer) >= flushSize {
		e.flush()
	}
	switch {
	case e.afterKey:
	case e.layout == Lines:
		if e.started {
			e.buffer = append(e.buffer, ',')
		}
		e.newLine()
	case e.started:
		e.buffer = append(e.buffer, ", "...)
	}
	e.started, e.afterKey = true, false
}

func (e *Encoder) newLine() {
	e.buffer = append(e.buffer, '\n')
	for range e.depth {
		e.buffer = append(e.buffer, "  "...)
	}
}

func (e *Encoder) flush() {
	if e.err == nil {
		_, e.err = e.w.Write(e.buffer)
	}
	e.buffer = e.buffer[:0]
}
