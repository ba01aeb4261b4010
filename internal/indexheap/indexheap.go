// Package indexheap is a priority queue of numbered items whose keys change. Unlike container/heap it
// finds an item by its number, and allocates nothing for a step.
package indexheap

import "slices"

// Places remembers where items stand. Heaps that never hold the same item at once can share it.
type Places []int32

// NewPlaces returns the places of the items 0 to n−1.
func NewPlaces(n int) Places { return slices.Repeat(Places{absent}, n) }

const absent = -1

// Heap yields the item with the least key, and of equal ones that with the least number.
type Heap struct {
	places  Places
	entries []entry // a binary heap
}

type entry struct {
	key  float64
	item int32
}

func (a entry) before(b entry) bool { return a.key < b.key || a.key == b.key && a.item < b.item }

// New returns an empty heap.
func New(places Places) *Heap { return &Heap{places: places} }

// First returns the first item and its key, if there is one.
func (h *Heap) First() (item int32, key float64, ok bool) {
	if len(h.entries) == 0 {
		return absent, 0, false
	}
	return h.entries[0].item, h.entries[0].key, true
}

// Set adds an item, or changes its key.
func (h *Heap) Set(item int32, key float64) {
	i := int(h.places[item])
	if i == absent {
		i, h.entries = len(h.entries), append(h.entries, entry{})
	}
	h.settle(i, entry{key, item})
}

// Remove takes an item out, if it is in.
func (h *Heap) Remove(item int32) {
	i, last := int(h.places[item]), len(h.entries)-1
	if i == absent {
		return
	}
	moved := h.entries[last]
	h.entries, h.places[item] = h.entries[:last], absent
	if i < last {
		h.settle(i, moved)
	}
}

// settle puts an entry into the hole at i, or as far up or down from it as it belongs.
func (h *Heap) settle(i int, e entry) {
	for parent := (i - 1) / 2; i > 0 && e.before(h.entries[parent]); parent = (i - 1) / 2 {
		h.put(i, h.entries[parent])
		i = parent
	}
	for child := 2*i + 1; child < len(h.entries); child = 2*i + 1 {
		if child+1 < len(h.entries) && h.entries[child+1].before(h.entries[child]) {
			child++
		}
		if !h.entries[child].before(e) {
			break
		}
		h.put(i, h.entries[child])
		i = child
	}
	h.put(i, e)
}

func (h *Heap) put(i int, e entry) { h.entries[i], h.places[e.item] = e, int32(i) }
