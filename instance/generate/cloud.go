package generate

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

var cloud = Family{
	Name:       "cloud",
	Summary:    "racks of five server generations; optionally running, with rules and traffic",
	DefaultVMs: 1000,
	Params: []param.Spec{
		{Name: "sizes", Usage: "VMs of 15 standard sizes, or all different", Choices: []string{"flavors", "measured"}},
		{Name: "curves", Usage: "power curves of eleven points, or of two", Choices: []string{"measured", "linear"}},
		{Name: "load", Usage: "highest share of the fleet's capacity that the VMs ask for", Default: 0.6, Min: 0.1, Max: 1},
		{Name: "running", Usage: "share of VMs that have a current host", Max: 1},
		{Name: "pinned", Usage: "share of the running VMs outside rules that are pinned", Max: 1},
		{Name: "drain", Usage: "share of racks that are draining", Max: 0.5},
		{Name: "rules", Usage: "share of tenants whose replicas must stay apart", Max: 1},
		{Name: "traffic", Usage: "share of tenants whose VMs talk, over a fat tree", Max: 1},
	},
	spec: cloudSpec,
}

// vector holds an amount of each of cpuMemNet.
type vector [3]float64

func (v *vector) add(other vector, times float64) {
	for r := range v {
		v[r] += other[r] * times
	}
}

func (v vector) covers(other vector) bool {
	return v[0] >= other[0] && v[1] >= other[1] && v[2] >= other[2]
}

// cloudLayout is a fleet that is sized for its VMs.
type cloudLayout struct {
	recipe
	fleet
	members []int32 // the VMs, one tenant after another
}

func cloudSpec(r recipe) *instance.Spec {
	l := cloudLayout{recipe: r}
	var needed vector
	for vm := range l.demands() {
		needed.add(vectorOf(vm.Demand), 1/r.params.Float("load"))
	}
	l.fleet = newFleet(needed, r.params.Float("drain"))
	spec := &instance.Spec{Header: instance.Header{Curves: generationCurves(r.params.Choice("curves") == "linear")}}
	if r.params.Float("rules") > 0 || r.params.Float("traffic") > 0 {
		l.members = r.shuffledVMs()
	}
	if r.params.Float("rules") > 0 {
		spec.Rules = l.eachRule
	}
	if r.params.Float("traffic") > 0 {
		spec.Graph, spec.Traffic = l.fatTree(), l.eachFlow
		spec.Objective = map[instance.Term]float64{instance.Power: 1, instance.Traffic: 1}
	}
	spec.Hosts, spec.VMs = l.eachRack, l.demands()
	if r.params.Float("running") > 0 {
		spec.VMs = l.eachRunningVM
	}
	return spec
}

func vectorOf(demand instance.Amounts) vector {
	return vector{demand[0].Value, demand[1].Value, demand[2].Value}
}

// Small flavors are the most common. Each is listed as often as it is likely.
var (
	flavorCores  = []float64{1, 1, 1, 2, 2, 2, 2, 2, 4, 4, 4, 4, 8, 8, 16}
	flavorMemory = []float64{2, 4, 4, 8} // GiB per core
)

const netPerCore = 0.4 // Gb/s

func (l cloudLayout) demands() iter.Seq[instance.VMSpec] {
	measured := l.params.Choice("sizes") == "measured"
	return l.eachVM(cpuMemNet, func(rng *rand.Rand, _ int, demand []float64) {
		cores := flavorCores[rng.IntN(len(flavorCores))]
		for r, perCore := range (vector{1, flavorMemory[rng.IntN(len(flavorMemory))], netPerCore}) {
			used := 1.0
			if measured {
				used = 0.3 + 0.7*rng.Float64()
			}
			demand[r] = hundredths(cores * perCore * used)
		}
	})
}

// eachRunningVM scatters VMs over the fleet, as a scheduler that spreads load leaves them.
func (l cloudLayout) eachRunningVM(yield func(instance.VMSpec) bool) {
	rng := l.random(placement)
	running, pinned := l.params.Float("running"), l.params.Float("pinned")
	inRule := make([]bool, l.vms)
	for replicas := range l.replicaSets {
		for _, v := range replicas {
			inRule[v] = true
		}
	}
	free, v := l.capacities(), 0
	for vm := range l.demands() {
		if rng.Float64() < running {
			if h, ok := claim(rng, free, vectorOf(vm.Demand)); ok {
				vm.Host = l.hostID(h)
				vm.Pinned = rng.Float64() < pinned && !inRule[v] && !l.drains(h/l.rackSize)
			}
		}
		v++
		if !yield(vm) {
			return
		}
	}
}

// claim takes room for a demand on a random host. It gives up, and the VM stays new, on a fleet
// that is nearly full.
func claim(rng *rand.Rand, free []vector, demand vector) (host int, ok bool) {
	const attempts = 100
	for range attempts {
		if h := rng.IntN(len(free)); free[h].covers(demand) {
			free[h].add(demand, -1)
			return h, true
		}
	}
	return 0, false
}

// tenants yields the VMs of a random share of the tenants that have more than one.
func (l cloudLayout) tenants(rng *rand.Rand, share float64) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for first, end := range l.runs(2, 12) {
			if end-first > 1 && rng.Float64() < share && !yield(l.members[first:end]) {
				return
			}
		}
	}
}

func (l cloudLayout) replicaSets(yield func([]int32) bool) {
	const replicas = 3
	for vms := range l.tenants(l.random(rules), l.params.Float("rules")) {
		if !yield(vms[:min(len(vms), replicas)]) {
			return
		}
	}
}

func (l cloudLayout) eachRule(yield func(instance.RuleSpec) bool) {
	for replicas := range l.replicaSets {
		rule := instance.RuleSpec{Kind: instance.Apart, By: []string{"host", "rack"}[replicas[0]%2]}
		for _, v := range replicas {
			rule.VMs = append(rule.VMs, vmID(int(v)))
		}
		if !yield(rule) {
			return
		}
	}
}

// eachFlow joins the VMs of a tenant by a random tree, with log-normal rates.
func (l cloudLayout) eachFlow(yield func(instance.FlowSpec) bool) {
	rng := l.random(rates)
	for vms := range l.tenants(rng, l.params.Float("traffic")) {
		for i := 1; i < len(vms); i++ {
			a, b := vmID(int(vms[rng.IntN(i)])), vmID(int(vms[i]))
			if !yield(instance.FlowSpec{A: a, B: b, Rate: hundredths(math.Exp(rng.NormFloat64()))}) {
				return
			}
		}
	}
}
