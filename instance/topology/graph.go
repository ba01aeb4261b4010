// Package topology holds the network among hosts and switches, and measures distances in it.
package topology

import (
	"cmp"
	"slices"
)

// Link joins two nodes in both directions.
type Link struct {
	A, B      int32
	Bandwidth float64
}

// Graph is an undirected network whose first nodes are the hosts. It is safe for concurrent use.
type Graph struct {
	hosts      int
	links      adjacency
	bandwidths []float64 // beside links.targets
	distances  *distances
}

// New returns the graph of the given links among hosts + switches nodes. Parallel links become
// one with their summed bandwidth, and a link from a node to itself is dropped.
func New(hosts, switches int, links []Link) *Graph {
	type end struct {
		node      int32
		bandwidth float64
	}
	nodes := hosts + switches
	next := make([]int32, nodes+1) // where each node's next end goes; after filling, where its ends stop
	for _, link := range links {
		next[link.A+1]++
		next[link.B+1]++
	}
	for node := range nodes {
		next[node+1] += next[node]
	}
	ends := make([]end, 2*len(links))
	for _, link := range links {
		ends[next[link.A]] = end{link.B, link.Bandwidth}
		next[link.A]++
		ends[next[link.B]] = end{link.A, link.Bandwidth}
		next[link.B]++
	}

	g := &Graph{hosts: hosts, bandwidths: make([]float64, 0, len(ends))}
	g.links = adjacency{starts: make([]int32, 1, nodes+1), targets: make([]int32, 0, len(ends))}
	start := int32(0)
	for node, stop := range next[:nodes] {
		own := ends[start:stop]
		start = stop
		slices.SortFunc(own, func(a, b end) int { return cmp.Compare(a.node, b.node) })
		for i, e := range own {
			switch {
			case e.node == int32(node):
			case i > 0 && e.node == own[i-1].node:
				g.bandwidths[len(g.bandwidths)-1] += e.bandwidth
			default:
				g.links.targets = append(g.links.targets, e.node)
				g.bandwidths = append(g.bandwidths, e.bandwidth)
			}
		}
		g.links.endNode()
	}
	g.distances = newDistances(g.links, hosts)
	return g
}

// Nodes returns the number of hosts and switches.
func (g *Graph) Nodes() int { return g.links.nodes() }

// Hosts returns the number of hosts. They are the nodes 0 to Hosts()-1.
func (g *Graph) Hosts() int { return g.hosts }

// Neighbors returns the nodes that are linked to node, ascending. The slice must not be changed.
func (g *Graph) Neighbors(node int32) []int32 { return g.links.of(node) }

// Bandwidths returns the bandwidth of the link to each of Neighbors(node). The slice must not be changed.
func (g *Graph) Bandwidths(node int32) []float64 {
	return slices.Clip(g.bandwidths[g.links.starts[node]:g.links.starts[node+1]])
}

// CutOffHost returns a host that no path joins to host 0, if there is one.
func (g *Graph) CutOffHost() (host int32, found bool) {
	if g.hosts == 0 {
		return 0, false
	}
	var w walk
	w.cover(g.links, 0)
	h := slices.Index(w.depth[:g.hosts], unseen)
	return int32(h), h >= 0
}

// adjacency lists the neighbors of every node, one node after another.
type adjacency struct {
	starts  []int32
	targets []int32
}

func (a adjacency) nodes() int { return len(a.starts) - 1 }

func (a adjacency) of(node int32) []int32 {
	return slices.Clip(a.targets[a.starts[node]:a.starts[node+1]])
}

// endNode gives the targets that were appended since the last call to a new node.
func (a *adjacency) endNode() { a.starts = append(a.starts, int32(len(a.targets))) }
