package jsonstream

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/vmpack/vmpack/internal/lists"
)

// writer writes a value of one type.
type writer func(Layout, reflect.Value)

// WriteAs has Value write every value of type T with a function. It must come before the first Value or Writer.
func WriteAs[T any](e *Encoder, write func(T)) {
	e.writers[reflect.TypeFor[T]()] = func(_ Layout, v reflect.Value) {
		value, _ := reflect.TypeAssert[T](v)
		write(value)
	}
}

// Value writes a struct with the tags of a [field], or any part of one. The layout is that of its own members.
func (e *Encoder) Value(layout Layout, value any) { e.write(layout, reflect.ValueOf(value)) }

// Entry writes a value on one line.
func (e *Encoder) Entry(value any) { e.Value(Inline, value) }

// Writer returns a function that writes one T after another as Entry does, without allocating.
func Writer[T any](e *Encoder) func(T) {
	var entry T
	write, v := e.writerOf(reflect.TypeFor[T]()), reflect.ValueOf(&entry).Elem()
	return func(next T) {
		entry = next
		write(Inline, v)
	}
}

func (e *Encoder) write(layout Layout, v reflect.Value) { e.writerOf(v.Type())(layout, v) }

func (e *Encoder) writerOf(t reflect.Type) writer {
	if e.writers[t] == nil {
		e.writers[t] = e.newWriter(t)
	}
	return e.writers[t]
}

func (e *Encoder) newWriter(t reflect.Type) writer {
	switch t.Kind() {
	case reflect.String:
		return func(_ Layout, v reflect.Value) { e.String(v.String()) }
	case reflect.Float64:
		return func(_ Layout, v reflect.Value) { e.Float(v.Float()) }
	case reflect.Int:
		return func(_ Layout, v reflect.Value) { e.Int(int(v.Int())) }
	case reflect.Bool:
		return func(_ Layout, v reflect.Value) { e.Bool(v.Bool()) }
	case reflect.Func:
		return func(_ Layout, v reflect.Value) { v.Call(nil) }
	case reflect.Interface, reflect.Pointer:
		return func(layout Layout, v reflect.Value) { e.write(layout, v.Elem()) }
	case reflect.Slice:
		return func(layout Layout, v reflect.Value) {
			WriteList(e, layout, v.Seq(), func(i reflect.Value) { e.write(Inline, v.Index(int(i.Int()))) })
		}
	}
	return e.structWriter(t)
}

func (e *Encoder) structWriter(t reflect.Type) writer {
	fields := lists.Filter(taggedFields(t), field.IsExported)
	writers, keys := make([]writer, len(fields)), make([]string, len(fields))
	for i, f := range fields {
		writers[i], keys[i] = e.writerOf(f.Type), strconv.Quote(f.key)+": "
	}
	return func(layout Layout, v reflect.Value) {
		e.Object(layout, func() {
			for i := range fields {
				f := &fields[i]
				if value := v.FieldByIndex(f.Index); !f.omitEmpty || !isEmpty(value) {
					e.separate()
					e.buffer, e.afterKey = append(e.buffer, keys[i]...), true
					writers[i](f.layout, value)
				}
			}
		})
	}
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Interface:
		return v.IsNil() || isEmpty(reflect.Indirect(v.Elem()))
	}
	return v.IsZero()
}

// WriteMap writes a map on one line, in the order of its keys.
func WriteMap[K cmp.Ordered, V any](e *Encoder, m map[K]V) {
	e.Object(Inline, func() {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			e.Key(fmt.Sprint(key)).Entry(m[key])
		}
	})
}
