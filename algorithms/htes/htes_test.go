package htes

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/algorithms/internal/pricing/pricingtest"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// place returns the host of each VM, or "" where it has none.
func place(tb testing.TB, in *instance.Instance, workers int, settings map[string]string) []string {
	tb.Helper()
	result := testkit.Solve(tb, in, Algorithm, solve.Options{Workers: workers, Settings: settings})
	hosts := make([]string, len(in.VMs))
	for v, h := range result.Assignment {
		if h != instance.None {
			hosts[v] = in.Hosts[h].ID
		}
	}
	return hosts
}

// twoRacks has one site of eleven nodes. The thin link parts rack a, with four hosts, from rack b, with five.
func twoRacks(t *testing.T, lastVM string) *instance.Instance {
	t.Helper()
	return testkit.Parse(t, `{
		"hosts": [
			{"id": "b", "count": 5, "capacity": {"cpu": 32, "mem": 32}},
			{"id": "a1", "capacity": {"cpu": 4, "mem": 8}},
			{"id": "a2", "capacity": {"cpu": 8, "mem": 8}},
			{"id": "a3", "capacity": {"cpu": 8, "mem": 16}},
			{"id": "a4", "capacity": {"cpu": 16, "mem": 24}}],
		"graph": {"switches": ["sa", "sb"], "links": [
			{"a": "sa", "b": "sb"}, {"a": "b", "b": "sb", "bandwidth": 10},
			{"a": "a1", "b": "sa", "bandwidth": 10}, {"a": "a2", "b": "sa", "bandwidth": 10},
			{"a": "a3", "b": "sa", "bandwidth": 10}, {"a": "a4", "b": "sa", "bandwidth": 10}]},
		"vms": [
			{"id": "v1", "demand": {"cpu": 4, "mem": 4}},
			{"id": "v2", "demand": {"cpu": 6, "mem": 12}},
			{"id": "v3", "demand": `+lastVM+`}]}`)
}

// Three VMs need ⌈1.3 × 3⌉ = 4 hosts, and the smallest subtree that has them is rack a.
func TestWorkedExample(t *testing.T) {
	in := twoRacks(t, `{"cpu": 1, "mem": 2}`)
	const a1, a2, a3, a4 = 5, 6, 7, 8
	s := testkit.Priced(t, in).Start()
	for v, step := range []struct {
		matches map[int32]float64
		host    int32
	}{
		// All hosts are empty.
		{map[int32]float64{a1: 4./4 - 4./8, a2: 0, a3: 4./8 - 4./16, a4: 4./16 - 4./24}, a2},
		// The host in use has no room, and a1 is too small.
		{map[int32]float64{a3: 6./8 - 12./16, a4: 12./24 - 6./16}, a3},
		// The empty a1 would match as well as a3, but hosts in use come first.
		{map[int32]float64{a1: 1./4 - 2./8, a2: 6./8 - 5./8, a3: 7./8 - 14./16}, a3},
	} {
		for h, want := range step.matches {
			load := slices.Clone(s.Load(h))
			for r, amount := range in.Demand(int32(v)) {
				load[r] += amount
			}
			if got := hMatch(load, in.TypeOf(h).Full); math.Abs(got-want) > 1e-12 {
				t.Errorf("HMatch of %s on %s is %g, want %g", in.VMs[v].ID, in.Hosts[h].ID, got, want)
			}
		}
		s.Move(int32(v), step.host)
	}
	if diff := cmp.Diff([]string{"a2", "a3", "a3"}, place(t, in, 1, map[string]string{"split": "6"})); diff != "" {
		t.Errorf("hosts (-want +got):\n%s", diff)
	}
}

