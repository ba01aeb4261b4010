package auto

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// parts is a search for each region of a problem, which puts their best placements together.
// Each then has LPs of its own: one for all would take the hosts of every region to be open to every VM.
type parts struct {
	whole             *search
	regions           []region
	subsearches       []*subsearch
	strict            bool
	merged            []placement.Score // per part: the score of what is in the assignment
	state             *placement.State
	current, restarts []int32
}

// splitName is the name by which tests switch this off, like an operator.
const splitName = "split"

// newParts returns nil if the problem does not split, or only into sites that cannot hold their VMs.
func (s *search) newParts() *parts {
	regions, strict := split(s.Problem)
	if regions == nil || s.switchedOff[splitName] {
		return nil
	}
	c := &parts{whole: s, regions: regions, strict: strict,
		subsearches: make([]*subsearch, len(regions)), state: s.start.Clone()}
	c.current, c.restarts = c.state.Assignment(nil), slices.Repeat([]int32{placement.None}, len(s.Problem.VMs))
	s.Parallel(len(regions), func(_, i int) {
		if r := regions[i]; !s.Stopped() {
			part := newSearch(s.Part(r.vms, r.hosts, r.rules), s.switchedOff)
			part.best = part.firstAnswer()
			c.subsearches[i] = part.newSubsearch()
		}
	})
	if slices.Contains(c.subsearches, nil) {
		c.stop()
		return nil
	}
	c.merged = slices.Repeat([]placement.Score{{Unplaced: -1}}, len(regions))
	c.merge()
	if !strict && c.state.Score().Unplaced > s.best.Score().Unplaced {
		c.stop()
		return nil
	}
	return c
}

// merge offers the parts' best placements as one, and the sum of their bounds where that holds.
func (c *parts) merge() {
	bound, changed := 0.0, false
	for i, d := range c.subsearches {
		d.search.catchUp()
		bound += d.search.bound
		if d.search.score == c.merged[i] {
			continue
		}
		c.merged[i], changed = d.search.score, true
		r := &c.regions[i]
		for v, vm := range r.vms {
			c.current[vm] = r.hostOfWhole(d.search.best.Host(int32(v)))
			if d.search.restarts != nil {
				c.restarts[vm] = r.hostOfWhole(d.search.restarts[v])
			}
		}
	}
	if changed {
		c.state.Assign(c.current)
		c.whole.OfferWithRestarts(c.state, c.restarts)
	}
	if c.strict {
		c.whole.RaiseBound(bound)
	}
}

func (c *parts) stop() {
	for _, d := range c.subsearches {
		if d != nil {
			d.stop()
		}
	}
}
