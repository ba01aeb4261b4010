package topology

import "slices"

// HostsByProximity returns all hosts in an order in which near hosts stand together: those of
// a rack, then the racks of a pod, and so on. Each call computes it anew.
//
// It walks depth first, and climbs to a switch farther from the hosts only when nothing lower is left.
func (g *Graph) HostsByProximity() []int32 {
	hosts := make([]int32, g.hosts)
	for h := range hosts {
		hosts[h] = int32(h)
	}
	var fromHosts walk
	fromHosts.cover(g.links, hosts...)

	order := make([]int32, 0, g.hosts)
	visited := make([]bool, g.Nodes())
	var pending tieredStack
	for _, root := range hosts {
		for node, ok := root, true; ok; node, ok = pending.pop() {
			if visited[node] {
				continue
			}
			visited[node] = true
			if int(node) < g.hosts {
				order = append(order, node)
			}
			for _, next := range slices.Backward(g.Neighbors(node)) {
				if !visited[next] {
					pending.push(next, int(fromHosts.depth[next]))
				}
			}
		}
	}
	return order
}

// tieredStack hands out the newest node of its lowest tier.
type tieredStack struct {
	tiers  [][]int32
	lowest int // the tiers under it are empty
}

func (s *tieredStack) push(node int32, tier int) {
	for len(s.tiers) <= tier {
		s.tiers = append(s.tiers, nil)
	}
	s.tiers[tier], s.lowest = append(s.tiers[tier], node), min(s.lowest, tier)
}

func (s *tieredStack) pop() (node int32, ok bool) {
	for ; s.lowest < len(s.tiers); s.lowest++ {
		if nodes := s.tiers[s.lowest]; len(nodes) > 0 {
			s.tiers[s.lowest] = nodes[:len(nodes)-1]
			return nodes[len(nodes)-1], true
		}
	}
	return 0, false
}
