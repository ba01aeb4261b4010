package topology

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func neverStop() bool { return false }

func nodeRange(from, to int) []int32 {
	var nodes []int32
	for node := from; node < to; node++ {
		nodes = append(nodes, int32(node))
	}
	return nodes
}

// clusterLinks connects the nodes from first on by a random tree and as many links again, times extra.
func clusterLinks(random *rand.Rand, first, size, extra int) []Link {
	var links []Link
	for i := 1; i < size; i++ {
		for range 1 + extra {
			links = append(links, Link{int32(first + i), int32(first + random.IntN(i)), 1 + random.Float64()})
		}
	}
	return links
}

func starLinks(hosts int) []Link {
	var links []Link
	for h := range hosts {
		links = append(links, Link{int32(h), int32(hosts), 1})
	}
	return links
}

// kAryFatTree has k pods of k/2 edge switches with k/2 hosts each.
func kAryFatTree(k int) *Graph {
	half := k / 2
	hosts, edges := k*half*half, k*half
	var links []Link
	for h := range hosts {
		links = append(links, Link{int32(h), int32(hosts + h/half), 1})
	}
	for e := range edges {
		for i := range half {
			links = append(links,
				Link{int32(hosts + e), int32(hosts + edges + e/half*half + i), 1},
				Link{int32(hosts + edges + e), int32(hosts + 2*edges + e%half*half + i), 1})
		}
	}
	return New(hosts, 2*edges+half*half, links)
}

func partitionAll(g *Graph, split, merge int) *Part {
	return g.Partition(nodeRange(0, g.Nodes()), split, merge, neverStop)
}

// partsAt returns the sorted node sets at a depth, and the leaves above it.
func partsAt(p *Part, depth int) [][]int32 {
	if depth == 0 || p.Halves == nil {
		return [][]int32{slices.Sorted(slices.Values(p.Nodes))}
	}
	parts := slices.Concat(partsAt(p.Halves[0], depth-1), partsAt(p.Halves[1], depth-1))
	slices.SortFunc(parts, slices.Compare)
	return parts
}

func heightOf(p *Part) int {
	if p.Halves == nil {
		return 0
	}
	return 1 + max(heightOf(p.Halves[0]), heightOf(p.Halves[1]))
}

func TestPartitionRecoversPlantedClusters(t *testing.T) {
	for _, size := range []int{7, 60, 1000} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, uint64(size)))
			var links []Link
			var want [][]int32
			for cluster := range 4 {
				links = append(links, clusterLinks(random, cluster*size, size, 3)...)
				want = append(want, nodeRange(cluster*size, (cluster+1)*size))
			}
			n := int32(size)
			links = append(links, Link{0, n, 1}, Link{n + 1, 2 * n, 0.2}, Link{2*n + 1, 3 * n, 1})
			got := partsAt(partitionAll(New(4*size, 0, links), size, 0), 2)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("clusters (-want +got):\n%s", diff)
			}
		})
	}
}

func TestPartitionCutsTheThinnestLinks(t *testing.T) {
	ring := []Link{{0, 1, 10}, {1, 2, 1}, {2, 3, 10}, {3, 4, 10}, {4, 5, 1}, {5, 0, 10}}
	want := [][]int32{{0, 1, 5}, {2, 3, 4}}
	if diff := cmp.Diff(want, partsAt(partitionAll(New(6, 0, ring), 3, 0), 1)); diff != "" {
		t.Errorf("halves (-want +got):\n%s", diff)
	}
}

// TestFiedlerAgreesWithGonum builds the Laplacian from its definition, and checks that both methods
// return a unit vector that lies in gonum's eigenspace of the second eigenvalue.
func TestFiedlerAgreesWithGonum(t *testing.T) {
	graphs := map[string]*Graph{"star": New(50, 1, starLinks(50)),
		"fat tree": kAryFatTree(4), "pair": New(1, 1, starLinks(1))}
	for seed := range 20 {
		size := 3 + 4*seed
		graphs[fmt.Sprint("random ", size)] = New(size, 0,
			clusterLinks(rand.New(rand.NewPCG(2, uint64(seed))), 0, size, seed%3))
	}
	for name, g := range graphs {
		n := g.Nodes()
		dense := mat.NewSymDense(n, nil)
		for _, i := range nodeRange(0, n) {
			dense.SetSym(int(i), int(i), 1)
			for k, j := range g.Neighbors(i) {
				dense.SetSym(int(i), int(j),
					-g.Bandwidths(i)[k]/math.Sqrt(floats.Sum(g.Bandwidths(i))*floats.Sum(g.Bandwidths(j))))
			}
		}
		values, vectors, _ := eigen(dense)

		l := newLaplacian(&subgraph{g.links, g.bandwidths, nodeRange(0, n)})
		sparse, projected := l.start(), l.start()
		l.lanczos(sparse)
		l.project(projected)
		for method, x := range map[string][]float64{"lanczos": sparse, "dense": projected} {
			inside := 0.0
			for k := 1; k < n && values[k] < values[1]+1e-9; k++ {
				inside += math.Pow(floats.Dot(x, mat.Col(nil, k, vectors)), 2)
			}
			if math.Abs(inside-1) > 1e-6 {
				t.Errorf("%s, %s: the squared length in the eigenspace is %g, want 1", name, method, inside)
			}
		}
	}
}

func TestPartitionSplitsComponentsFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	links := slices.Concat(clusterLinks(random, 0, 50, 1), clusterLinks(random, 50, 30, 1), clusterLinks(random, 80, 19, 1))
	want := [][]int32{nodeRange(0, 50), nodeRange(50, 100)}
	if diff := cmp.Diff(want, partsAt(partitionAll(New(100, 0, links), 15, 3), 1)); diff != "" {
		t.Errorf("halves (-want +got):\n%s", diff)
	}
}

func TestPartitionKeepsTheRacksOfAFatTree(t *testing.T) {
	const k = 8
	g := kAryFatTree(k)
	for _, leaf := range partsAt(partitionAll(g, 15, 3), -1) {
		for _, node := range leaf {
			if int(node) < g.Hosts() && !slices.Contains(leaf, g.Neighbors(node)[0]) {
				t.Errorf("host %d is parted from its switch in %v", node, leaf)
			}
		}
	}
}

func TestPartitionIsAShallowTreeOfSmallLeaves(t *testing.T) {
	graphs := map[string]*Graph{
		"star":     New(1000, 1, starLinks(1000)),
		"no links": New(1000, 0, nil),
		"fat tree": kAryFatTree(12),
		"tree":     New(1000, 0, clusterLinks(rand.New(rand.NewPCG(4, 4)), 0, 1000, 0)),
		"extremes": New(4, 0, []Link{{0, 1, 1e308}, {1, 2, 1e308}, {2, 3, 1e-308}}),
	}
	for name, g := range graphs {
		root := partitionAll(g, 2, 0)
		leaves := partsAt(root, -1)
		if got := slices.Sorted(slices.Values(slices.Concat(leaves...))); !slices.Equal(got, nodeRange(0, g.Nodes())) {
			t.Errorf("%s: the leaves do not hold every node once", name)
		}
		if i := slices.IndexFunc(leaves, func(leaf []int32) bool { return len(leaf) == 0 || len(leaf) > 2 }); i >= 0 {
			t.Errorf("%s: leaf %v, want 1 or 2 nodes", name, leaves[i])
		}
		if height := heightOf(root); height > 25 {
			t.Errorf("%s: height %d, want at most 25", name, height)
		}
	}
}

func TestSmallLeavesRejoinTheirSiblings(t *testing.T) {
	// Two triangles joined by a thin link, and a pair apart from them.
	g := New(8, 0, []Link{{0, 1, 5}, {1, 2, 5}, {0, 2, 5}, {2, 3, 1}, {3, 4, 5}, {4, 5, 5}, {3, 5, 5}, {6, 7, 1}})
	for merge, want := range map[int][][]int32{
		2: {{0, 1, 2}, {3, 4, 5}, {6, 7}},
		3: {{0, 1, 2}, {3, 4, 5}},
		4: {nodeRange(0, 8)},
	} {
		root := partitionAll(g, 5, merge)
		if diff := cmp.Diff(want, partsAt(root, -1)); diff != "" || len(root.Nodes) != 8 {
			t.Errorf("merge %d: root of %d nodes; leaves (-want +got):\n%s", merge, len(root.Nodes), diff)
		}
	}
}

func TestTerritoriesGiveSwitchesToTheNearestHosts(t *testing.T) {
	path := []Link{{0, 2, 1}, {2, 3, 1}, {3, 4, 1}, {4, 5, 1}, {5, 1, 1}}
	want := [][]int32{{0, 2, 3}, {1, 5, 4}}
	if diff := cmp.Diff(want, New(2, 5, path).Territories([][]int32{{0}, {1}})); diff != "" {
		t.Errorf("territories (-want +got):\n%s", diff)
	}
}

func BenchmarkPartition(b *testing.B) {
	const hosts, switches = 100_000, 20_000
	random := rand.New(rand.NewPCG(5, 5))
	links := clusterLinks(random, hosts, switches, 1)
	for h := range hosts {
		links = append(links, Link{int32(h), int32(hosts + random.IntN(switches)), 1})
	}
	for name, g := range map[string]*Graph{"random": New(hosts, switches, links), "fat tree": kAryFatTree(74)} {
		b.Run(name, func(b *testing.B) {
			var root *Part
			for b.Loop() {
				root = partitionAll(g, 15, 3)
			}
			b.ReportMetric(float64(heightOf(root)), "levels")
		})
	}
}
