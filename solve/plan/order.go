package plan

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// These bound the search for an order: its VMs, and its tests of whether one can move.
const mostOrdered, mostOrderLooks = 128, 8000

// orderer searches depth first for an order in which each VM moves once. Moving whatever can move
// misses such an order where an early move takes the room that another VM needs first.
type orderer struct {
	*cluster
	movers []int32
	order  []int32
	moved  movedSet
	dead   map[movedSet]bool
	looks  int // left
}

type movedSet [mostOrdered / 64]uint64

// withoutParking returns waves in which no VM is parked, or nil if it finds none.
func withoutParking(target *placement.State, perHost int) (waves [][]Move) {
	if target.Migrated() > mostOrdered {
		return nil
	}
	o := orderer{cluster: newCluster(target, perHost), dead: map[movedSet]bool{}, looks: mostOrderLooks}
	o.movers = slices.Concat(o.waiting...)
	if !o.extend() {
		return nil
	}
	c := newCluster(target, perHost)
	for _, v := range o.order {
		to := target.Host(v)
		if !c.takes(v, to) || c.isBusy(to) || c.isBusy(c.at[v]) {
			waves = append(waves, c.finish())
		}
		c.begin(v, to)
	}
	return append(waves, c.finish())
}

func (o *orderer) extend() bool {
	if len(o.order) == len(o.movers) {
		return true
	}
	if o.dead[o.moved] || o.looks <= 0 {
		return false
	}
	o.dead[o.moved] = true
	for _, i := range o.choices() {
		v := o.movers[i]
		o.shift(i, o.target.Host(v))
		o.order = append(o.order, v)
		if o.extend() {
			return true
		}
		o.order = o.order[:len(o.order)-1]
		o.shift(i, o.problem.VMs[v].Current)
	}
	return false
}

// choices returns the movers that can move now; only one if that takes nothing from another.
func (o *orderer) choices() (ready []int) {
	for i, v := range o.movers {
		to := o.target.Host(v)
		o.looks--
		switch {
		case o.at[v] == to || !o.takes(v, to):
		case o.isHarmless(v, to):
			return []int{i}
		default:
			ready = append(ready, i)
		}
	}
	return ready
}

// isHarmless reports whether VM v has no rule, and its target has room for all that are still to come.
func (o *orderer) isHarmless(v, to int32) bool {
	for r := range o.problem.Resources {
		room := o.ledger.Room(to, r)
		for _, u := range o.waiting[to] {
			if o.at[u] != to {
				room -= o.problem.Demand(u)[r]
			}
		}
		if room < 0 {
			return false
		}
	}
	return len(o.problem.RulesOf(v)) == 0
}

func (o *orderer) shift(i int, to int32) {
	v := o.movers[i]
	o.ledger.Add(v, to, o.at[v], 1)
	o.ledger.Add(v, o.at[v], to, -1)
	o.at[v] = to
	o.moved[i/64] ^= 1 << (i % 64)
}
