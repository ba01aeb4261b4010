package simulate

import (
	"maps"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

// Relocation says how VMs with tasks are placed anew.
type Relocation struct {
	Algorithm solve.Algorithm
	CPU       func(v int32) float64 // what a VM counts for
	Open      func(h int32) bool    // whether a host may take VMs; one that has failed never does
	Fill      float64               // the share of its CPU up to which it does
}

// Reallocate is Relocate for all VMs and hosts.
func (c *Cluster) Reallocate(alg solve.Algorithm, cpu func(v int32) float64) {
	all := make([]int32, len(c.Instance.VMs))
	for v := range all {
		all[v] = int32(v)
	}
	c.Relocate(all, Relocation{Algorithm: alg, CPU: cpu, Open: func(int32) bool { return true }, Fill: 1})
}

// Relocate places those of the VMs that are free to move as if they had no host.
// It migrates those that get another one, with their tasks.
func (c *Cluster) Relocate(vms []int32, how Relocation) {
	e := c.executor
	if len(vms) == 0 || e.fault != nil {
		return
	}
	seen := e.vmStates(vms, how.CPU)
	s := e.in.Snapshot(seen)
	dropOvercommit(s)
	capCPU(s, how.Fill)
	for h := range int32(len(s.Hosts)) {
		if s.Hosts[h].State == instance.On && (e.hosts[h].speed == 0 || !how.Open(h)) {
			s.Hosts[h].State = instance.Cordon
		}
	}
	result, err := e.search(s, how.Algorithm)
	if err != nil {
		e.fault = err
		return
	}
	groups := map[int32][]migration{}
	for i, h := range result.Assignment {
		if v := seen[i].VM; h != none && h != e.at[v] && !seen[i].Pinned {
			groups[e.groupOf(v)] = append(groups[e.groupOf(v)], migration{vm: v, from: e.at[v], to: h})
		}
	}
	for _, group := range slices.Backward(slices.Sorted(maps.Keys(groups))) {
		if e.bookTogether(groups[group]) {
			for _, m := range groups[group] {
				e.migrate(m)
			}
		}
	}
}

// vmStates lists the VMs that have a host: those of lifted that are free to move without it, and the others pinned.
func (e *executor) vmStates(lifted []int32, cpu func(v int32) float64) (vms []instance.VMState) {
	free := make([]bool, len(e.at))
	for _, v := range lifted {
		free[v] = !e.in.VMs[v].Pinned && e.outbound[v] == 0
	}
	for v := range int32(len(e.at)) {
		if h := e.state.Host(v); h != none {
			if free[v] {
				h = none
			}
			vms = append(vms, instance.VMState{VM: v, Host: h, CPU: cpu(v), Pinned: !free[v]})
		}
	}
	return vms
}

// groupOf returns the first together rule of VM v, or else the complement of its number.
func (e *executor) groupOf(v int32) int32 {
	p := e.state.Problem
	for _, rule := range p.RulesOf(v) {
		if p.Rules[rule].Ties {
			return rule
		}
	}
	return ^v
}
