package jsonstream

import "bytes"

// Glance returns the first of some fields that the object at the start of a document has, with its value if that is a string.
// The document may be cut off.
func Glance(head []byte, fields ...string) (field, text string) {
	d := NewDecoder(bytes.NewReader(head), "")
	o := d.Object(&Shape{Fields: fields, Open: true})
	if o.Next() && d.peek() == '"' {
		text = d.String()
	}
	return o.Field, text
}
