package result

import (
	"iter"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/internal/suggest"
)

// directory turns the names in a result into indices, and fails its decoder on one that is unknown.
type directory struct {
	decoder *jsonstream.Decoder
	noun    string
	size    int
	name    func(int32) string

	next  int32            // results mostly keep the instance's order,
	index map[string]int32 // so this is built only for one that does not
}

func newDirectory(d *jsonstream.Decoder, noun string, size int, name func(int32) string) *directory {
	return &directory{decoder: d, noun: noun, size: size, name: name}
}

// keys reads an object whose keys are names in the directory, each at most once, and yields their indices.
func (d *directory) keys() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		seen := make([]bool, d.size)
		for key := range d.decoder.Keys() {
			if i := d.findOnce(key, seen); i == instance.None || !yield(i) {
				return
			}
		}
	}
}

// find returns the index of a name, or None after failing.
func (d *directory) find(name string) int32 {
	i, known := d.next, int(d.next) < d.size && d.name(d.next) == name
	if !known {
		i, known = d.lookUp(name)
	}
	if !known {
		d.fail(name)
		return instance.None
	}
	d.next = i + 1
	return i
}

// findOnce is find for a name that must not yet be among those seen, and is then.
func (d *directory) findOnce(name string, seen []bool) int32 {
	i := d.find(name)
	if i != instance.None {
		if seen[i] {
			d.decoder.Failf("%s %.80q is repeated", d.noun, name)
		}
		seen[i] = true
	}
	return i
}

func (d *directory) lookUp(name string) (i int32, known bool) {
	if d.index == nil {
		d.index = make(map[string]int32, d.size)
		for i := range int32(d.size) {
			d.index[d.name(i)] = i
		}
	}
	i, known = d.index[name]
	return i, known
}

func (d *directory) fail(name string) {
	names := make([]string, d.size)
	for i := range names {
		names[i] = d.name(int32(i))
	}
	d.decoder.Failf("the instance has no %s %.80q%s", d.noun, name, suggest.Hint(name, names))
}
