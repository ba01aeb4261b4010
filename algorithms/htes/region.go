package htes

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/instance/topology"
	"github.com/vmpack/vmpack/solve/placement"
)

// region is the subtree that serves a queue, with the way up from it.
type region struct {
	state    *placement.State
	rule     pricing.Rule
	path     []*topology.Part // the subtree, its parent, and so on to the site
	matchers []*pricing.Index // for as much of the path as a VM has had to climb
}

// newRegion finds the smallest subtree in which alpha hosts for each queued VM have room for the smallest
// of them. If there is none, it is the whole tree.
func newRegion(s *placement.State, tree *topology.Part, queue []int32, alpha float64, rule pricing.Rule) *region {
	p := s.Problem
	smallest := p.Demand(slices.MinFunc(queue, func(a, b int32) int { return cmp.Compare(p.Size(a), p.Size(b)) }))
	// The margin keeps a product such as 1.1 × 10 from rounding up past a whole number.
	needed := int(math.Ceil(alpha*float64(len(queue)) - 1e-9))
	enough := func(part *topology.Part) bool {
		count := 0
		for _, node := range part.Nodes {
			if takesVMs(p, node) && placement.Within(smallest, s.Free(node)) {
				count++
				if count == needed {
					return true
				}
			}
		}
		return false
	}
	return &region{state: s, rule: rule, path: descend(tree, enough)}
}

// descend returns the path up to root from the smallest part below it that is enough, or root alone.
func descend(root *topology.Part, enough func(*topology.Part) bool) []*topology.Part {
	var best []*topology.Part
	for _, half := range root.Halves {
		if !enough(half) {
			continue
		}
		if path := descend(half, enough); best == nil || len(path[0].Nodes) < len(best[0].Nodes) {
			best = path
		}
	}
	return append(best, root)
}

func (r *region) chooser(stopped func() bool) placement.Chooser {
	return placement.Chooser{Pick: r.pick, Changed: r.changed, Stopped: stopped}
}

// pick returns the best match for VM v in the subtree, and climbs while there is none.
//
// The paper doubles an empty host's HMatch, and also fills the hosts in use first; the second rule
// leaves the first nothing to decide.
func (r *region) pick(v int32) int32 {
	for level, part := range r.path {
		if level == len(r.matchers) {
			r.matchers = append(r.matchers, newMatcher(r.state, part.Nodes, r.rule))
		}
		if h := r.matchers[level].ActiveFirst(v); h != placement.None {
			return h
		}
	}
	return placement.None
}

func (r *region) changed(h int32) {
	for _, m := range r.matchers {
		m.Update(h)
	}
}
