package simulate

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

// snapshot returns the placement problem of the given VMs, which include all that run.
// Those that are migrating are pinned.
func (f *fleet) snapshot(vms []instance.VMState) *instance.Instance {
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
	return s
}

// dropOvercommit makes a snapshot one of real CPU use.
func dropOvercommit(s *instance.Instance) {
	for _, t := range s.HostTypes {
		t.Full[s.CPU], t.Limit[s.CPU] = t.Full[s.CPU]/max(1, t.Ratios[s.CPU]),
			int64(float64(t.Limit[s.CPU])/max(1, t.Ratios[s.CPU]))
		t.Largest[s.CPU] = min(t.Largest[s.CPU], t.Limit[s.CPU])
	}
}

// capCPU lets the hosts of a snapshot be filled to a share of their CPU at most.
func capCPU(s *instance.Instance, share float64) {
	if share >= 1 {
		return
	}
	for _, t := range s.HostTypes {
		t.Limit[s.CPU] = min(t.Limit[s.CPU], int64(share*t.Full[s.CPU]))
		t.Largest[s.CPU] = min(t.Largest[s.CPU], t.Limit[s.CPU])
	}
}

// anchorGroups pins one running VM of each together rule, since a group that moved would be split on its way.
func anchorGroups(s *instance.Instance, pick func(n int) int) {
	var running []int32
	for _, rule := range s.Rules {
		running = running[:0]
		for _, v := range rule.VMs {
			if rule.Ties && s.VMs[v].Current != none {
				running = append(running, v)
			}
		}
		if len(running) > 1 {
			s.VMs[running[pick(len(running))]].Pinned = true
		}
	}
}

// search is solve.Run with limits that make it repeat on any machine.
func (f *fleet) search(s *instance.Instance, alg solve.Algorithm) (*solve.Result, error) {
	return solve.Run(f.ctx, s, alg, solve.Options{Iterations: f.opts.Iterations, Workers: 1, Seed: f.opts.Seed})
}

// closeHosts cordons the busy hosts, and leaves a search as many sleeping ones of each
// type as are active in all, which is more than it can use.
func (f *fleet) closeHosts(s *instance.Instance, busy []bool) {
	const leastSpares = 16
	spares := make([]int, len(s.HostTypes))
	for h := range int32(len(s.Hosts)) {
		switch host := &s.Hosts[h]; {
		case host.State != instance.On:
		case busy[h]:
			host.State = instance.Cordon
		case !f.state.IsActive(h):
			spares[host.Type]++
			if spares[host.Type] > max(leastSpares, len(f.state.Active())) {
				host.State = instance.Drain
			}
		}
	}
}
