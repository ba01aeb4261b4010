package jsonstream

import (
	"reflect"
	"slices"
	"strings"
)

// field is a struct field with a tag such as `key:"seconds,positive,omitempty"`. The options are:
//
//	required   the reader fails without it
//	positive   the reader fails on a number that is not above 0, so that 0 can stand for "left out"
//	omitempty  the writer leaves it out if it is zero, or has no members
//	lines      the writer gives each of its members a line
//
// A field of type any is a slot for the caller to fill before reading or writing: with a pointer to
// the value, or with a func() that reads or writes it. An empty slot is skipped, as is the one field named _.
// The fields of an embedded struct count as the outer one's.
type field struct {
	reflect.StructField
	key                           string
	required, positive, omitEmpty bool
	layout                        Layout
}

func taggedFields(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		tag, tagged := f.Tag.Lookup("key")
		if !tagged {
			continue
		}
		words := strings.Split(tag, ",")
		has := func(option string) bool { return slices.Contains(words[1:], option) }
		fields = append(fields, field{f, words[0], has("required"),
			has("positive"), has("omitempty"), Layout(has("lines"))})
	}
	return fields
}
