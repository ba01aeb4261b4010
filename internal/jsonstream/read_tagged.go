package jsonstream

import (
	"reflect"
	"slices"

	"github.com/vmpack/vmpack/internal/lists"
)

// reader reads the next value into a variable of one type.
type reader func(reflect.Value)

// ReadAs has Into read every value of type T with a function. It must come before the first Into or Reader.
func ReadAs[T any](d *Decoder, read func() T) {
	d.readers[reflect.TypeFor[T]()] = func(v reflect.Value) { *v.Addr().Interface().(*T) = read() }
}

// Into reads a value into what target points to: a struct with the tags of a [field], or any part of one.
// Fields that the text leaves out keep their values. Strings are read as by ID.
func (d *Decoder) Into(target any) {
	switch target := target.(type) {
	case nil:
		d.Skip()
	case func():
		target()
	default:
		v := reflect.ValueOf(target).Elem()
		d.readerOf(v.Type())(v)
	}
}

// Reader returns a function that reads one T after another as Into does, without allocating.
func Reader[T any](d *Decoder) func() T {
	var entry, zero T
	read, v := d.readerOf(reflect.TypeFor[T]()), reflect.ValueOf(&entry).Elem()
	return func() T {
		entry = zero
		read(v)
		return entry
	}
}

func (d *Decoder) readerOf(t reflect.Type) reader {
	if d.readers[t] == nil {
		d.readers[t] = d.newReader(t)
	}
	return d.readers[t]
}

func (d *Decoder) newReader(t reflect.Type) reader {
	switch t.Kind() {
	case reflect.String:
		return func(v reflect.Value) { v.SetString(d.ID()) }
	case reflect.Float64:
		return func(v reflect.Value) { v.SetFloat(d.Float()) }
	case reflect.Int:
		return func(v reflect.Value) { v.SetInt(int64(d.Int())) }
	case reflect.Bool:
		return func(v reflect.Value) { v.SetBool(d.Bool()) }
	case reflect.Interface:
		return func(v reflect.Value) { d.Into(v.Interface()) }
	case reflect.Pointer:
		return func(v reflect.Value) {
			v.Set(reflect.New(t.Elem()))
			d.Into(v.Interface())
		}
	case reflect.Slice:
		return func(v reflect.Value) {
			v.Set(reflect.MakeSlice(t, 0, 0))
			List(d, func() (nothing struct{}) {
				v.Set(reflect.Append(v, reflect.Zero(t.Elem())))
				d.readerOf(t.Elem())(v.Index(v.Len() - 1))
				return nothing
			})
		}
	}
	return d.structReader(t)
}

func (d *Decoder) structReader(t reflect.Type) reader {
	all := taggedFields(t)
	required := lists.Filter(all, func(f field) bool { return f.required })
	fields := slices.Concat(required, lists.Filter(all, func(f field) bool { return !f.required }))
	shape, readers := &Shape{Required: len(required), Open: d.Open}, make([]reader, len(fields))
	for i, f := range fields {
		shape.Fields, readers[i] = append(shape.Fields, f.key), func(reflect.Value) { d.Skip() }
		if f.IsExported() {
			readers[i] = d.readerOf(f.Type)
		}
	}
	return func(v reflect.Value) {
		for o := d.Object(shape); o.Next(); {
			value := v.FieldByIndex(fields[o.index].Index)
			readers[o.index](value)
			if fields[o.index].positive {
				d.Positive(value.Convert(reflect.TypeFor[float64]()).Float())
			}
		}
	}
}

// Positive returns the number that was read last, and fails unless it is above 0.
func (d *Decoder) Positive(x float64) float64 {
	if x <= 0 {
		d.Failf("must be above 0, not %g", x)
	}
	return x
}
