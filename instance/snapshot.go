package instance

import (
	"math"
	"slices"
)

// VMState is one VM at one moment of a simulation.
type VMState struct {
	VM     int32
	Host   int32   // or None
	CPU    float64 // in the user's units; takes the place of its demand
	Pinned bool
}

// Snapshot returns the placement problem of one moment: all hosts, and the given VMs with the rules
// and the traffic among them. VM i of the result is vms[i]. It knows nothing of time, max_migrations or failover.
// The caller may change its Hosts, its HostTypes and its other fields until it is first used.
func (in *Instance) Snapshot(vms []VMState) *Instance {
	s := &Instance{
		Name: in.Name, CPU: in.CPU, Resources: slices.Clone(in.Resources), Hosts: slices.Clone(in.Hosts),
		Labels: in.Labels, Filters: in.Filters, Sites: in.Sites,
		Graph: in.Graph, Objective: in.Objective, MaxMigrations: Unlimited,
		VMs: make([]VM, len(vms)), Demands: make([]int64, 0, len(vms)*len(in.Resources)),
	}
	s.refineCPU(in.HostTypes)
	index := slices.Repeat([]int32{None}, len(in.VMs))
	for i, seen := range vms {
		index[seen.VM], s.VMs[i] = int32(i), in.VMs[seen.VM]
		s.VMs[i].Current, s.VMs[i].Pinned = seen.Host, seen.Pinned && seen.Host != None
		s.Demands = append(s.Demands, in.Demand(seen.VM)...)
		if s.CPU != None {
			// Rounding down keeps a host that is just full within its limit.
			s.Demand(int32(i))[s.CPU] = int64(min(seen.CPU/s.Resources[s.CPU].Unit*tolerance, maxDemand))
		}
	}
	for _, rule := range in.Rules {
		members := rule.VMs
		rule.VMs = nil
		for _, v := range members {
			if index[v] != None {
				rule.VMs = append(rule.VMs, index[v])
			}
		}
		if rule.VMs != nil {
			s.Rules = append(s.Rules, rule)
		}
	}
	if in.Traffic != nil {
		s.Traffic = []Flow{}
	}
	for _, flow := range in.Traffic {
		if a, b := index[flow.A], index[flow.B]; a != None && b != None {
			s.Traffic = append(s.Traffic, Flow{a, b, flow.Rate})
		}
	}
	return s
}

// refineCPU sets the host types to copies of the given ones, with a unit of cpu that can tell a VM's uses apart.
func (in *Instance) refineCPU(types []HostType) {
	const leastUnitsPerHost, mostUnitsPerHost = 1 << 24, 1 << 44
	in.HostTypes = slices.Clone(types)
	if in.CPU == None {
		return
	}
	smallest, largest := math.Inf(1), 0.0
	for _, t := range types {
		if full := t.Full[in.CPU]; full > 0 {
			smallest, largest = min(smallest, full), max(largest, full)
		}
	}
	cpu := &in.Resources[in.CPU]
	for factor := 1.0; smallest*factor < leastUnitsPerHost && largest*factor < mostUnitsPerHost; factor *= 2 {
		cpu.Unit /= 2
	}
	for i := range in.HostTypes {
		t := &in.HostTypes[i]
		t.Full, t.Limit, t.Largest = slices.Clone(t.Full), slices.Clone(t.Limit), slices.Clone(t.Largest)
		t.measure(in.CPU, scale{unit: cpu.Unit})
	}
}
