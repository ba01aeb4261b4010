// Package testkit gives tests random instances, and their optima by brute force.
package testkit

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/formats"
	"github.com/vmpack/vmpack/solve/placement"
)

// Features is a set of the things that a random instance may have.
type Features uint

// The features. Each instance draws about two thirds of those that it may have.
const (
	Rules      Features = 1 << iota // of every kind, by any label, overlapping
	Filters                         // requires and avoids
	Running                         // current hosts, which may break limits and rules
	Pins                            // needs Running
	HostStates                      // cordon and drain
	AlwaysOn
	Overcommit // also ratios below 1
	Lacking    // hosts without some resource
	Overfull   // more demand than room, and VMs larger than any host
	Curves     // of all three kinds
	Costs
	Sites   // with addresses on VMs
	Traffic // mostly with a graph
	Weights // on any terms that can be priced, instead of the default objective

	// Everything is all features.
	Everything Features = 1<<iota - 1
	// Constraints are the features that can keep a VM off a host that has room.
	Constraints = Rules | Filters | Pins | HostStates
	// NotPlainCosts are the features to leave out for a total that only power, hosts or cost make up.
	NotPlainCosts = Running | Sites | Traffic | Weights
)

// Shape says what random instances look like. Without Everything, they are plain vector packing.
type Shape struct {
	VMs, Hosts int
	Resources  int      // 0 for a random number from 1 to 4
	Without    Features // never drawn
	Always     Features // always drawn
}

// Instance returns the random instance that the seed and the shape determine.
func Instance(tb testing.TB, seed int, shape Shape) *instance.Instance {
	tb.Helper()
	in, err := Spec(seed, shape).Build()
	if err != nil {
		tb.Fatalf("random instance %d of shape %+v: %v", seed, shape, err)
	}
	return in
}

// Problem is Instance, priced by its own objective.
func Problem(tb testing.TB, seed int, shape Shape) *placement.Problem {
	tb.Helper()
	return Priced(tb, Instance(tb, seed, shape))
}

// Priced returns the problem of an instance under its own objective.
func Priced(tb testing.TB, in *instance.Instance) *placement.Problem {
	tb.Helper()
	p, err := placement.NewProblem(in, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// Parse reads an instance from JSON.
func Parse(tb testing.TB, text string) *instance.Instance {
	tb.Helper()
	in, err := formats.Read(strings.NewReader(text), "test.json")
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

// Spec describes the instance that Instance builds. Write it out to reproduce a failure with the command.
func Spec(seed int, shape Shape) *instance.Spec {
	d := &draft{Rand: rand.New(rand.NewPCG(uint64(seed), 0x7e57)), shape: shape}
	for feature := Features(1); feature < Everything; feature <<= 1 {
		if d.chance(0.67) {
			d.features |= feature
		}
	}
	d.features = d.features&^shape.Without | shape.Always
	d.spec.Name = fmt.Sprint("random-", seed)
	d.addResources()
	d.addHosts()
	d.addVMs()
	d.addRules()
	d.addNetwork()
	d.addWeights()
	d.spec.Hosts, d.spec.VMs = slices.Values(d.hosts), slices.Values(d.vms)
	return &d.spec
}

// draft is a random instance in the making.
type draft struct {
	*rand.Rand
	shape     Shape
	features  Features
	spec      instance.Spec
	resources []string
	hosts     []instance.HostSpec
	vms       []instance.VMSpec
}

func (d *draft) has(f Features) bool { return d.features&f != 0 }

func (d *draft) chance(p float64) bool { return d.Float64() < p }

// sometimes reports true with probability p if the instance has the feature.
func (d *draft) sometimes(f Features, p float64) bool { return d.has(f) && d.chance(p) }

func oneOf[T any](d *draft, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d *draft) addRules() {
	if !d.has(Rules) || len(d.vms) < 2 {
		return
	}
	rules := make([]instance.RuleSpec, 1+d.IntN(2+len(d.vms)/6))
	for i := range rules {
		example := instance.RuleExample{Rand: d.Rand, By: d.label(), Resource: d.resources[0], Amount: meanCapacity}
		example.Watts = d.exampleWatts()
		for _, v := range d.Perm(len(d.vms))[:min(2+d.IntN(3), len(d.vms))] {
			example.VMs = append(example.VMs, d.vms[v].ID)
		}
		rules[i] = example.Draw()
	}
	d.spec.Rules = slices.Values(rules)
}

func (d *draft) addNetwork() {
	if d.has(Sites) {
		for i, site := range siteNames[:min(len(siteNames), len(d.hosts))] {
			network := netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(i), 0, 0}), 16)
			d.spec.Sites = append(d.spec.Sites, instance.SiteSpec{ID: site, Networks: []netip.Prefix{network}})
		}
	}
	if !d.has(Traffic) || len(d.vms) < 2 {
		return
	}
	flows := make([]instance.FlowSpec, 1+d.IntN(2*len(d.vms)))
	for i := range flows {
		a := d.IntN(len(d.vms))
		b := (a + 1 + d.IntN(len(d.vms)-1)) % len(d.vms)
		flows[i] = instance.FlowSpec{A: d.vms[a].ID, B: d.vms[b].ID, Rate: float64(1+d.IntN(20)) / 4}
	}
	d.spec.Traffic = slices.Values(flows)
	if d.chance(0.7) {
		d.addGraph()
	}
}

// addGraph hangs the hosts on a random tree of switches, and adds a shortcut.
func (d *draft) addGraph() {
	switches := []string{"s0"}
	var links []instance.LinkSpec
	link := func(a string) {
		links = append(links, instance.LinkSpec{A: a, B: oneOf(d, switches...), Bandwidth: oneOf(d, 1.0, 10, 40)})
	}
	for i := range 1 + len(d.hosts)/4 {
		name := fmt.Sprint("s", i+1)
		link(name)
		switches = append(switches, name)
	}
	for _, host := range d.hosts {
		link(host.ID)
	}
	if len(d.hosts) > 1 {
		links = append(links, instance.LinkSpec{A: d.hosts[0].ID, B: oneOf(d, d.hosts[1:]...).ID})
	}
	d.spec.Graph = &instance.GraphSpec{Switches: switches, Links: slices.Values(links)}
}

// addWeights brings the terms to about the same scale, so that each can decide something.
func (d *draft) addWeights() {
	if !d.has(Weights) {
		return
	}
	scale := instance.Terms{
		instance.Hosts: 1, instance.Wastage: 3, instance.Imbalance: 30, instance.Migrations: 0.5,
	}
	if d.has(Curves) {
		scale[instance.Power] = 0.01
	}
	if d.has(Costs) {
		scale[instance.Cost] = 0.01
	}
	if d.spec.Traffic != nil {
		scale[instance.Traffic] = 0.1
	}
	if d.spec.Sites != nil {
		scale[instance.Remote] = 0.5
	}
	d.spec.Objective = map[instance.Term]float64{}
	for term := range instance.TermCount {
		if scale[term] > 0 && d.chance(0.6) {
			d.spec.Objective[term] = scale[term] * float64(d.IntN(5)) / 2
		}
	}
}
