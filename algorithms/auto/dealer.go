package auto

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// dealer sends each VM to the group that is furthest short of its share of VMs like it, and there to
// a host that is short of what the VM brings. Dealt largest first, the hosts fill evenly and to the brim.
type dealer struct {
	*worker
	plan    *bound.Plan
	groupOf []int32 // per host, or None
	levels  []int64 // per host
	shares  []float64
	owed    [][]float64 // per group and resource, in mean hosts
	scaled  []float64   // the VM's demand, in mean hosts
}

// dealWindow is the number of a group's hosts that are compared for a VM.
const dealWindow = 16

func newDealer(w *worker, plan *bound.Plan) *dealer {
	resources := len(w.Problem.Resources)
	d := &dealer{worker: w, plan: plan, shares: make([]float64, len(plan.Groups)), scaled: make([]float64, resources)}
	d.levels = make([]int64, len(w.Problem.Hosts))
	d.groupOf = slices.Repeat([]int32{placement.None}, len(w.Problem.Hosts))
	for g, group := range plan.Groups {
		d.owed = append(d.owed, make([]float64, resources))
		for i, h := range group.Hosts {
			d.groupOf[h], d.levels[h] = int32(g), group.Levels[i]
		}
	}
	return d
}

func (d *dealer) pick(v int32) int32 {
	demand := d.Problem.Demand(v)
	for k, amount := range demand {
		d.scaled[k] = float64(amount) * d.Problem.PerMeanHost[k]
	}
	d.plan.Shares(demand, d.shares)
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
		if h := d.pickHost(v, &d.plan.Groups[group]); h != placement.None {
			floats.Sub(d.owed[group], d.scaled)
			return h
		}
		d.shares[group] = 0
	}
}

// takes reports whether a host of the plan has room for VM v below its level.
func (d *dealer) takes(v, h int32) bool {
	p := d.Problem
	return h != placement.None && d.groupOf[h] != placement.None && d.state.Fits(v, h) &&
		(p.CPU == placement.None || d.state.Load(h)[p.CPU]+p.Demand(v)[p.CPU] <= d.levels[h])
}

// nearPeers returns the host of the peer that VM v talks to most, or one close to it, if that takes v.
func (d *dealer) nearPeers(v int32) int32 {
	closest, most := int32(placement.None), 0.0
	for _, peer := range d.Problem.Peers(v) {
		if h := d.state.Host(peer.VM); h != placement.None && peer.Rate > most {
			closest, most = h, peer.Rate
		}
	}
	for h, tries := closest, 0; closest != placement.None && tries < dealWindow; h, tries = d.annealer.near(closest), tries+1 {
		if d.takes(v, h) {
			return h
		}
	}
	return placement.None
}

// pickHost returns the host, in a window of the group, that has most room for what the VM brings.
func (d *dealer) pickHost(v int32, group *bound.Group) int32 {
	p, s := d.Problem, d.state
	best, most := int32(placement.None), math.Inf(-1)
	at := d.below(len(group.Hosts))
	for n := 0; n < min(len(group.Hosts), 8*dealWindow) && (n < dealWindow || best == placement.None); n++ {
		if at++; at == len(group.Hosts) {
			at = 0
		}
		h, room := group.Hosts[at], 0.0
		for k, free := range s.Free(h) {
			if k == p.CPU {
				free = d.levels[h] - s.Load(h)[k]
			}
			room += d.scaled[k] * float64(free) * p.PerMeanHost[k]
		}
		if room > most && d.takes(v, h) {
			best, most = h, room
		}
	}
	return best
}
