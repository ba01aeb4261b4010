package htes

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// hMatch is the paper's formula (1): how far apart the free shares of a host's resources are under a load.
func hMatch(load []int64, full []float64) float64 {
	lowest, highest := math.Inf(1), 0.0
	for r, amount := range load {
		if full[r] > 0 {
			used := float64(amount) / full[r]
			lowest, highest = min(lowest, used), max(highest, used)
		}
	}
	return max(0, highest-lowest)
}

// newMatcher indexes the hosts among the nodes of a subtree under a rule.
func newMatcher(s *placement.State, nodes []int32, rule pricing.Rule) *pricing.Index {
	hosts := slices.DeleteFunc(slices.Clone(nodes), func(node int32) bool { return !takesVMs(s.Problem, node) })
	return pricing.NewIndex(s, hosts, rule)
}

func matchRule(s *placement.State) pricing.Rule {
	p, shapes := s.Problem, pricing.Shapes{State: s}
	return pricing.Rule{
		Price: func(_, h int32, load []int64) float64 { return hMatch(load, p.TypeOf(h).Full) },
		Grain: 1e-11, Scales: shapes.Scales(), Describe: shapes.Describe,
		Floor: func(v int32, box *pricing.Box) float64 {
			spread, _, _ := box.LeastSpread(p.Demand(v), nil)
			return spread
		},
	}
}

// smallestRule is matchRule for the hosts in use. Of the empty ones, the smallest is best.
func smallestRule(s *placement.State) pricing.Rule {
	match, rule := matchRule(s), matchRule(s)
	rule.Price = func(v, h int32, load []int64) float64 {
		if !s.IsActive(h) {
			return 0
		}
		return match.Price(v, h, load)
	}
	rule.Floor = func(v int32, box *pricing.Box) float64 {
		if !box.Active {
			return 0
		}
		return match.Floor(v, box)
	}
	rule.Tie = func(h int32) float64 {
		if s.IsActive(h) {
			return 0
		}
		return s.FreeRoom(h)
	}
	return rule
}

// takesVMs reports whether a node of the tree is a host that is open to arrivals.
func takesVMs(p *placement.Problem, node int32) bool {
	return int(node) < len(p.Hosts) && p.Hosts[node].State == instance.On
}
