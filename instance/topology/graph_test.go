package topology_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/vmpack/vmpack/instance/topology"
)

func link(a, b int) topology.Link { return topology.Link{A: int32(a), B: int32(b), Bandwidth: 1} }

func randomLinks(rng *rand.Rand, nodes, count int) []topology.Link {
	links := make([]topology.Link, count)
	for i := range links {
		links[i] = link(rng.IntN(nodes), rng.IntN(nodes))
	}
	return links
}

// fatTree returns a k-ary fat tree and the rack of each host; hosts are dealt to racks at random.
func fatTree(k int) (*topology.Graph, []int) {
	half := k / 2
	racks := k * half
	hosts := racks * half
	edges, aggregations, cores := hosts, hosts+racks, hosts+2*racks
	var links []topology.Link
	rackOf := rand.New(rand.NewPCG(1, 1)).Perm(hosts)
	for h := range rackOf {
		rackOf[h] /= half
		links = append(links, link(h, edges+rackOf[h]))
	}
	for rack := range racks {
		for i := range half {
			links = append(links, link(edges+rack, aggregations+rack/half*half+i),
				link(aggregations+rack, cores+rack%half*half+i))
		}
	}
	return topology.New(hosts, 2*racks+half*half, links), rackOf
}

// checkHops compares the distances from the given sources with gonum's, from two goroutines at once.
func checkHops(t *testing.T, hosts, switches int, links []topology.Link, sources []int) {
	t.Helper()
	g, reference := topology.New(hosts, switches, links), simple.NewUndirectedGraph()
	for node := range g.Nodes() {
		reference.AddNode(simple.Node(node))
	}
	for _, l := range links {
		if l.A != l.B {
			reference.SetEdge(simple.Edge{F: simple.Node(l.A), T: simple.Node(l.B)})
		}
	}
	for _, a := range sources {
		shortest := path.DijkstraFrom(simple.Node(a), reference)
		var readers sync.WaitGroup
		for range 2 {
			readers.Go(func() {
				for b := 0; b < g.Nodes(); b += 1 + g.Nodes()/500 {
					want := int(min(shortest.WeightTo(int64(b)), float64(g.Nodes())))
					if there, back := g.Hops(int32(a), int32(b)), g.Hops(int32(b), int32(a)); there != want ||
						back != want {
						t.Errorf("%d to %d: %d hops there and %d back, want %d", a, b, there, back, want)
						return
					}
				}
			})
		}
		readers.Wait()
	}
}

func TestHopsOnSmallGraphs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		hosts, switches := 1+rng.IntN(12), rng.IntN(6)
		links := randomLinks(rng, hosts+switches, rng.IntN(20))
		for h := range hosts { // hosts on the same switch make classes
			if switches > 0 && rng.IntN(4) > 0 {
				links = append(links, link(h, hosts+rng.IntN(switches)))
			}
		}
		checkHops(t, hosts, switches, links, rng.Perm(hosts+switches))
	}
}

func TestHopsWithTooManyClassesForATable(t *testing.T) {
	const hosts = 12_000
	rng := rand.New(rand.NewPCG(1, 3))
	checkHops(t, hosts, 0, randomLinks(rng, hosts, 2*hosts), []int{0, 77, hosts - 1})
}

func TestHopsOnAPathTooLongForTheTable(t *testing.T) {
	const switches = 70_000
	links := []topology.Link{link(0, 2), link(1, switches+1)}
	for node := 2; node <= switches; node++ {
		links = append(links, link(node, node+1))
	}
	if got := topology.New(2, switches, links).Hops(0, 1); got != switches+1 {
		t.Errorf("got %d hops, want %d", got, switches+1)
	}
}

func TestHopsDoesNotAllocate(t *testing.T) {
	g, _ := fatTree(8)
	if n := testing.AllocsPerRun(10, func() { g.Hops(3, 100) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestLinksAreMerged(t *testing.T) {
	g := topology.New(3, 1, []topology.Link{{A: 3, B: 1, Bandwidth: 2}, link(0, 3), link(3, 3), {A: 1, B: 3, Bandwidth: 5}})
	got := fmt.Sprint(g.Hosts(), g.Neighbors(3), g.Bandwidths(3), g.Neighbors(1), g.Bandwidths(1), g.Neighbors(2))
	if want := "3 [0 1] [1 7] [3] [7] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if host, found := g.CutOffHost(); host != 2 || !found {
		t.Errorf("CutOffHost() = %d, %t, want 2, true", host, found)
	}
}

func TestHostsByProximityKeepsRacksAndPodsTogether(t *testing.T) {
	const k = 8
	g, rackOf := fatTree(k)
	var racks, pods []int
	for _, h := range g.HostsByProximity() {
		racks, pods = append(racks, rackOf[h]), append(pods, rackOf[h]/(k/2))
	}
	if racks, pods := len(slices.Compact(racks)), len(slices.Compact(pods)); racks != k*k/2 || pods != k {
		t.Errorf("the order passes through %d racks and %d pods, want %d and %d", racks, pods, k*k/2, k)
	}
}

func TestHostsByProximityListsEveryHostOnce(t *testing.T) {
	g := topology.New(6, 2, []topology.Link{link(0, 6), link(4, 6), link(1, 5), link(5, 2)})
	if diff := cmp.Diff([]int32{0, 4, 1, 5, 2, 3}, g.HostsByProximity()); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkHops(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 4))
	small, _ := fatTree(16)
	large, _ := fatTree(74)
	for _, g := range []*topology.Graph{small, large, topology.New(100_000, 0, randomLinks(rng, 100_000, 300_000))} {
		b.Run(fmt.Sprintf("hosts=%d", g.Hosts()), func(b *testing.B) {
			for h := range min(g.Hosts(), 30_000) { // fills the table, where there is one
				g.Hops(int32(h), 0)
			}
			for b.Loop() {
				g.Hops(rng.Int32N(int32(g.Hosts())), rng.Int32N(int32(g.Hosts())))
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		fatTree(74)
	}
}
