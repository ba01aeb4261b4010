package placement

import (
	"math"
	"slices"
)

// SortLargestFirst orders VMs by falling Size, and equal ones by index.
func (p *Problem) SortLargestFirst(vms []int32) {
	slices.Sort(vms)
	SortFalling(vms, p.Size)
}

// SortFalling orders VMs by a key that is not negative. Those whose keys agree in eight digits keep their order.
func SortFalling(vms []int32, key func(v int32) float64) {
	// Plain words sort several times faster than pairs do. The bits of such a float order as it does.
	const placeMask = 1<<24 - 1 // above instance.MaxVMs
	words := make([]uint64, len(vms))
	for i, v := range vms {
		words[i] = ^(math.Float64bits(key(v))+placeMask/2)&^placeMask | uint64(i)
	}
	slices.Sort(words)
	for i, word := range words {
		words[i] = uint64(vms[word&placeMask])
	}
	for i, v := range words {
		vms[i] = int32(v)
	}
}
