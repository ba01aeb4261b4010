package auto

// sparseSet is a set of small numbers that lists its members, and adds and removes in constant time.
type sparseSet struct {
	members []int32
	places  []int32 // per number: 1 + its index in members, or 0
}

func newSparseSet(numbers int) sparseSet { return sparseSet{places: make([]int32, numbers)} }

func (s *sparseSet) has(n int32) bool { return s.places[n] > 0 }

// put adds a number, or removes it.
func (s *sparseSet) put(n int32, member bool) {
	switch at := s.places[n]; {
	case member && at == 0:
		s.members = append(s.members, n)
		s.places[n] = int32(len(s.members))
	case !member && at > 0:
		s.places[s.members[len(s.members)-1]] = at
		s.members, s.places[n] = withoutIndex(s.members, int(at-1)), 0
	}
}

func (s *sparseSet) clear() {
	for _, n := range s.members {
		s.places[n] = 0
	}
	s.members = s.members[:0]
}

// withoutIndex removes an element, and puts the last in its place.
func withoutIndex[T any](list []T, i int) []T {
	last := len(list) - 1
	list[i] = list[last]
	return list[:last]
}
