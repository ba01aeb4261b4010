package bound

import (
	"math/bits"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// knapsack searches depth first for the VMs that gain most on one host.
// Its bound merges the resources into one, the surrogate, and fills that fractionally.
type knapsack struct {
	items []item // best ratio first
	// fitting holds, for each resource and each level of free room, the set of items that are no larger.
	// A node finds its candidates by intersecting one set per resource.
	fitting [][]uint64
	words   int
	scales  []float64 // per resource: levels per unit
	sets    []uint64  // the candidates of the nodes on the path

	free []int64
	path []int32 // sizes
	// exact turns the path's gain by item values into its true gain, which is no higher.
	exact   func(gain float64) float64
	target  float64 // the gain to beat
	best    []int32 // the path that last did
	ceiling float64 // the most that an abandoned node may gain
	nodes   int     // left to visit
	work    int
}

type item struct {
	demand        []int64
	ratio         float64
	value, weight float64 // weight is a share of the surrogate
	size, copies  int32
}

const (
	// surrogateRoom is the capacity of the merged resource, with a margin for rounding.
	surrogateRoom = 1 + 1e-9
	mostLevels    = 255
)

// index prepares a search over the items within the given limits.
func (k *knapsack) index(limits []int64) {
	k.free, k.words = append(k.free[:0], limits...), (len(k.items)+63)/64
	k.fitting, k.scales = slices.Grow(k.fitting[:0], len(limits))[:len(limits)], k.scales[:0]
	for r, limit := range limits {
		k.scales = append(k.scales, min(1, mostLevels/float64(limit)))
		size := (k.level(r, limit) + 1) * k.words
		sets := slices.Grow(k.fitting[r][:0], size)[:size]
		clear(sets)
		for i, it := range k.items {
			sets[k.level(r, it.demand[r])*k.words+i/64] |= 1 << (i % 64)
		}
		for i := k.words; i < size; i++ {
			sets[i] |= sets[i-k.words]
		}
		k.fitting[r] = sets
		k.work += size + 2*len(k.items)
	}
}

// restock lowers the copies of the items to those given per size. Only extend passes over the items that have none.
func (k *knapsack) restock(copies []int) {
	for i := range k.items {
		it := &k.items[i]
		if copies[it.size] == 0 && it.copies > 0 {
			for at := i / 64; at < len(k.fitting[0]); at += k.words {
				k.fitting[0][at] &^= 1 << (i % 64)
			}
		}
		it.copies = int32(copies[it.size])
	}
	k.work += 2 * len(k.items)
}

func (k *knapsack) level(r int, amount int64) int { return int(float64(amount) * k.scales[r]) }

// include puts one copy of item i in the sack, and goes on with that item and later ones.
// gain is that of the path so far, and room what it leaves of the surrogate.
func (k *knapsack) include(i int, gain, room float64) {
	it := &k.items[i]
	k.work += 25 + 4*len(k.free)
	if !placement.Within(it.demand, k.free) {
		return
	}
	for r, amount := range it.demand {
		k.free[r] -= amount
	}
	it.copies--
	k.path = append(k.path, it.size)
	gain += it.value
	if gain > k.target {
		if exact := k.exact(gain); exact > k.target {
			k.target, k.best = exact, append(k.best[:0], k.path...)
		}
	}
	if it.copies == 0 {
		i++
	}
	room -= it.weight
	if i < len(k.items) && gain+room*max(0, k.items[i].ratio) > k.target {
		k.extend(i, gain, room)
	}
	k.path = k.path[:len(k.path)-1]
	it.copies++
	for r, amount := range it.demand {
		k.free[r] += amount
	}
}

func (k *knapsack) extend(first int, gain, room float64) {
	start, skipped := len(k.sets), first/64
	set := k.candidates(first)
	fill := k.fill(set, skipped, gain, room)
scan:
	for w, word := range set {
		for ; word != 0; word &= word - 1 {
			i := (skipped+w)*64 + bits.TrailingZeros64(word)
			hope := gain + room*max(0, k.items[i].ratio)
			if hope <= k.target || fill <= k.target {
				break scan
			}
			k.nodes--
			if k.nodes < 0 {
				k.ceiling = max(k.ceiling, min(hope, fill))
				break scan
			}
			k.include(i, gain, room)
		}
	}
	k.sets = k.sets[:start]
}

// candidates pushes the set of items from first on that may fit, without the words before the first's.
func (k *knapsack) candidates(first int) []uint64 {
	start := len(k.sets)
	var set []uint64
	for r, free := range k.free {
		at := k.level(r, free) * k.words
		fitting := k.fitting[r][at+first/64 : at+k.words]
		if r == 0 {
			k.sets = append(k.sets, fitting...)
			set = k.sets[start:]
			set[0] &^= 1<<(first%64) - 1
			continue
		}
		for w, word := range fitting {
			set[w] &= word
		}
	}
	k.work += len(k.free) * (2 + len(set)/2)
	return set
}

// fill returns the gain of the fractional knapsack over a set.
func (k *knapsack) fill(set []uint64, skipped int, gain, room float64) float64 {
	for w, word := range set {
		for ; word != 0; word &= word - 1 {
			it := &k.items[(skipped+w)*64+bits.TrailingZeros64(word)]
			if it.value <= 0 {
				return gain
			}
			all := float64(it.copies) * it.weight
			if all >= room {
				return gain + room*it.ratio
			}
			gain, room = gain+all*it.ratio, room-all
		}
	}
	return gain
}

// spent returns the work done since it was last called.
func (k *knapsack) spent() (work int) {
	work, k.work = k.work, 0
	return work
}
