package result

import (
	"iter"

	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Change is what an assignment does to a running cluster. Its lists hold indices into Instance.Hosts, in order.
type Change struct {
	Before      check.Objective // of the current placement, which leaves out the VMs that are not running
	HostsBefore []check.HostUse
	Broken      check.Faults // the rules that the current placement breaks

	SwitchOff []int32 // active before, and not after
	SwitchOn  []int32 // active after, and not before
	Borrowed  []int32 // active neither before nor after, but VMs park on them
}

// KWhPerYear returns the energy of a steady draw over 365 days.
func KWhPerYear(watts float64) float64 { return watts * 24 * 365 / 1000 }

// Step is a move of a plan.
type Step struct {
	plan.Move
	Wave    int  // from 1
	Parking bool // the VM only makes way, and moves on later
}

// Steps yields the moves of the plan, wave by wave.
func (e *Evaluation) Steps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for i, wave := range e.Plan.Waves {
			for _, move := range wave {
				if !yield(Step{move, i + 1, move.To != check.RunsOn(e.Instance, e.Assignment, move.VM)}) {
					return
				}
			}
		}
	}
}

// ParkingMoves returns how many moves of the plan only make way.
func (e *Evaluation) ParkingMoves() (moves int) {
	for step := range e.Steps() {
		if step.Parking {
			moves++
		}
	}
	return moves
}

// Standby returns the hosts that are active only to take restarts after a failure.
func (e *Evaluation) Standby() (hosts []int32) {
	for _, use := range e.Hosts {
		if use.VMs == 0 && !e.Instance.Hosts[use.Host].AlwaysOn {
			hosts = append(hosts, use.Host)
		}
	}
	return hosts
}

func compareWithCurrent(p *placement.Problem, after *Evaluation) *Change {
	current := check.Current(p.Instance)
	c := &Change{HostsBefore: current.ActiveHosts(), Broken: current.Faults}
	c.Before = current.Objective(c.HostsBefore, p.Weights)

	roles := make([]struct{ before, after, parking bool }, len(p.Hosts))
	for _, use := range c.HostsBefore {
		roles[use.Host].before = true
	}
	for _, use := range after.Hosts {
		roles[use.Host].after = true
	}
	for step := range after.Steps() {
		if step.Parking {
			roles[step.To].parking = true
		}
	}
	for h, role := range roles {
		switch {
		case role.before && !role.after:
			c.SwitchOff = append(c.SwitchOff, int32(h))
		case !role.before && role.after:
			c.SwitchOn = append(c.SwitchOn, int32(h))
		case !role.before && role.parking:
			c.Borrowed = append(c.Borrowed, int32(h))
		}
	}
	return c
}
