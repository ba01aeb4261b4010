package topology

import (
	"cmp"
	"slices"
)

// Part is a set of nodes in a hierarchy of ever more closely linked sets.
type Part struct {
	Nodes  []int32 // those of its halves, and any that were too few for a part of their own
	Halves []*Part // two, or none
}

// Partition halves a set of nodes again and again, until no part has more than split nodes.
// A connected part is cut by the signs of the Fiedler vector of its normalized Laplacian, which
// approximates the least normalized cut; any other part is cut between its components.
// A leaf of fewer than merge nodes rejoins its sibling.
//
// Nodes must not repeat. Once stopped reports true, no more parts are cut.
func (g *Graph) Partition(nodes []int32, split, merge int, stopped func() bool) *Part {
	var divide func(s *subgraph, into []int32) *Part
	divide = func(s *subgraph, into []int32) *Part {
		part := &Part{Nodes: slices.Clip(into)}
		if len(into) <= max(split, 1) || stopped() {
			copy(into, s.nodes)
			return part
		}
		first, second := s.halves()
		cut := len(first.nodes)
		a, b := divide(first, into[:cut]), divide(second, into[cut:])
		switch {
		case a.Halves == nil && len(a.Nodes) < merge:
			part.Halves = b.Halves
		case b.Halves == nil && len(b.Nodes) < merge:
			part.Halves = a.Halves
		default:
			part.Halves = []*Part{a, b}
		}
		return part
	}
	nodes = slices.Sorted(slices.Values(nodes))
	whole := &subgraph{adjacency: g.links, weights: g.bandwidths}
	return divide(whole.induce(nodes, slices.Clone(nodes), func(node int32) (int, bool) {
		return slices.BinarySearch(nodes, node)
	}), nodes)
}

// Territories extends a division of the hosts to the switches: each joins the set of a nearest host.
// Switches that no host reaches join none.
func (g *Graph) Territories(hosts [][]int32) [][]int32 {
	owner, nodes := make([]int, g.Nodes()), make([][]int32, len(hosts))
	for i, set := range hosts {
		for _, h := range set {
			owner[h] = i
		}
	}
	var w walk
	w.cover(g.links, slices.Concat(hosts...)...)
	for _, node := range w.reached {
		if depth := w.depth[node]; depth > 0 {
			around := g.Neighbors(node)
			owner[node] = owner[around[slices.IndexFunc(around, func(n int32) bool { return w.depth[n] == depth-1 })]]
		}
		nodes[owner[node]] = append(nodes[owner[node]], node)
	}
	return nodes
}

// subgraph is a part of a graph with its nodes numbered from 0.
type subgraph struct {
	adjacency
	weights []float64 // beside targets
	nodes   []int32   // per node: its number in the whole graph
}

// induce returns the subgraph on members, whose numbers in the whole graph are nodes.
// Given any node of s, locate returns its index in members, if it has one.
func (s *subgraph) induce(members, nodes []int32, locate func(int32) (int, bool)) *subgraph {
	sub := &subgraph{nodes: nodes, adjacency: adjacency{starts: make([]int32, 1, len(members)+1)}}
	for _, member := range members {
		for e := s.starts[member]; e < s.starts[member+1]; e++ {
			if i, inside := locate(s.targets[e]); inside {
				sub.targets, sub.weights = append(sub.targets, int32(i)), append(sub.weights, s.weights[e])
			}
		}
		sub.endNode()
	}
	return sub
}

// halves cuts a subgraph of two or more nodes in two. Neither half is empty.
func (s *subgraph) halves() (first, second *subgraph) {
	side := s.sidesByComponent()
	if side == nil {
		side = s.sidesBySpectrum()
	}
	var members, nodes [2][]int32
	index := make([]int, len(side))
	for node, half := range side {
		index[node] = len(members[half])
		members[half], nodes[half] = append(members[half], int32(node)), append(nodes[half], s.nodes[node])
	}
	induce := func(half uint8) *subgraph {
		return s.induce(members[half], nodes[half], func(node int32) (int, bool) { return index[node], side[node] == half })
	}
	return induce(0), induce(1)
}

// sidesByComponent deals the components to sides 0 and 1, as evenly as largest-first does.
// It returns nil if there is only one.
func (s *subgraph) sidesByComponent() []uint8 {
	var w walk
	var components [][]int32
	seen := make([]bool, len(s.nodes))
	for node := range seen {
		if seen[node] {
			continue
		}
		w.cover(s.adjacency, int32(node))
		if len(w.reached) == len(seen) {
			return nil
		}
		for _, member := range w.reached {
			seen[member] = true
		}
		components = append(components, slices.Clone(w.reached))
	}
	slices.SortStableFunc(components, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
	side := make([]uint8, len(seen))
	var sizes [2]int
	for _, component := range components {
		var half uint8
		if sizes[1] < sizes[0] {
			half = 1
		}
		sizes[half] += len(component)
		for _, member := range component {
			side[member] = half
		}
	}
	return side
}

// sidesBySpectrum puts the nodes on sides 0 and 1 by their signs in the Fiedler vector.
func (s *subgraph) sidesBySpectrum() []uint8 {
	side, vector := make([]uint8, len(s.nodes)), newLaplacian(s).fiedler()
	for node, x := range vector {
		if (x > 0) != (vector[0] > 0) {
			side[node] = 1
		}
	}
	// Only bandwidths so unlike that rounding loses some can leave every sign the same.
	if !slices.Contains(side, 1) {
		for node := len(side) / 2; node < len(side); node++ {
			side[node] = 1
		}
	}
	return side
}
