package aco

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// epsilon is the ε of the method's formulas, which keeps wastage and every divisor above zero.
const epsilon = 1e-4

// tour is a finished placement with its two objectives.
type tour struct {
	hosts          []int32 // per VM
	unplaced       int
	watts, wastage float64
	power          float64 // the sum of each host's draw as a share of its peak
	age            int     // iterations spent on the front
}

func measure(s *placement.State) *tour {
	p := s.Problem
	t := &tour{hosts: s.Assignment(nil), unplaced: s.Score().Unplaced}
	for _, h := range s.Active() {
		kind, load := p.Hosts[h].Type, s.Load(h)
		t.watts += p.Watts(kind, load)
		t.power += powerShare(p, kind, load)
		t.wastage += wastage(p.TypeOf(h), load)
	}
	if !p.CanPrice(instance.Power) {
		t.watts = t.power
	}
	return t
}

// badness is the one number by which a tour sets an amount of pheromone.
func (t *tour) badness() float64 { return max(t.power+t.wastage, epsilon) }

// powerShare returns a host's draw as a share of its peak. Without a curve it is 1, which counts hosts.
func powerShare(p *placement.Problem, hostType int32, load []int64) float64 {
	if curve := p.HostTypes[hostType].Curve; curve != nil && curve.Watts(1) > 0 {
		return p.Watts(hostType, load) / curve.Watts(1)
	}
	return 1
}

// wastage is Gao's measure, (|free CPU share − free memory share| + ε) ÷ the sum of the utilizations.
// With more resources, each free share counts by its excess over the smallest.
func wastage(t *instance.HostType, load []int64) float64 {
	var highest, sum, resources float64
	for r, full := range t.Full {
		if full > 0 {
			u := float64(load[r]) / full
			if u > highest {
				highest = u
			}
			sum, resources = sum+u, resources+1
		}
	}
	if sum == 0 {
		return 0
	}
	return (resources*highest - sum + epsilon) / sum
}

// covers reports whether t places more VMs than o, or as many and is no worse in either objective.
func (t *tour) covers(o *tour) bool {
	if t.unplaced != o.unplaced {
		return t.unplaced < o.unplaced
	}
	return t.watts <= o.watts && t.wastage <= o.wastage
}

// front holds the tours that no other covers.
type front []*tour

func (f *front) add(t *tour) {
	if !slices.ContainsFunc(*f, func(o *tour) bool { return o.covers(t) }) {
		*f = append(slices.DeleteFunc(*f, t.covers), t)
	}
}
