package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/lanes"
	"github.com/vmpack/vmpack/solve/placement"
)

// overloadRepair fits VMs into a fixed set of hosts. It puts them there at once, over the limits, and then
// moves and swaps VMs to lower the weighted overload. Where no move helps, the overloaded resources of
// that host gain weight, until the overload is cheaper elsewhere: so it wanders until it meets room.
type overloadRepair struct {
	*worker
	packer      *lanes.Packer
	bundles     bundles
	scales      []float32
	fixedCharge float32 // charged for any overload, beside its size, so that overloads gather in few places

	bins       []bin
	overloaded []int // indices into bins
	weights    []float32
	tabuUntil  []int32 // per item: the step until which it stays where it just went
	step       int32
	raises     int
	nothing    []int64
}

// bin is overload repair's view of a host.
type bin struct {
	host     int32
	strain   lanes.Vector
	items    []int32        // the movable ones, after None, which stands for a move without a swap
	packed   []lanes.Vector // their demands
	weights  []float32      // per resource
	lightest float32        // at most the least of the weights
	penalty  float32
}

func (q *overloadRepair) setUp() {
	r := q.search.relaxation
	q.packer, q.tabuUntil, q.nothing = lanes.NewPacker(r.Limits),
		make([]int32, len(q.problem.VMs)+len(q.problem.Rules)), make([]int64, len(r.Limits))
	q.bundles = newBundles(q.problem)
	meanVM := 0.0
	for k, demand := range r.Demand {
		q.scales = append(q.scales, float32(q.packer.Scale(k)))
		meanVM = max(meanVM, demand*q.packer.Scale(k)/float64(len(q.problem.VMs)))
	}
	q.fixedCharge = float32(math.Floor(min(40, fixedChargeShare*meanVM)))
}

// fit places the pool, which is on none of the hosts, on them. It gives up, and leaves the state
// overloaded for the caller to undo, when carryOn says so.
func (q *overloadRepair) fit(hosts, pool []int32, carryOn func() bool) bool {
	if q.packer == nil {
		q.setUp()
	}
	q.open(hosts)
	for _, v := range pool {
		if !q.insert(v) {
			return false
		}
	}
	for len(q.overloaded) > 0 {
		q.step++
		if !q.proceed(0) || !carryOn() {
			return false
		}
		a := q.overloaded[q.below(len(q.overloaded))]
		if swap := q.bestSwap(a); swap.gain > 0 {
			q.apply(a, swap)
		} else {
			q.raiseWeights(a)
		}
	}
	return true
}

func (q *overloadRepair) open(hosts []int32) {
	n := len(q.scales)
	q.weights = slices.Grow(q.weights[:0], n*len(hosts))[:n*len(hosts)]
	for i := range q.weights {
		q.weights[i] = 1
	}
	q.bins, q.overloaded = slices.Grow(q.bins[:0], len(hosts)), q.overloaded[:0]
	for _, h := range hosts {
		// What stranded VMs overload is not for this to mend.
		if placement.Within(q.nothing, q.state.Free(h)) {
			i := len(q.bins)
			q.bins = q.bins[:i+1]
			b := &q.bins[i]
			b.host, b.weights, b.penalty = h, q.weights[i*n:(i+1)*n], 0
			q.refresh(i)
		}
	}
}

// refresh brings a bin up to date with the state.
func (q *overloadRepair) refresh(i int) {
	b := &q.bins[i]
	b.items, b.packed = append(b.items[:0], placement.None), append(b.packed[:0], lanes.Vector{})
	vms := q.state.VMsOn(b.host)
	if len(vms) > binVMs {
		vms = vms[q.below(len(vms)-binVMs+1):][:binVMs]
	}
	for _, v := range vms {
		if q.movable(v) {
			b.items = q.appendItems(b.items, v, b.host)
		}
	}
	for _, item := range b.items[1:] {
		b.packed = append(b.packed, q.packer.Demand(q.demand(item)))
	}
	b.strain, b.lightest = q.packer.Strain(q.state.Free(b.host)), math.MaxFloat32
	for _, weight := range b.weights {
		b.lightest = min(b.lightest, weight)
	}
	was := b.penalty > 0
	b.penalty = q.penalty(b, q.nothing, q.nothing)
	if b.penalty > 0 && !was {
		q.overloaded = append(q.overloaded, i)
	} else if b.penalty == 0 && was {
		at := slices.Index(q.overloaded, i)
		q.overloaded = slices.Delete(q.overloaded, at, at+1)
	}
	q.work += (len(vms) + 4) * (4 + 2*len(q.scales))
}

// penalty returns the weighted overload of a bin if one demand came and another went.
func (q *overloadRepair) penalty(b *bin, comes, goes []int64) (penalty float32) {
	for k, free := range q.state.Free(b.host) {
		over := max(0, comes[k]-goes[k]-free)
		penalty += b.weights[k] * (float32(over)*q.scales[k] + q.fixedCharge*float32(min(over, 1)))
	}
	return penalty
}

// insert puts VM v where it adds the least overload.
func (q *overloadRepair) insert(v int32) bool {
	if len(q.bins) == 0 {
		return false
	}
	best, least := -1, float32(math.MaxFloat32)
	for n, i := 0, q.below(len(q.bins)); n < len(q.bins) && least > 0; n, i = n+1, (i+1)%len(q.bins) {
		b := &q.bins[i]
		if added := q.penalty(b, q.demand(v), q.nothing) - b.penalty; added < least && q.state.Admits(v, b.host) {
			best, least = i, added
		}
		q.work += 4 + 2*len(q.scales)
	}
	if best >= 0 {
		q.state.Move(v, q.bins[best].host)
		q.refresh(best)
	}
	return best >= 0
}

// raiseWeights raises the weights of what is overloaded on a bin, and lets all others fade.
func (q *overloadRepair) raiseWeights(a int) {
	for k, free := range q.state.Free(q.bins[a].host) {
		if free < 0 {
			q.bins[a].weights[k] += weightStep
		}
	}
	q.raises++
	if q.raises%fadeEvery == 0 {
		keep := float32(math.Pow(1-weightDecay/float64(len(q.bins)), fadeEvery))
		for i, weight := range q.weights {
			q.weights[i] = 1 + (weight-1)*keep
		}
		for i := range q.bins {
			q.bins[i].lightest = 1 + (q.bins[i].lightest-1)*keep
		}
		for _, i := range q.overloaded {
			q.bins[i].penalty = q.penalty(&q.bins[i], q.nothing, q.nothing)
		}
		q.work += len(q.weights) + len(q.bins)
	}
	q.refresh(a)
}
