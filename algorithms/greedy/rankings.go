package greedy

import (
	"encoding/binary"
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

const (
	mostRankings = 24
	// Building a ranking, per host, and keeping it up, per VM, each cost about as much as pricing so many hosts.
	buildCost, upkeepCost = 8, 16
)

// rankings spares a rule the pricing of every host for VMs that it prices alike. Once the scans
// for one kind of VM have cost as much as an index of all hosts by price, it builds that index.
type rankings struct {
	state *placement.State
	// rank orders hosts as scan does, for a VM that is not running.
	rank func(v, h int32) float64
	scan func(v int32) int32
	// only, unless None, is the one resource on which a price depends. The VMs then come sorted by it.
	only int

	priced  *int // hosts, by all scans
	kinds   map[string]*kindOfVM
	indexes []*placement.Index
	key     []byte
}

type kindOfVM struct {
	scans, priced int
	index         *placement.Index
}

// ranked is chooser for a rule whose choice depends only on a VM's demand.
func (u *survey) ranked(only int, rank func(v, h int32) float64, scan func(v int32) int32) placement.Chooser {
	r := &rankings{state: u.state, rank: rank, scan: scan, only: only, priced: &u.priced, kinds: map[string]*kindOfVM{}}
	chooser := u.chooser(r.pick)
	changed := chooser.Changed
	chooser.Changed = func(h int32) {
		changed(h)
		for _, index := range r.indexes {
			index.Update(h)
		}
	}
	return chooser
}

func (r *rankings) pick(v int32) int32 {
	p, kind := r.state.Problem, r.kindOf(v)
	if kind == nil {
		return r.scan(v)
	}
	if kind.index == nil && len(r.indexes) < mostRankings && kind.priced > max(buildCost*len(p.Hosts), upkeepCost*(len(r.indexes)+1)*kind.scans) {
		kind.index = placement.NewIndex(r.state, p.AllHosts(), func(h int32) float64 { return r.rank(v, h) })
		r.indexes = append(r.indexes, kind.index)
	}
	if kind.index != nil {
		return kind.index.First(v)
	}
	before := *r.priced
	h := r.scan(v)
	kind.scans, kind.priced = kind.scans+1, kind.priced+*r.priced-before
	return h
}

// kindOf returns nil for a running VM, and where VMs differ too much for kinds to pay.
func (r *rankings) kindOf(v int32) *kindOfVM {
	const mostKinds = 1024
	p := r.state.Problem
	if p.VMs[v].Current != placement.None {
		return nil
	}
	r.key = r.key[:0]
	for k, amount := range p.Demand(v) {
		if r.only == placement.None || k == r.only {
			r.key = binary.AppendVarint(r.key, amount)
		}
	}
	kind := r.kinds[string(r.key)]
	if kind == nil && r.only != placement.None {
		clear(r.kinds)
		r.indexes = nil
	}
	if kind == nil && len(r.kinds) < mostKinds {
		kind = &kindOfVM{}
		r.kinds[string(r.key)] = kind
	}
	return kind
}

// grade rounds a price to so many steps per unit, so that prices which differ only by rounding are equal,
// and then orders them by a tie-break from 0 to below 1.
func grade(price, steps, tieBreak float64) float64 {
	const offset = math.Pi - 3 // keeps round prices away from the edge of a step
	return math.Floor(price*steps+offset) + tieBreak
}
