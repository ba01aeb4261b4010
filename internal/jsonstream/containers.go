package jsonstream

import (
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vmpack/vmpack/internal/suggest"
)

// Shape lists the fields of an object.
type Shape struct {
	Fields   []string // at most 64
	Required int      // so many of the first Fields must be present
	Open     bool     // other fields are skipped instead of refused
}

// Object is a cursor over the fields of an object:
//
//	for o := d.Object(shape); o.Next(); {
//		switch o.Field { ... } // each case reads one value from d
//	}
type Object struct {
	Field string

	d     *Decoder
	shape *Shape
	seen  uint64
	index int // of Field in the shape
}

// Object starts to read an object of the given shape.
func (d *Decoder) Object(shape *Shape) Object {
	d.open('{')
	return Object{d: d, shape: shape}
}

// Next moves to the next field. An optional field that is null counts as left out.
func (o *Object) Next() bool {
	d := o.d
	for d.more('}') {
		name := d.text("a field name")
		i := o.shape.index(name)
		switch {
		case i < 0 && o.shape.Open:
			d.Skip()
			continue
		case i < 0:
			d.Failf("unknown field %.80q%s", name, suggest.Hint(string(name), o.shape.Fields))
			return false
		case o.seen&(1<<i) != 0:
			d.Failf("field %q is repeated", name)
			return false
		}
		o.seen |= 1 << i
		if i < o.shape.Required || d.peek() != 'n' {
			o.Field, o.index = o.shape.Fields[i], i
			return true
		}
		d.token()
	}
	for i, field := range o.shape.Fields[:o.shape.Required] {
		if o.seen&(1<<i) == 0 {
			d.Failf("field %q is missing", field)
		}
	}
	return false
}

func (s *Shape) index(name []byte) int {
	for i, field := range s.Fields {
		if field == string(name) {
			return i
		}
	}
	return -1
}

// Keys reads an object whose keys are data. The loop reads one value for each, and must not
// break unless the decoder has failed. Finding repeated keys is left to it.
func (d *Decoder) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		d.open('{')
		for d.more('}') {
			if !yield(d.key()) {
				return
			}
		}
	}
}

// Items reads an array, yielding each index. The loop reads one value for each, and must not
// break unless the decoder has failed.
func (d *Decoder) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		d.open('[')
		for i := 0; d.more(']'); i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// key allocates a key that recurs only once. A map would take as long as the allocation that it saves.
func (d *Decoder) key() string {
	text := d.text("a field name")
	var hash byte
	for _, c := range text {
		hash = hash*31 + c
	}
	if d.keys[hash] != string(text) {
		d.keys[hash] = string(text)
	}
	return d.keys[hash]
}

func (d *Decoder) open(bracket jsontext.Kind) {
	if d.peek() == bracket || d.expect(bracket, kindNames[bracket]) {
		d.token()
	}
}

// more reports whether the container goes on, and reads its closing bracket if it does not.
func (d *Decoder) more(closing jsontext.Kind) bool {
	if kind := d.peek(); kind != closing && kind != 0 {
		return true
	}
	d.token()
	return false
}
