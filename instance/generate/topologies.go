package generate

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	linksPerNode = 2
	waxmanReach  = 0.2 * math.Sqrt2 // a fifth of the unit square's diagonal
)

// waxman places nodes in a square. A link gets less likely, exponentially, with its length.
func waxman(rng *rand.Rand, nodes int) [][2]int {
	x, y := make([]float64, nodes), make([]float64, nodes)
	for node := range nodes {
		x[node], y[node] = rng.Float64(), rng.Float64()
	}
	return growNetwork(nodes, func(node int, _ [][2]int) int {
		for {
			other := rng.IntN(node)
			if rng.Float64() < math.Exp(-math.Hypot(x[node]-x[other], y[node]-y[other])/waxmanReach) {
				return other
			}
		}
	})
}

// barabasiAlbert links to a node in proportion to the links that it already has.
func barabasiAlbert(rng *rand.Rand, nodes int) [][2]int {
	return growNetwork(nodes, func(_ int, links [][2]int) int {
		if len(links) == 0 {
			return 0
		}
		return links[rng.IntN(len(links))][rng.IntN(2)]
	})
}

// growNetwork adds one node after another and links each to different earlier ones, which choose
// draws given the links so far. The result is connected.
func growNetwork(nodes int, choose func(node int, links [][2]int) int) [][2]int {
	var links [][2]int
	for node := 1; node < nodes; node++ {
		earlier := len(links)
		for len(links) < earlier+min(linksPerNode, node) {
			if link := [2]int{node, choose(node, links[:earlier])}; !slices.Contains(links[earlier:], link) {
				links = append(links, link)
			}
		}
	}
	return links
}