func TestRegion(t *testing.T) {
	const small, large = `{"cpu": 1, "mem": 2}`, `{"cpu": 20, "mem": 20}`
	for name, c := range map[string]struct {
		lastVM   string
		settings map[string]string
		want     []string
	}{
		"a larger alpha needs the larger rack": {small,
			map[string]string{"split": "6", "alpha": "1.5"}, []string{"b-1", "b-1", "b-1"}},
		"a rack under merge is no subtree": {small,
			map[string]string{"split": "6", "merge": "6"}, []string{"b-1", "b-1", "b-1"}},
		"a site within split is one leaf": {small, map[string]string{"split": "11"}, []string{"b-1", "b-1", "b-1"}},
		"a VM that fits nowhere climbs":   {large, map[string]string{"split": "6"}, []string{"a2", "a3", "b-1"}},
	} {
		if diff := cmp.Diff(c.want, place(t, twoRacks(t, c.lastVM), 1, c.settings)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// East and north share 14 bits and a zone; west shares only 8 bits with them. Each has room for two VMs.
func TestSites(t *testing.T) {
	const east, north, west = "10.1.0.9", "10.2.0.9", "10.200.0.9"
	for name, c := range map[string]struct {
		ips   []string
		rules string
		want  []string
	}{
		"each VM goes to its nearest site": {[]string{north, west, east}, "", []string{"n", "w", "e"}},
		"overflow goes to the next nearest": {
			[]string{east, east, east, east, east, east, east}, "", []string{"e", "e", "n", "n", "w", "w", ""},
		},
		"a site serves its own queue before overflow": {
			[]string{east, east, east, north, north}, "", []string{"e", "e", "w", "n", "n"},
		},
		"one user's VMs overflow together": {
			[]string{east, east, west}, `{"kind": "together", "by": "site", "vms": ["v1", "v2"]}`, []string{"e", "n", "n"},
		},
		"an apart rule spans sites": {
			[]string{east, north}, `{"kind": "apart", "by": "zone", "vms": ["v0", "v1"]}`, []string{"e", "w"},
		},
		"a together rule spans sites": {
			[]string{west, west, west}, `{"kind": "together", "by": "zone", "vms": ["v0", "v1", "v2"]}`,
			[]string{"e", "e", "n"},
		},
	} {
		vms := make([]string, len(c.ips))
		for v, ip := range c.ips {
			vms[v] = fmt.Sprintf(`{"id": "v%d", "demand": {"cpu": 1}, "ip": %q}`, v, ip)
		}
		in := testkit.Parse(t, `{
			"sites": [
				{"id": "east", "networks": ["10.1.0.0/16"]},
				{"id": "west", "networks": ["10.200.0.0/16"]},
				{"id": "north", "networks": ["10.2.0.0/16"]}],
			"hosts": [
				{"id": "e", "capacity": {"cpu": 2}, "labels": {"site": "east", "zone": "a"}},
				{"id": "w", "capacity": {"cpu": 2}, "labels": {"site": "west", "zone": "b"}},
				{"id": "n", "capacity": {"cpu": 2}, "labels": {"site": "north", "zone": "a"}}],
			"vms": [`+strings.Join(vms, ",")+`], "rules": [`+c.rules+`]}`)
		if diff := cmp.Diff(c.want, place(t, in, 2, nil)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWorkersDoNotShapeTheResult(t *testing.T) {
	for seed := range 40 {
		in := testkit.Instance(t, seed,
			testkit.Shape{VMs: 80, Hosts: 30, Always: testkit.Sites | testkit.Rules | testkit.Traffic})
		settings := map[string]string{"split": "4"}
		if diff := cmp.Diff(place(t, in, 1, settings), place(t, in, 3, settings)); diff != "" {
			t.Errorf("seed %d (-one worker +three):\n%s", seed, diff)
		}
	}
}

func TestFloorMissesNoHost(t *testing.T) {
	pricingtest.AgreesWithAScan(t, func(s *placement.State) *pricing.Rule { return new(matchRule(s)) })
	pricingtest.AgreesWithAScan(t, func(s *placement.State) *pricing.Rule { return new(smallestRule(s)) })
}

func TestWhichEmptyHostOpens(t *testing.T) {
	in := testkit.Parse(t, `{"vms": [{"id": "v", "demand": {"cpu": 2, "mem": 1}}],
		"hosts": [{"id": "large", "capacity": {"cpu": 8, "mem": 8}}, {"id": "small", "capacity": {"cpu": 4, "mem": 4}}]}`)
	for open, want := range map[string]string{"match": "large", "smallest": "small"} {
		if got := place(t, in, 1, map[string]string{"open": open})[0]; got != want {
			t.Errorf("open=%s takes %s, want %s", open, got, want)
		}
	}
}

// BenchmarkAllocation times what the paper does: 100 VMs on trees that are already built.
func BenchmarkAllocation(b *testing.B) {
	in := testkit.Generated(b, "htes", 100, 101, nil)
	for _, setting := range []string{"split=10", "split=15", "split=16", "split=20", "merge=0", "merge=2", "merge=5"} {
		b.Run(setting, func(b *testing.B) {
			timed := Algorithm
			timed.Solve = func(job *solve.Job) {
				built := newDispatcher(job)
				built.round()
				for b.Loop() {
					d := newDispatcher(job)
					for i := range d.sites {
						d.sites[i].tree = built.sites[i].tree
					}
					for d.round() {
					}
				}
			}
			name, value, _ := strings.Cut(setting, "=")
			testkit.Solve(b, in, timed, solve.Options{Workers: 1, Settings: map[string]string{name: value}})
		})
	}
}

func BenchmarkHundredThousandHosts(b *testing.B) {
	for _, topology := range []string{"waxman", "barabasi-albert"} {
		b.Run(topology, func(b *testing.B) {
			in := testkit.Generated(b, "htes", 200_000, 1, map[string]string{"hosts": "100000", "topology": topology})
			for b.Loop() {
				place(b, in, 1, nil)
			}
		})
	}
}
