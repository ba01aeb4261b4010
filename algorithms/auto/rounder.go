package auto

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// rounder sends each VM to the group that is furthest short of its share of VMs like it, and there to
// a host that is short of what the VM brings. Sent largest first, the hosts fill evenly and to the brim.
type rounder struct {
	*worker
	allocation *bound.Allocation
	groupOf    []int32 // per host, or None
	headroom   []int64 // per host: the CPU between its level and its limit
	shares     []float64
	windows    []window    // per group
	owed       [][]float64 // per group and resource, in mean hosts
	scaled     []float64   // the VM's demand, in mean hosts
	weights    []float64   // what a unit of free room is worth to it
}

// window is the run of a group's hosts that are compared for a VM. It slides, which keeps them in the cache,
// and at times jumps by the golden ratio, which visits all parts of the group equally often and evenly in time.
type window struct {
	anchor float64 // as a share of the group
	slid   int
}

func (w *window) next(hosts int) int {
	w.slid++
	if w.slid == roundingSlide {
		_, w.anchor = math.Modf(w.anchor + math.Phi)
		w.slid = 0
	}
	return (int(w.anchor*float64(hosts)) + w.slid) % hosts
}

func newRounder(w *worker, allocation *bound.Allocation) *rounder {
	p, resources := w.problem, len(w.problem.Resources)
	d := &rounder{worker: w, allocation: allocation, shares: make([]float64, len(allocation.Groups)),
		scaled: make([]float64, resources), weights: make([]float64, resources)}
	d.windows = make([]window, len(allocation.Groups))
	d.headroom = make([]int64, len(w.problem.Hosts))
	d.groupOf = slices.Repeat([]int32{placement.None}, len(w.problem.Hosts))
	for g, group := range allocation.Groups {
		d.owed = append(d.owed, make([]float64, resources))
		for i, h := range group.Hosts {
			d.groupOf[h] = int32(g)
			if p.CPU != placement.None {
				d.headroom[h] = max(0, p.TypeOf(h).Limit[p.CPU]-group.Levels[i])
			}
		}
	}
	return d
}

func (d *rounder) pick(v int32) int32 {
	demand := d.problem.Demand(v)
	for k, amount := range demand {
		d.scaled[k] = float64(amount) * d.problem.PerMeanHost[k]
		d.weights[k] = d.scaled[k] * d.problem.PerMeanHost[k]
	}
	d.allocation.Shares(demand, d.shares)
	for g, share := range d.shares {
		for k, amount := range d.scaled {
			d.owed[g][k] += share * amount
		}
	}
	if h := d.nearPeers(v); h != placement.None {
		floats.Sub(d.owed[d.groupOf[h]], d.scaled)
		return h
	}
	for {
		group, most := -1, math.Inf(-1)
		for g, share := range d.shares {
			if owed := floats.Dot(d.owed[g], d.scaled); share > 0 && owed > most {
				group, most = g, owed
			}
		}
		if group < 0 {
			return placement.None
		}
		if h := d.pickHost(v, group); h != placement.None {
			floats.Sub(d.owed[group], d.scaled)
			return h
		}
		d.shares[group] = 0
	}
}

// takes reports whether a host of the allocation has room for VM v below its level.
func (d *rounder) takes(v, h int32) bool {
	p := d.problem
	return h != placement.None && d.groupOf[h] != placement.None &&
		(p.CPU == placement.None || p.Demand(v)[p.CPU] <= d.state.Free(h)[p.CPU]-d.headroom[h]) && d.state.Fits(v, h)
}

// nearPeers returns the host of the peer that VM v talks to most, or one close to it, if that takes v.
func (d *rounder) nearPeers(v int32) int32 {
	closest, most := int32(placement.None), 0.0
	for _, peer := range d.problem.Peers(v) {
		if h := d.state.Host(peer.VM); h != placement.None && peer.Rate > most {
			closest, most = h, peer.Rate
		}
	}
	for h, tries := closest, 0; closest != placement.None &&
		tries < roundingWindow; h, tries = d.annealer.near(closest), tries+1 {
		if d.takes(v, h) {
			return h
		}
	}
	return placement.None
}

// pickHost returns the host, in a window of a group, that has most room for what the VM brings.
// Rules seldom object, so it asks them only about the winner at first.
func (d *rounder) pickHost(v int32, group int) int32 {
	hosts := d.allocation.Groups[group].Hosts
	at := d.windows[group].next(len(hosts))
	h := d.roomiest(v, hosts, at, false)
	if h != placement.None && !d.state.Fits(v, h) {
		h = d.roomiest(v, hosts, at, true)
	}
	return h
}

func (d *rounder) roomiest(v int32, hosts []int32, at int, lawful bool) int32 {
	demand, best, most := d.problem.Demand(v), int32(placement.None), math.Inf(-1)
	for n := 0; n < min(len(hosts), 8*roundingWindow) && (n < roundingWindow || best == placement.None); n++ {
		at++
		if at == len(hosts) {
			at = 0
		}
		h, room, short := hosts[at], 0.0, int64(0)
		for k, free := range d.state.Free(h) {
			if k == d.problem.CPU {
				free -= d.headroom[h]
			}
			room, short = room+d.weights[k]*float64(free), short|(free-demand[k])
		}
		if short >= 0 && room > most && (!lawful || d.state.Fits(v, h)) {
			best, most = h, room
		}
	}
	return best
}
