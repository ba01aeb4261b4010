package placement_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

type hostOrder struct {
	name string
	key  func(s *placement.State, h int32) float64
}

func (o hostOrder) index(s *placement.State, hosts []int32) *placement.Index {
	if o.key == nil {
		return placement.NewIndex(s, hosts, nil)
	}
	return placement.NewIndex(s, hosts, func(h int32) float64 { return o.key(s, h) })
}

var hostOrders = []hostOrder{
	{"listed", nil},
	{"least room", (*placement.State).FreeRoom},
	{"most room", func(s *placement.State, h int32) float64 { return -s.FreeRoom(h) }},
	{"fewest VMs", func(s *placement.State, h int32) float64 { return float64(len(s.VMsOn(h))) }},
}

func TestIndexAgreesWithAScan(t *testing.T) {
	shapes := []testkit.Shape{{VMs: 5, Hosts: 1}, {VMs: 60, Hosts: 20},
		{VMs: 300, Hosts: 70, Resources: 7}, {VMs: 600, Hosts: 300}}
	for seed := range 48 {
		shape := shapes[seed/len(hostOrders)%len(shapes)]
		compareIndexWithScan(t, seed, testkit.Problem(t, seed, shape), 2*shape.VMs)
	}
}

func TestIndexAgreesWithAScanBehindLargeObstacles(t *testing.T) {
	for seed := range 12 {
		compareIndexWithScan(t, seed, obstructed(t, 400, 200), 1000)
	}
}

func TestIndexAgreesWithAScanOfThousandsOfHostsInListedOrder(t *testing.T) {
	for resources := 1; resources <= 5; resources++ {
		shape := testkit.Shape{VMs: 2000, Hosts: 4600, Resources: resources}
		compareIndexWithScan(t, resources*len(hostOrders), testkit.Problem(t, resources, shape), 400)
	}
	compareIndexWithScan(t, 0, obstructed(t, 800, 4600), 1000)
}

func TestIndexDoesNotAllocate(t *testing.T) {
	s := testkit.Problem(t, 1, testkit.Shape{VMs: 100, Hosts: 50, Without: testkit.Everything}).Start()
	index := placement.NewIndex(s, s.Problem.AllHosts(), nil)
	if allocations := testing.AllocsPerRun(10, func() { index.Update(index.First(0)) }); allocations > 0 {
		t.Errorf("a search and an update make %v allocations", allocations)
	}
}

// obstructed has roomy hosts, and VMs that giant rules and filters keep off most of them.
func obstructed(tb testing.TB, vms, hosts int) *placement.Problem {
	tb.Helper()
	var hostSpecs []instance.HostSpec
	for h := range hosts {
		hostSpecs = append(hostSpecs, instance.HostSpec{
			ID: fmt.Sprint("h", h), Capacity: instance.Amounts{{Resource: "cpu", Value: 20}},
			Labels: map[string]string{"rack": fmt.Sprint(h / 3), "zone": fmt.Sprint(3 * h / hosts)},
		})
	}
	group := func(id string, cpu float64, requires map[string][]string) instance.VMSpec {
		return instance.VMSpec{ID: id, Count: new(vms / 4),
			Demand: instance.Amounts{{Resource: "cpu", Value: cpu}}, Requires: requires}
	}
	in, err := (&instance.Spec{
		Hosts: slices.Values(hostSpecs),
		VMs: slices.Values([]instance.VMSpec{
			group("lone", 1, nil), group("racked", 2, nil),
			group("zoned", 3, map[string][]string{"zone": {"2"}}), group("tied", 4, nil),
		}),
		Rules: slices.Values([]instance.RuleSpec{
			{Kind: instance.Apart, VMs: []string{"lone"}},
			{Kind: instance.Apart, VMs: []string{"racked"}, By: "rack", Max: new(2.0)},
			{Kind: instance.Together, VMs: []string{"tied", "zoned-1"}, By: "zone"},
		}),
	}).Build()
	if err != nil {
		tb.Fatal(err)
	}
	return testkit.Priced(tb, in)
}

