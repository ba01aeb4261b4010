package instance

import (
	"hash/maphash"
	"slices"
)

var symbolSeed = maphash.MakeSeed()

// symbols numbers strings in order of first appearance. It stands in for a map[string]int32,
// which for a million ids takes several times the memory and, to grow, hashes them again.
type symbols struct {
	names []string
	slots []symbolSlot // open addressing; a power of two long, and at most half full
}

type symbolSlot struct {
	hash uint32
	rank int32 // 1 + the index into names; 0 in a free slot
}

// find returns the number of name, or None.
func (s *symbols) find(name string) int32 {
	if len(s.slots) == 0 {
		return None
	}
	return s.slot(name, uint32(maphash.String(symbolSeed, name))).rank - 1
}

// add returns the number of name, and whether it is new.
func (s *symbols) add(name string) (number int32, isNew bool) {
	if 2*len(s.names) >= len(s.slots) {
		s.grow()
	}
	hash := uint32(maphash.String(symbolSeed, name))
	slot := s.slot(name, hash)
	isNew = slot.rank == 0
	if isNew {
		s.names = push(s.names, name)
		*slot = symbolSlot{hash, int32(len(s.names))}
	}
	return slot.rank - 1, isNew
}

// number is add for callers to whom it does not matter whether name is new.
func (s *symbols) number(name string) int32 {
	number, _ := s.add(name)
	return number
}

// optional is number, but None for the empty name.
func (s *symbols) optional(name string) int32 {
	if name == "" {
		return None
	}
	return s.number(name)
}

// slot returns the slot that holds name, or else the free one where it belongs.
func (s *symbols) slot(name string, hash uint32) *symbolSlot {
	for i := hash; ; i++ {
		slot := &s.slots[i&uint32(len(s.slots)-1)]
		if slot.rank == 0 || slot.hash == hash && s.names[slot.rank-1] == name {
			return slot
		}
	}
}

func (s *symbols) grow() {
	old := s.slots
	s.slots = make([]symbolSlot, max(8, 2*len(old)))
	mask := uint32(len(s.slots) - 1)
	for _, slot := range old {
		if slot.rank == 0 {
			continue
		}
		i := slot.hash & mask
		for s.slots[i].rank != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = slot
	}
}

// push is append that doubles a full slice. Growing by a quarter, as append does for long
// slices, would copy a million entries five times over.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

// resolve extends meanings, which has one element for each of the first names, to cover the
// numbers used. Entries that pass theirs in order look up each name once, and an error falls
// to the first entry that has the name.
func resolve[T any](meanings []T, names *symbols, lookUp func(string) (T, error), used ...int32) ([]T, error) {
	for int(slices.Max(used)) >= len(meanings) {
		meaning, err := lookUp(names.names[len(meanings)])
		if err != nil {
			return nil, err
		}
		meanings = append(meanings, meaning)
	}
	return meanings, nil
}
