package placement

import (
	"iter"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// shortList is the most candidates that are quicker to try one by one than to search for.
const shortList = 48

// Index finds the first host, in some order, on which a VM fits, without trying every host.
// It follows one State, and must hear through Update of every host whose load changes.
type Index struct {
	state    *State
	hosts    []int32
	position []int32 // per host of the problem: its index in hosts, or None
	key      func(h int32) float64
	keys     []float64 // per position
	rooms    roomFinder

	shortages     []shortage // per position; nil if packed rooms hold every resource
	patience      int        // see Hurry; 0 for no limit
	retiring      []rank     // hosts that have used it up in the search under way
	maskedIndexes []*maskedIndex
	subIndexes    subIndexes
	refusals      map[obstacle]int
}

// shortage is the resource for which a host last refused a VM. It is likely to refuse the next for the same.
type shortage struct {
	resource int
	free     int64
	refusals int // since its load changed
}

// NewIndex orders distinct hosts by rising key, and equal ones as they are listed. A nil key keeps the
// list's order, which is quickest. A host's key is read now and at every Update of it. The index keeps the list.
func NewIndex(s *State, hosts []int32, key func(h int32) float64) *Index {
	x := &Index{
		state: s, hosts: hosts, key: key, keys: make([]float64, len(hosts)),
		position: slices.Repeat([]int32{None}, len(s.Problem.Hosts)),
	}
	if s.Problem.resources > lanes {
		x.shortages = slices.Repeat([]shortage{noShortage}, len(hosts))
	}
	for i, h := range hosts {
		x.position[h] = int32(i)
		x.rekey(h)
	}
	x.rooms = x.newFinder(x.vacancy)
	return x
}

// Hurry lets a search pass over the hosts that have had no room for a great many VMs, until their load changes. With more
// resources than the index can sort by, such hosts would else be tried for every VM. It returns x.
func (x *Index) Hurry() *Index {
	const tries, leastPatience = 1 << 26, 256
	x.patience = max(leastPatience, tries/max(1, len(x.hosts)))
	return x
}

func (x *Index) rekey(h int32) {
	if x.key != nil {
		x.keys[x.position[h]] = x.key(h)
	}
}

var noShortage = shortage{free: math.MaxInt64}

// vacancy describes the room that host h has for VMs that do not run on it now.
func (x *Index) vacancy(h int32) vacancy { return x.vacancyOf(h, x.state.Free(h)) }

func (x *Index) vacancyOf(h int32, free []int64) vacancy {
	p, v := x.state.Problem, vacancy{position: x.position[h]}
	if host := &p.Hosts[h]; host.State == instance.On {
		v.room, v.tightest = p.roomPacker.draw(free, p.models[host.Type].largest)
	}
	return v
}

// Update takes note that the load of host h has changed. It ignores hosts that are not in the index.
func (x *Index) Update(h int32) {
	if position := x.position[h]; position != None {
		x.rekey(h)
		vacancy := x.vacancy(h)
		x.rooms.set(vacancy, x.keys[position])
		x.subIndexes.set(vacancy, x.keys[position])
		if x.shortages != nil {
			x.shortages[position] = noShortage
		}
	}
	for _, d := range x.maskedIndexes {
		d.update(h)
	}
}

// Chooser returns the rule that picks the First host. Stopped may be nil.
func (x *Index) Chooser(stopped func() bool) Chooser {
	return Chooser{Pick: x.First, Changed: x.Update, Stopped: stopped}
}

// First returns the first host on which VM v Fits, or None.
func (x *Index) First(v int32) int32 {
	first := int32(None)
	x.walk(v, func(h int32) bool {
		first = h
		return false
	})
	return first
}

// Fitting returns all the hosts on which VM v Fits, in order. The state must not change meanwhile.
func (x *Index) Fitting(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) { x.walk(v, yield) }
}

// Holding returns the hosts, in order, that allow VM v as an arrival and have room for
// it, whatever other VMs its rules name.
func (x *Index) Holding(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) { x.search(v, false, yield) }
}

func (x *Index) walk(v int32, yield func(h int32) bool) {
	var buffer [shortList]int32
	listed, more := buffer[:0], true
	if candidates, narrowed := x.state.Candidates(v); narrowed && len(candidates) <= shortList {
		listed = x.sift(v, append(listed, candidates...))
	} else {
		// The search knows of room for arrivals only, but a VM may also fit where it already is.
		listed = x.sift(v, append(listed, x.state.host[v], x.state.Problem.VMs[v].Current))
		x.search(v, true, func(h int32) bool {
			for ; more && len(listed) > 0 && x.compare(listed[0], h) <= 0; listed = listed[1:] {
				more = listed[0] == h || yield(listed[0])
			}
			more = more && yield(h)
			return more
		})
	}
	for i := 0; more && i < len(listed); i++ {
		more = yield(listed[i])
	}
}

// sift keeps the hosts of the index on which VM v fits, in order.
func (x *Index) sift(v int32, hosts []int32) []int32 {
	kept := hosts[:0]
	for _, h := range hosts {
		if h != None && x.position[h] != None && x.state.Fits(v, h) {
			kept = append(kept, h)
		}
	}
	if len(kept) > 1 {
		slices.SortFunc(kept, x.compare)
		kept = slices.Compact(kept)
	}
	return kept
}

func (x *Index) compare(a, b int32) int {
	a, b = x.position[a], x.position[b]
	return compareRanks(rank{x.keys[a], a}, rank{x.keys[b], b})
}

// search visits the hosts that would take VM v as an arrival, in order, until visit returns false.
func (x *Index) search(v int32, ruled bool, visit func(h int32) bool) {
	demand := x.state.Problem.Demand(v)
	rooms := x.rooms
	maskedIndex, subIndex := x.shortcutFor(v, ruled)
	if maskedIndex != nil {
		rooms = maskedIndex.rooms
	} else if subIndex != nil {
		rooms = subIndex.rooms
	}
	refusals, refuser := 0, int32(None)
	rooms.find(x.state.Problem.Pack(demand), func(found int32) bool {
		position := found
		if subIndex != nil {
			position = subIndex.positions[found]
		}
		if x.shortages != nil && x.isShort(position, demand) {
			x.shortages[position].refusals++
			if x.shortages[position].refusals == x.patience {
				x.retiring = append(x.retiring, rank{x.keys[position], found})
			}
			return false
		}
		h := x.hosts[position]
		if (ruled && x.state.Fits(v, h)) || (!ruled && Within(demand, x.state.Free(h)) && x.state.Problem.Allows(v, h)) {
			return !visit(h)
		}
		if maskedIndex == nil || !maskedIndex.closes(v, h) {
			refusals, refuser = refusals+1, h
		}
		return false
	})
	for _, r := range x.retiring {
		rooms.set(vacancy{position: r.position}, r.key)
	}
	x.retiring = x.retiring[:0]
	if refusals > fanout && maskedIndex == nil {
		x.blame(v, ruled, refuser, refusals)
	}
}

// isShort reports whether a host lacks the room for a demand, mostly with a single comparison.
func (x *Index) isShort(position int32, demand []int64) bool {
	if last := x.shortages[position]; demand[last.resource] > last.free {
		return true
	}
	for r, free := range x.state.Free(x.hosts[position]) {
		if demand[r] > free {
			x.shortages[position].resource, x.shortages[position].free = r, free
			return true
		}
	}
	return false
}
