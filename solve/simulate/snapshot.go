package simulate

import (
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

// snapshot returns the placement problem of the given VMs, which include all that run.
// What is under way stays as it is, and VMs that must be together stay where the group is.
func (f *fleet) snapshot(vms []instance.Sighting) *instance.Instance {
	s := f.in.Snapshot(vms)
	if f.opts.Model.OneCore {
		for i, m := range f.machines {
			largest := &s.HostTypes[i].Largest[s.CPU]
			*largest = int64(min(float64(*largest), m.Core/s.Resources[s.CPU].Unit*(1+1e-9)))
		}
	}
	for v := range int32(len(s.VMs)) {
		vm := &s.VMs[v]
		if vm.Current == none {
			continue
		}
		demand := s.Demand(v)
		cpu := min(demand[s.CPU], s.TypeOf(vm.Current).Largest[s.CPU])
		if f.opts.Model.CPUOnly {
			clear(demand)
		}
		demand[s.CPU] = cpu
		vm.Pinned = vm.Pinned || f.in.VMs[vms[v].VM].Pinned || f.outbound[vms[v].VM] > 0
	}
	for h := range s.Hosts {
		if host := &s.Hosts[h]; host.State == instance.On && f.busy(int32(h)) {
			host.State = instance.Cordon
		}
	}
	anchorGroups(s, f.random.IntN)
	return s
}

// busy reports whether a migration to or from host h is booked or under way.
func (f *fleet) busy(h int32) bool {
	if len(f.incoming[h]) > 0 {
		return true
	}
	for _, v := range f.running[h] {
		if f.outbound[v] > 0 {
			return true
		}
	}
	return false
}

// anchorGroups pins one running VM of each together rule, since a group that moved would be split on its way.
func anchorGroups(s *instance.Instance, pick func(n int) int) {
	var running []int32
	for _, rule := range s.Rules {
		running = running[:0]
		for _, v := range rule.VMs {
			if rule.Kind == instance.Together && s.VMs[v].Current != none {
				running = append(running, v)
			}
		}
		if len(running) > 1 {
			s.VMs[running[pick(len(running))]].Pinned = true
		}
	}
}

// search is solve.Run with limits that make it repeat on any machine.
func (f *fleet) search(s *instance.Instance, alg solve.Algorithm, weights map[instance.Term]float64) (*solve.Result, error) {
	return solve.Run(f.ctx, s, alg, solve.Options{Iterations: f.opts.Iterations, Workers: 1, Seed: f.opts.Seed, Weights: weights})
}

// place finds hosts for VMs that have none, or that break a rule where they run. The others stay, and
// take the CPU that load gives. It returns the migrations that it has booked, and the VMs to try again.
func (f *fleet) place(waiting []int32, load []float64, step int) (booked []flight, left []int32, err error) {
	vms := make([]instance.Sighting, 0, len(waiting))
	for _, v := range waiting {
		vms = append(vms, instance.Sighting{VM: v, Host: f.at[v], CPU: load[v]})
	}
	vms = f.appendBystanders(vms, load)
	result, err := f.search(f.snapshot(vms), f.behavior.Placer, nil)
	if err != nil {
		return nil, nil, fmt.Errorf("placing the VMs of step %d: %w", step, err)
	}
	hopeless := map[int32]bool{}
	for _, u := range result.Unplaced {
		if v := vms[u.VM].VM; int(u.VM) < len(waiting) {
			hopeless[v] = u.CannotFit && f.at[v] == none && step == 0 // later, a host may only be closed for a migration
			f.report(v, step, u.Reason)
		}
	}
	for i, v := range waiting {
		switch h := result.Assignment[i]; {
		case h != none && h == f.at[v] && f.state.Fits(v, h):
			f.state.Move(v, h)
		case h != none && f.at[v] != none && f.admits(v, h):
			m, _ := f.book(v, h)
			booked = append(booked, m)
		case h != none && f.at[v] == none && f.admits(v, h):
			f.state.Move(v, h)
			f.seat(v, h)
		case !hopeless[v]:
			if left = append(left, v); f.at[v] == none {
				f.report(v, step, "a migration that was under way held its place")
			}
		}
	}
	return booked, left, nil
}

// appendBystanders adds the VMs that are placed, pinned, and shrunk where together they would overfill their host.
func (f *fleet) appendBystanders(vms []instance.Sighting, load []float64) []instance.Sighting {
	for _, h := range f.state.Active() {
		sum, shrink := 0.0, 1.0
		for _, v := range f.state.VMsOn(h) {
			sum += load[v]
		}
		if limit := f.machine(h).Limit; sum > limit {
			shrink = limit / sum
		}
		for _, v := range f.state.VMsOn(h) {
			if !f.state.Stranded(v) {
				vms = append(vms, instance.Sighting{VM: v, Host: h, CPU: load[v] * shrink, Pinned: true})
			}
		}
	}
	return vms
}

func (f *fleet) report(v int32, step int, reason string) {
	if !f.reported[v] {
		f.reported[v], f.unplaced = true, append(f.unplaced, Unplaced{f.in.VMs[v].ID, step, reason})
	}
}

// hideSpareHosts leaves a search as many sleeping hosts of each type as are active in all, which is more than it can use.
func (f *fleet) hideSpareHosts(s *instance.Instance) {
	const leastSpares = 16
	spares := make([]int, len(s.HostTypes))
	for _, h := range slices.Sorted(slices.Values(f.state.Asleep())) {
		if host := &s.Hosts[h]; host.State == instance.On {
			if spares[host.Type]++; spares[host.Type] > max(leastSpares, len(f.state.Active())) {
				host.State = instance.Drain
			}
		}
	}
}
