package topology

import (
	"math"
	"slices"
)

const unseen = -1

// walk is a breadth-first search. Starting it again costs only as much as it had reached.
type walk struct {
	depth    []int32 // per node, or unseen
	reached  []int32 // in order of depth
	expanded int     // reached[expanded:] is the frontier
	work     int     // links that leave the frontier
}

func (w *walk) start(links adjacency, sources ...int32) {
	if w.depth == nil {
		w.depth = slices.Repeat([]int32{unseen}, links.nodes())
	}
	for _, node := range w.reached {
		w.depth[node] = unseen
	}
	w.reached, w.expanded, w.work = append(w.reached[:0], sources...), 0, 0
	for _, node := range sources {
		w.depth[node] = 0
		w.work += len(links.of(node))
	}
}

// step goes one link deeper and returns the nodes that it finds there.
func (w *walk) step(links adjacency) []int32 {
	frontier := w.reached[w.expanded:]
	w.expanded, w.work = len(w.reached), 0
	for _, node := range frontier {
		depth := w.depth[node] + 1
		for _, next := range links.of(node) {
			if w.depth[next] == unseen {
				w.depth[next] = depth
				w.reached = append(w.reached, next)
				w.work += len(links.of(next))
			}
		}
	}
	return w.reached[w.expanded:]
}

// cover finds the depth of every node that can be reached from the sources.
func (w *walk) cover(links adjacency, sources ...int32) {
	for w.start(links, sources...); w.work > 0; {
		w.step(links)
	}
}

// meet returns the distance between two different nodes, or unseen, by walking from both.
func meet(links adjacency, near, far *walk, a, b int32) int32 {
	near.start(links, a)
	far.start(links, b)
	for near.work > 0 && far.work > 0 {
		if far.work < near.work {
			near, far = far, near
		}
		for _, node := range near.step(links) {
			if far.depth[node] != unseen {
				return near.depth[node] + far.depth[node]
			}
		}
	}
	return unseen
}

// MeanBandwidths returns, for each host, the mean bandwidth of the links on a shortest path to it from a node:
// of several, the one with the highest mean. That is infinite for the node itself, and 0 where there is no path.
func (g *Graph) MeanBandwidths(from int32) []float64 {
	var w walk
	w.cover(g.links, from)
	sums := make([]float64, g.Nodes())
	for _, node := range w.reached {
		for i, next := range g.Neighbors(node) {
			if w.depth[next] == w.depth[node]+1 {
				sums[next] = max(sums[next], sums[node]+g.Bandwidths(node)[i])
			}
		}
	}
	means := make([]float64, g.hosts)
	for h := range means {
		if depth := w.depth[h]; depth > 0 {
			means[h] = sums[h] / float64(depth)
		} else if depth == 0 {
			means[h] = math.Inf(1)
		}
	}
	return means
}
