package lanes

import (
	"math/rand/v2"
	"testing"
)

// TestExcessNeverOverstates compares the packed overload after a swap with the exact one.
func TestExcessNeverOverstates(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 20000 {
		resources, largest := 1+rng.IntN(12), []int64{7, 1000, 1 << 40}[trial%3]
		limits, free := make([]int64, resources), make([]int64, resources)
		comes, goes := make([]int64, resources), make([]int64, resources)
		for r := range limits {
			limits[r] = 1 + rng.Int64N(largest)
			free[r], comes[r], goes[r] = rng.Int64N(limits[r])-limits[r]/4,
				rng.Int64N(limits[r]/3+1), rng.Int64N(limits[r]/3+1)
		}
		p := NewPacker(limits)
		want := 0.0
		for r := range limits {
			want += float64(max(0, comes[r]-goes[r]-free[r])) * p.Scale(r)
		}
		strain, in, out := p.Strain(free), p.Demand(comes), p.Demand(goes)
		got := float64(Sum(Excess(strain.Low+in.Low-out.Low, 1) + Excess(strain.High+in.High-out.High, 1)))
		if exact := largest <= top && resources <= 2*perWord; got > want || (exact && got != want) {
			t.Fatalf("limits %v, free %v, %v for %v: excess %g, want %g", limits, free, comes, goes, got, want)
		}
	}
}
