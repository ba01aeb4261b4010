package placement

import "math"

// Score orders placements: fewest unplaced running VMs first, then fewest unplaced VMs, then the lowest weighted total.
type Score struct {
	Stranded int // the running VMs among the unplaced
	Unplaced int
	Total    float64
}

// roundoff is the share by which totals that were summed in different orders may differ.
const roundoff = 1e-10

// Better reports whether s beats o by more than rounding.
func (s Score) Better(o Score) bool {
	if s.Stranded != o.Stranded {
		return s.Stranded < o.Stranded
	}
	if s.Unplaced != o.Unplaced {
		return s.Unplaced < o.Unplaced
	}
	return s.Total < o.Total-roundoff*math.Abs(s.Total)-roundoff*roundoff
}

// Compare orders scores for sorting, the better first. It returns 0 for those that differ by no more than rounding.
func (s Score) Compare(o Score) int {
	switch {
	case s.Better(o):
		return -1
	case o.Better(s):
		return 1
	}
	return 0
}
