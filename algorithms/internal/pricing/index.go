// Package pricing serves the rules that give each VM the host with the least price. It finds that
// host without pricing all: by branch and bound in k-d trees of the hosts, whose boxes tell the most room
// below a node and, through the rule, the least price.
package pricing

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

// Rule prices hosts. A price may depend on a host only through its type, its site and its load, unless Unalike is set.
type Rule struct {
	// Price is that of VM v on host h, which would then have the given load.
	Price func(v, h int32, load []int64) float64
	// Grain is the difference below which prices are equal but for rounding.
	Grain float64
	// Tie, if set, decides among equal prices: the least wins. After it, active hosts
	// come first, and then the first listed.
	Tie func(h int32) float64

	// Scales has an element for each trait of a host: how much a unit of it matters, against a whole host's capacity.
	Scales []float64
	// Describe writes the traits of host h.
	Describe func(h int32, traits []float64)
	// Floor returns a price that VM v does not undercut on any host in a box.
	Floor func(v int32, box *Box) float64

	// Unalike is true if sleeping hosts of one type and site may differ in price.
	Unalike bool
}

// Box is some hosts with one power curve and the same resources.
type Box struct {
	Low, High []float64 // their least and their highest value of each trait
	Type      int32     // of a host with that curve and those resources
	Active    bool      // whether all of them are, or none
}

// Grade rounds a price to a whole number of grains.
func (r *Rule) Grade(price float64) float64 {
	const offset = math.Pi - 3 // keeps round prices away from the edge of a step
	return math.Floor(price/r.Grain + offset)
}

// Index follows some hosts of one State, and must hear through Update of every one whose load changes.
type Index struct {
	state *placement.State
	rule  Rule
	space
	members       map[int32]*member // per host
	recent        []entry           // active hosts that are in no tree, since they are likely to change again soon
	awake, asleep []*tree           // per family
	domains       map[*int32]domain
	nested        int // the hosts in their indexes

	// The search under way.
	vm     int32
	sketch placement.PackedRoom
	need   []float64 // see appendNeed
	best   offer
	box    Box
	load   []int64
	roots  []offer // the bound of each tree
}

// offer is a host with its price, or a bound on those of a box.
type offer struct {
	price, tie, rank float64
	host             int32
}

var noOffer = offer{price: math.Inf(1), host: placement.None}

func (a offer) beats(b offer) bool {
	return a.price < b.price || a.price == b.price && (a.tie < b.tie || a.tie == b.tie && a.rank < b.rank)
}

// Chooser returns the rule of a one-pass algorithm that picks with the given search. Stopped may be nil.
func (x *Index) Chooser(pick func(v int32) int32, stopped func() bool) placement.Chooser {
	return placement.Chooser{Pick: pick, Changed: x.Update, Stopped: stopped}
}

// Cheapest returns the host with the least price among those on which VM v fits, or None.
func (x *Index) Cheapest(v int32) int32 { return x.find(v, true, true) }

// Active is Cheapest among the active hosts.
func (x *Index) Active(v int32) int32 { return x.find(v, true, false) }

// ActiveFirst is Cheapest among the active hosts and, only if none fits, among the others.
func (x *Index) ActiveFirst(v int32) int32 {
	if h := x.Active(v); h != placement.None {
		return h
	}
	return x.find(v, false, true)
}

func (x *Index) find(v int32, awake, asleep bool) int32 {
	const shortList = 64
	p := x.state.Problem
	x.vm, x.best, x.sketch, x.need = v, noOffer, p.Pack(p.Demand(v)), x.appendNeed(x.need[:0], p, v)
	considerAll := func(hosts ...int32) {
		for _, h := range hosts {
			if active := h != placement.None && x.state.IsActive(h); x.members[h] != nil &&
				(active && awake || !active && asleep) && x.state.Fits(v, h) {
				x.best = x.better(x.offerOf(h))
			}
		}
	}
	hosts, narrowed := x.state.Candidates(v)
	if narrowed && len(hosts) > shortList && len(hosts) <= len(x.members)/2 {
		if nested := x.indexOf(hosts); nested != nil {
			return nested.find(v, awake, asleep)
		}
	}
	if narrowed && len(hosts) <= max(shortList, len(x.members)/16) {
		considerAll(hosts...)
		return x.best.host
	}
	// The trees know of room for arrivals only, but a VM may also fit where it already is.
	if current := p.VMs[v].Current; current != placement.None {
		considerAll(current)
	}
	if awake {
		x.scan(x.recent)
		x.box.Active = true
		x.searchTrees(x.awake)
	}
	if asleep {
		x.box.Active = false
		x.searchTrees(x.asleep)
	}
	return x.best.host
}

func (x *Index) better(o offer) offer {
	if o.beats(x.best) {
		return o
	}
	return x.best
}

// searchTrees begins with the most promising one.
func (x *Index) searchTrees(trees []*tree) {
	bounds, first := x.roots[:0], 0
	for i, t := range trees {
		x.box.Type = t.hostType
		bounds = append(bounds, x.bound(t.root))
		if bounds[i].beats(bounds[first]) {
			first = i
		}
	}
	x.roots = bounds
	for i := range trees {
		i = (first + i) % len(trees)
		x.box.Type = trees[i].hostType
		x.search(trees[i].root, bounds[i])
	}
}

func (x *Index) search(n *node, bound offer) {
	switch {
	case !bound.beats(x.best):
	case n.isLeaf():
		x.scan(n.members)
	default:
		first, second := n.halves[0], n.halves[1]
		low, high := x.bound(first), x.bound(second)
		if high.beats(low) {
			first, second, low, high = second, first, high, low
		}
		x.search(first, low)
		x.search(second, high)
	}
}

func (x *Index) scan(members []entry) {
	demand, need := x.state.Problem.Demand(x.vm), x.sketch
	for _, e := range members {
		if e.room.Covers(need) && placement.Within(demand, x.state.Free(e.host)) {
			x.consider(e.member)
		}
	}
}

func (x *Index) bound(n *node) offer {
	for i, amount := range x.need {
		if n.high[ruleAxis+i] < amount { // as it is for an empty node
			return noOffer
		}
	}
	bound := offer{price: math.Inf(-1), tie: n.low[tieAxis], rank: n.low[rankAxis]}
	x.box.Low, x.box.High = x.traitsOf(n.low), x.traitsOf(n.high)
	if len(x.box.Low) > 0 {
		bound.price = x.rule.Grade(x.rule.Floor(x.vm, &x.box))
	}
	return bound
}

// consider prices a host. One that sleeps stands for all of its kind, and another of them may have to take its place.
func (x *Index) consider(member *member) {
	o := x.offerOf(member.host)
	if !o.beats(x.best) {
		return
	}
	if x.state.Fits(x.vm, member.host) {
		x.best = o
	} else if !x.state.IsActive(member.host) {
		if h := member.kind.firstFitting(x.state, x.vm); h != placement.None {
			x.best = x.better(x.offerOf(h))
		}
	}
}

func (x *Index) offerOf(h int32) offer {
	s, demand := x.state, x.state.Problem.Demand(x.vm)
	copy(x.load, s.Load(h))
	if !s.Stranded(x.vm) || s.Problem.VMs[x.vm].Current != h {
		for r, amount := range demand {
			x.load[r] += amount
		}
	}
	return offer{x.rule.Grade(x.rule.Price(x.vm, h, x.load)), x.tieOf(h), x.rankOf(h), h}
}
