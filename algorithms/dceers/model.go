package dceers

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// model is the flow problem. Amounts are in mean hosts and costs in dearest hosts, to suit the simplex.
type model struct {
	resources   int
	commodities []commodity
	pools       []pool
}

// commodity is a class of VMs that flows as one divisible demand.
type commodity struct {
	vms    []int32
	demand []float64 // of all its VMs
	reach  []bool    // per pool: whether any of its VMs is small enough for it
}

// pool is a class of hosts, each counted as their mean.
type pool struct {
	hosts   []int32 // in the order in which they are switched on
	active  int     // how many are on in any case
	limit   []float64
	largest []int64   // the most that one VM may take on any of them
	idle    float64   // the cost of an empty host
	rate    []float64 // the cost of load, along the straight line from an empty host to a full one
}

// newModel describes the hosts that take VMs, and the VMs that are pinned to them or may go to one.
func newModel(blank *placement.State, commodities, pools int) *model {
	m := &model{resources: len(blank.Problem.Resources)}
	m.addPools(blank, pools)
	m.addCommodities(blank.Problem, commodities)
	return m
}

func (m *model) addPools(blank *placement.State, most int) {
	p, traits := blank.Problem, hostTraits(blank.Problem)
	var hosts []int32
	running := make([]int, len(p.Hosts))
	for h, host := range p.Hosts {
		if host.State == instance.On {
			hosts = append(hosts, int32(h))
		}
	}
	for _, vm := range p.VMs {
		if vm.Current != placement.None {
			running[vm.Current]++
		}
	}
	for _, class := range classify(hosts, most, m.resources+2,
		func(h int32, i int) float64 { return traits[p.Hosts[h].Type][i] }) {
		mean, largest := make([]float64, m.resources+2), make([]int64, m.resources)
		var active, asleep []int32
		for _, h := range class {
			floats.AddScaled(mean, 1/float64(len(class)), traits[p.Hosts[h].Type])
			for r, amount := range p.TypeOf(h).Largest {
				largest[r] = max(largest[r], amount)
			}
			if blank.IsActive(h) {
				active = append(active, h)
			} else {
				asleep = append(asleep, h)
			}
		}
		// Of like hosts, keeping on the busiest spares the most migrations.
		slices.SortStableFunc(asleep, func(a, b int32) int { return cmp.Compare(running[b], running[a]) })
		rate, idle, full := make([]float64, m.resources), mean[m.resources], mean[m.resources+1]
		if p.CPU != placement.None && mean[p.CPU] > 0 {
			rate[p.CPU] = (full - idle) / mean[p.CPU]
		}
		m.pools = append(m.pools, pool{
			hosts: append(active, asleep...), active: len(active),
			limit: mean[:m.resources], largest: largest, idle: idle, rate: rate,
		})
	}
}

// hostTraits returns, per host type, its limits and then its costs when empty and when full.
// If the objective puts no price on running a host, each costs 1.
func hostTraits(p *placement.Problem) [][]float64 {
	dearest, empty := 0.0, make([]int64, len(p.Resources))
	for i, t := range p.HostTypes {
		dearest = max(dearest, p.RunningCost(int32(i), t.Limit))
	}
	traits := make([][]float64, len(p.HostTypes))
	for i, t := range p.HostTypes {
		for r, limit := range t.Limit {
			traits[i] = append(traits[i], float64(limit)*p.PerMeanHost[r])
		}
		idle, full := 1.0, 1.0
		if dearest > 0 {
			idle, full = p.RunningCost(int32(i), empty)/dearest, p.RunningCost(int32(i), t.Limit)/dearest
		}
		traits[i] = append(traits[i], idle, full)
	}
	return traits
}

func (m *model) addCommodities(p *placement.Problem, most int) {
	var vms []int32
	for v := range int32(len(p.VMs)) {
		if slices.ContainsFunc(m.pools, func(to pool) bool { return placement.Within(p.Demand(v), to.largest) }) {
			vms = append(vms, v)
		}
	}
	amount := func(v int32, r int) float64 { return float64(p.Demand(v)[r]) * p.PerMeanHost[r] }
	for _, class := range classify(vms, most, m.resources, amount) {
		c := commodity{vms: class, demand: make([]float64, m.resources), reach: make([]bool, len(m.pools))}
		for _, v := range class {
			for r := range c.demand {
				c.demand[r] += amount(v, r)
			}
		}
		for i, to := range m.pools {
			c.reach[i] = slices.ContainsFunc(class, func(v int32) bool { return placement.Within(p.Demand(v), to.largest) })
		}
		m.commodities = append(m.commodities, c)
	}
}