// compareIndexWithScan moves and removes random VMs, with most of the hosts in an index.
func compareIndexWithScan(t *testing.T, seed int, p *placement.Problem, steps int) {
	t.Helper()
	s, random, order := p.Start(), rand.New(rand.NewPCG(uint64(seed), 1)), hostOrders[seed%len(hostOrders)]
	hosts := p.AllHosts()
	random.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
	hosts = hosts[len(hosts)/10:]
	index := order.index(s, hosts)

	for step := range steps {
		v := random.Int32N(int32(len(p.VMs)))
		want := slices.DeleteFunc(slices.Clone(hosts), func(h int32) bool { return !s.Fits(v, h) })
		if order.key != nil {
			slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(order.key(s, a), order.key(s, b)) })
		}
		first := index.First(v)
		if got := slices.Collect(index.Fitting(v)); !slices.Equal(got, want) || first != append(want, placement.None)[0] {
			t.Fatalf("seed %d, %s first, step %d: VM %d fits first on %d (-scan +index):\n%s",
				seed, order.name, step, v, first, gocmp.Diff(want, got))
		}
		from := s.Host(v)
		if s.Stranded(v) {
			from = p.VMs[v].Current
		}
		if random.IntN(5) == 0 {
			first = placement.None
		}
		s.Move(v, first)
		for _, h := range []int32{from, first} {
			if h != placement.None {
				index.Update(h)
			}
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	plain := func(shape testkit.Shape) func() *placement.Problem {
		shape.Without = testkit.Everything
		return func() *placement.Problem { return testkit.Problem(b, 1, shape) }
	}
	for _, c := range []struct {
		name    string
		problem func() *placement.Problem
	}{
		{"different VMs", plain(testkit.Shape{VMs: 200_000, Hosts: 25_000, Resources: 3})},
		{"over-full", plain(testkit.Shape{VMs: 200_000, Hosts: 25_000, Resources: 3, Always: testkit.Overfull})},
		{"100 resources", plain(testkit.Shape{VMs: 20_000, Hosts: 2500, Resources: 100})},
		{"giant rules", func() *placement.Problem { return obstructed(b, 200_000, 100_000) }},
	} {
		for _, order := range hostOrders[:2] {
			b.Run(c.name+"/"+order.name, func(b *testing.B) {
				p := c.problem()
				vms := p.Start().Unplaced()
				p.SortLargestFirst(vms)
				for b.Loop() {
					s := p.Start()
					index := order.index(s, p.AllHosts())
					s.Fill(vms, index.Chooser(nil))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(vms)), "ns/VM")
			})
		}
	}
}

func TestAHurriedIndexGivesUpOnAHostUntilItsLoadChanges(t *testing.T) {
	// The last of five resources is outside the packed rooms, and so many hosts leave each the least patience.
	in := testkit.Parse(t, `{"hosts": [{"id": "h", "count": 300000, "capacity": {"a": 2, "b": 2, "c": 2, "d": 2, "e": 10}}], "vms": [
		{"id": "large", "count": 2, "demand": {"a": 1, "b": 1, "c": 1, "d": 1, "e": 6}}, {"id": "small", "count": 9, "demand": {"a": 1, "b": 1, "c": 1, "d": 1}}]}`)
	s := testkit.Priced(t, in).Start()
	s.Move(0, 0)
	x := placement.NewIndex(s, s.Problem.AllHosts(), nil).Hurry()
	before := x.First(2)
	for range 300 {
		x.First(1)
	}
	during := x.First(2)
	x.Update(0)
	if before != 0 || during != 1 || x.First(2) != 0 {
		t.Errorf("a small VM goes to host %d, then %d, then %d", before, during, x.First(2))
	}
}
