// Package jsonstream reads and writes JSON documents of known shape in bounded memory:
// small objects by their struct tags, and long lists value by value.
//
// The first error sticks: after it, every read returns a zero value and every loop ends, so a
// caller describes its document without checking each step and asks End for the outcome.
// Errors give the file, the line and column, and the path of the field.
package jsonstream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits on any document.
const (
	MaxString = 64 << 10 // bytes
	MaxDepth  = 64       // arrays and objects inside each other
)

// Decoder reads one JSON document.
type Decoder struct {
	// Open has Into skip the fields that a struct lacks, instead of refusing them.
	Open bool

	readers  map[reflect.Type]reader
	file     string
	tokens   *jsontext.Decoder
	input    *window
	err      error
	start    int64 // offset of the token that was read last
	unquoted []byte
	keys     [256]string // recent ones, by hash
	held     holdings
}

// NewDecoder returns a decoder of the UTF-8 text r, which errors call file.
func NewDecoder(r io.Reader, file string) *Decoder {
	d := &Decoder{file: file, readers: map[reflect.Type]reader{}, input: &window{r: r, line: 1, column: 1}}
	// Object finds repeated names far more cheaply than the tokenizer does.
	d.tokens = jsontext.NewDecoder(d.input, jsontext.AllowDuplicateNames(true))
	d.input.consumed = d.tokens.InputOffset
	return d
}

// String reads a string.
func (d *Decoder) String() string { return string(d.text("a string")) }

// ID reads a string, or a number as its text.
func (d *Decoder) ID() string {
	if d.peek() == '0' {
		return string(d.scalar())
	}
	return string(d.text("a string or a number"))
}

// Float reads a finite number.
func (d *Decoder) Float() float64 {
	if !d.expect('0', "a number") {
		return 0
	}
	raw := d.scalar()
	if small, ok := fewDigits(raw); ok {
		return small
	}
	number, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		d.Failf("%.40s is too large a number", raw)
		return 0
	}
	return number
}

// fewDigits reads the small whole numbers of which traces are made without the cost of ParseFloat.
func fewDigits(raw []byte) (float64, bool) {
	n := 0
	for i, c := range raw {
		if c < '0' || c > '9' || i == 9 {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return float64(n), true
}

// Int reads a whole number, which may be spelled 3.0 or 1e3.
func (d *Decoder) Int() int {
	number := d.Float()
	switch {
	case number != math.Trunc(number):
		d.Failf("expected a whole number, found %g", number)
	case math.Abs(number) > math.MaxInt32:
		d.Failf("%g is beyond every limit", number)
	default:
		return int(number)
	}
	return 0
}

// Version reads the version of a format, and fails on any but the known one.
func (d *Decoder) Version(known int) {
	if version := d.Float(); version != float64(known) {
		d.Failf("this vmpack reads version %d, not %g", known, version)
	}
}

// Bool reads true or false.
func (d *Decoder) Bool() bool {
	kind := d.peek()
	if kind == 't' || d.expect('f', "true or false") {
		d.token()
	}
	return kind == 't'
}

// Skip reads any value and drops it.
func (d *Decoder) Skip() {
	for depth := d.tokens.StackDepth(); d.err == nil; {
		if kind := d.peek(); kind == '"' {
			d.text("a string")
		} else {
			d.token()
		}
		if d.tokens.StackDepth() > MaxDepth {
			d.fail(d.start, "", fmt.Errorf("nested more than %d deep", MaxDepth))
		}
		if d.tokens.StackDepth() <= depth {
			return
		}
	}
}

// End checks that nothing follows the document, and returns the first error.
func (d *Decoder) End() error {
	if d.err != nil {
		return d.err
	}
	var syntax *jsontext.SyntacticError
	switch _, err := d.tokens.ReadToken(); {
	case err == nil, errors.As(err, &syntax):
		d.fail(d.tokens.InputOffset(), "", errors.New("more text follows the end of the document"))
	case err != io.EOF: //nolint:errorlint // only the bare EOF is a clean end
		d.failRead(err)
	}
	return d.err
}

// AtObject reports whether the next value is an object.
func (d *Decoder) AtObject() bool { return d.peek() == '{' }

func (d *Decoder) peek() jsontext.Kind {
	if d.err != nil {
		return 0
	}
	return d.tokens.PeekKind()
}

// token reads a bracket, a literal, or a value that is of no interest.
func (d *Decoder) token() {
	if d.err != nil {
		return
	}
	if _, err := d.tokens.ReadToken(); err != nil {
		d.failRead(err)
	}
	d.start = d.tokens.InputOffset() - 1
}

// scalar returns the raw text of the next string or number, valid until the next read.
func (d *Decoder) scalar() []byte {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		d.failRead(err)
	}
	d.start = d.tokens.InputOffset() - int64(len(raw))
	return raw
}

// text returns the content of the next string, valid until the next read.
func (d *Decoder) text(wanted string) []byte {
	if !d.expect('"', wanted) {
		return nil
	}
	raw := d.scalar()
	if d.err != nil {
		return nil
	}
	content := raw[1 : len(raw)-1]
	if bytes.IndexByte(content, '\\') >= 0 {
		d.unquoted, _ = jsontext.AppendUnquote(d.unquoted[:0], raw) // the tokenizer has validated it
		content = d.unquoted
	}
	if len(content) > MaxString {
		d.fail(d.start, "", errLongString)
		return nil
	}
	return content
}

var kindNames = map[jsontext.Kind]string{
	'"': "a string", '0': "a number", '{': "an object", '[': "a list", 't': "true", 'f': "false", 'n': "null",
}

// expect reports whether the next value is of the given kind, and fails if it is not.
func (d *Decoder) expect(kind jsontext.Kind, wanted string) bool {
	found := d.peek()
	if found == kind {
		return true
	}
	if found == '"' || found == '0' {
		if raw := d.scalar(); d.err == nil {
			d.Failf("expected %s, found %s: %.40s", wanted, kindNames[found], raw)
		}
		return false
	}
	d.token()
	d.Failf("expected %s, found %s", wanted, kindNames[found])
	return false
}
