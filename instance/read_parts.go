package instance

import (
	"io"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

// ReadRules reads the "rules" of an instance from a file of their own: the list, bare or under that name.
func ReadRules(r io.Reader, name string) ([]RuleSpec, error) {
	d := newDocument(r, name)
	rules := jsonstream.WrappedList(d.Decoder, &jsonstream.Shape{Required: 1, Fields: []string{"rules"}}, d.rule)
	return rules, d.End()
}

// ReadCurves reads what the "power_curves" of an instance hold from a file of its own.
func ReadCurves(r io.Reader, name string) ([]Curve, error) {
	d := newDocument(r, name)
	curves := d.curves()
	return curves, d.End()
}
