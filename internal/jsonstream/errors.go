package jsonstream

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var errLongString = fmt.Errorf("a string is longer than the limit of %d KiB", MaxString>>10)

// Err returns the first error so far.
func (d *Decoder) Err() error { return d.err }

// Failf fails with a message about the value that was read last.
func (d *Decoder) Failf(format string, args ...any) {
	if d.err == nil {
		d.fail(d.start, d.tokens.StackPointer(), fmt.Errorf(format, args...))
	}
}

// Check fails with err, unless that is nil. The error is to name its field itself.
func (d *Decoder) Check(err error) {
	if err != nil {
		d.fail(d.start, "", err)
	}
}

func (d *Decoder) fail(offset int64, field jsontext.Pointer, err error) {
	if d.err != nil {
		return
	}
	if field != "" {
		err = fmt.Errorf("%.200s: %w", path(field), err)
	}
	line, column := d.input.position(offset)
	d.err = fmt.Errorf("%s:%d:%d: %w", d.file, line, column, err)
}

// failRead fails with an error of the tokenizer or of the reader under it.
func (d *Decoder) failRead(err error) {
	var syntax *jsontext.SyntacticError
	switch {
	case d.input.err != nil:
		d.fail(d.tokens.InputOffset(), "", d.input.err)
	case !errors.As(err, &syntax):
		d.err = fmt.Errorf("%s: the input is empty", d.file)
	case d.tokens.InputOffset() == 0:
		d.fail(syntax.ByteOffset, "", fmt.Errorf("this is not JSON: %w", syntax.Err))
	case errors.Is(err, io.ErrUnexpectedEOF):
		d.fail(syntax.ByteOffset, syntax.JSONPointer, errors.New("the JSON ends too early; is the file cut off?"))
	default:
		d.fail(syntax.ByteOffset, syntax.JSONPointer, fmt.Errorf("broken JSON: %w", syntax.Err))
	}
}

// path spells /vms/3/demand as vms[3].demand.
func path(pointer jsontext.Pointer) string {
	var text strings.Builder
	for name := range pointer.Tokens() {
		if name != "" && strings.Trim(name, "0123456789") == "" {
			text.WriteString("[" + name + "]")
		} else {
			text.WriteString("." + name)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
