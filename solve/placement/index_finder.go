package placement

import "slices"

// manyHosts is the fewest for which a table is worth building.
const manyHosts = 4096

// vacancy is what a roomFinder knows of one host, apart from its key.
type vacancy struct {
	room     PackedRoom
	position int32
	tightest uint8
}

// A roomFinder keeps the packed room of an index's hosts in order, in either a tree or a table.
// It is no interface, since that would move the closures of every search to the heap.
type roomFinder struct {
	tree  *roomTree
	table *roomTable
}

func (x *Index) newFinder(describe func(h int32) vacancy) roomFinder {
	vacancies := make([]vacancy, len(x.hosts))
	for i, h := range x.hosts {
		vacancies[i] = describe(h)
	}
	return x.finderOf(vacancies, slices.Clone(x.keys))
}

// finderOf takes over both lists.
func (x *Index) finderOf(vacancies []vacancy, keys []float64) roomFinder {
	if x.key == nil && len(vacancies) >= manyHosts {
		return roomFinder{table: newRoomTable(vacancies, &x.state.Problem.roomPacker)}
	}
	return roomFinder{tree: newRoomTree(vacancies, keys)}
}

// find offers the positions whose room covers the need, in order, and reports whether one was accepted.
func (f roomFinder) find(need PackedRoom, accept func(position int32) bool) bool {
	if f.table != nil {
		return f.table.find(need, accept)
	}
	return f.tree.root.find(need, accept)
}

// set records a host's present room and key.
func (f roomFinder) set(v vacancy, key float64) {
	if f.table != nil {
		f.table.set(v)
	} else {
		f.tree.set(v, key)
	}
}
