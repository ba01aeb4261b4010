// Package workload makes instances for simulations: from the PlanetLab traces, and from tables of traces or tasks.
package workload

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vmpack/vmpack/instance"
)

// StandardHosts is the size of the fleet in CloudSim's PlanetLab examples.
const StandardHosts = 800

// Fleet says how to depart from the hosts and VMs of CloudSim's PlanetLab examples.
type Fleet struct {
	Hosts   int  // 0 stands for StandardHosts
	CPUOnly bool // leave out memory and bandwidth
}

// The figures are those of CloudSim 4.0, whose power curves come from SPECpower_ssj2008.
var (
	standardCurves = []instance.Curve{
		{Name: "ML110-G4", Points: []float64{86, 89.4, 92.6, 96, 99.5, 102, 106, 108, 112, 114, 117}},
		{Name: "ML110-G5", Points: []float64{93.7, 97, 101, 105, 110, 116, 121, 125, 129, 133, 135}},
	}
	standardHosts = []size{{2 * 1860, 4096, 1000}, {2 * 2660, 4096, 1000}}
	standardVMs   = []size{{2500, 870, 100}, {2000, 1740, 100}, {1000, 1740, 100}, {500, 613, 100}}
)

const (
	standardCores = 2
	// migrationRate is half of a host's bandwidth, in MB per second.
	migrationRate = 62.5
)

type size struct{ mips, megabytes, megabits float64 }

func (f Fleet) amounts(s size) instance.Amounts {
	all := instance.Amounts{{Resource: "cpu", Value: s.mips},
		{Resource: "mem", Value: s.megabytes}, {Resource: "net", Value: s.megabits}}
	if f.CPUOnly {
		return all[:1]
	}
	return all
}

// Spec returns the fleet with so many VMs, a quarter of each size, the largest first. All that it is to
// have of VM v besides its size comes from describe, which is called in order each time the VMs are listed.
func (f Fleet) Spec(timeline instance.TimelineSpec, vms int, describe func(v int) instance.VMSpec) *instance.Spec {
	return &instance.Spec{
		Header: instance.Header{Curves: slices.Clone(standardCurves), Timeline: &timeline},
		Hosts: func(yield func(instance.HostSpec) bool) {
			for h := range cmp.Or(f.Hosts, StandardHosts) {
				kind := h % len(standardHosts)
				host := instance.HostSpec{
					ID: "host-" + strconv.Itoa(h+1), Capacity: f.amounts(standardHosts[kind]),
					Power: standardCurves[kind].Name, Cores: standardCores,
				}
				if !yield(host) {
					return
				}
			}
		},
		VMs: func(yield func(instance.VMSpec) bool) {
			perSize := (vms + len(standardVMs) - 1) / len(standardVMs)
			for v := range vms {
				vm, size := describe(v), standardVMs[v/perSize]
				vm.Demand, vm.MigrationSeconds = f.amounts(size), size.megabytes/migrationRate
				if !yield(vm) {
					return
				}
			}
		},
	}
}
