// Package agenda is a priority queue of numbered items whose keys change. Unlike container/heap it
// finds an item by its number, and allocates nothing for a step.
package agenda

import "slices"

// Places remembers where items stand. Agendas that never hold the same item at once can share it.
type Places []int32

// NewPlaces returns the places of the items 0 to n−1.
func NewPlaces(n int) Places { return slices.Repeat(Places{absent}, n) }

const absent = -1

// Agenda yields the item with the least key, and of equal ones that with the least number.
type Agenda struct {
	places  Places
	entries []entry // a binary heap
}

type entry struct {
	key  float64
	item int32
}

func (a entry) before(b entry) bool { return a.key < b.key || a.key == b.key && a.item < b.item }

// New returns an empty agenda.
func New(places Places) *Agenda { return &Agenda{places: places} }

// First returns the first item and its key, if there is one.
func (a *Agenda) First() (item int32, key float64, ok bool) {
	if len(a.entries) == 0 {
		return absent, 0, false
	}
	return a.entries[0].item, a.entries[0].key, true
}

// Set adds an item, or changes its key.
func (a *Agenda) Set(item int32, key float64) {
	i := int(a.places[item])
	if i == absent {
		i, a.entries = len(a.entries), append(a.entries, entry{})
	}
	a.settle(i, entry{key, item})
}

// Remove takes an item out, if it is in.
func (a *Agenda) Remove(item int32) {
	i, last := int(a.places[item]), len(a.entries)-1
	if i == absent {
		return
	}
	moved := a.entries[last]
	if a.entries, a.places[item] = a.entries[:last], absent; i < last {
		a.settle(i, moved)
	}
}

// settle puts an entry into the hole at i, or as far up or down from it as it belongs.
func (a *Agenda) settle(i int, e entry) {
	for parent := (i - 1) / 2; i > 0 && e.before(a.entries[parent]); parent = (i - 1) / 2 {
		a.put(i, a.entries[parent])
		i = parent
	}
	for child := 2*i + 1; child < len(a.entries); child = 2*i + 1 {
		if child+1 < len(a.entries) && a.entries[child+1].before(a.entries[child]) {
			child++
		}
		if !a.entries[child].before(e) {
			break
		}
		a.put(i, a.entries[child])
		i = child
	}
	a.put(i, e)
}

func (a *Agenda) put(i int, e entry) { a.entries[i], a.places[e.item] = e, int32(i) }
