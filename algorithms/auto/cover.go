package auto

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// cover is where each VM restarts if its host fails, summed by pairs of hosts.
type cover struct {
	problem  *placement.Problem
	restarts []int32    // per VM, or None
	claimOf  []*claim   // per VM, or nil
	from     [][]*claim // per failed host
	into     [][]*claim // per target
	unused   []*claim
}

// claim is the VMs that restart on one host if another fails.
type claim struct {
	failed, target int32
	slot           int // in the target's list
	vms            []int32
	load           []int64
	penalty        float64
}

func newCover(p *placement.Problem) *cover {
	return &cover{
		problem: p, restarts: slices.Repeat([]int32{placement.None}, len(p.VMs)), claimOf: make([]*claim, len(p.VMs)),
		from: make([][]*claim, len(p.Hosts)), into: make([][]*claim, len(p.Hosts)),
	}
}

// add lets VM v, which has no restart, restart on the target if the other host fails.
func (c *cover) add(v, failed, target int32) {
	cl := c.claim(failed, target)
	cl.vms = append(cl.vms, v)
	for k, amount := range c.problem.Demand(v) {
		cl.load[k] += amount
	}
	c.restarts[v], c.claimOf[v] = target, cl
}

func (c *cover) claim(failed, target int32) (cl *claim) {
	for _, known := range c.from[failed] {
		if known.target == target {
			return known
		}
	}
	if last := len(c.unused) - 1; last >= 0 {
		cl, c.unused = c.unused[last], c.unused[:last]
	} else {
		cl = &claim{load: make([]int64, len(c.problem.Resources))}
	}
	cl.failed, cl.target, cl.slot, cl.penalty = failed, target, len(c.into[target]), 0
	c.from[failed], c.into[target] = append(c.from[failed], cl), append(c.into[target], cl)
	return cl
}

// remove takes the restart from VM v, which has one.
func (c *cover) remove(v int32) {
	cl := c.claimOf[v]
	c.restarts[v], c.claimOf[v] = placement.None, nil
	cl.vms = withoutIndex(cl.vms, slices.Index(cl.vms, v))
	for k, amount := range c.problem.Demand(v) {
		cl.load[k] -= amount
	}
	if len(cl.vms) > 0 {
		return
	}
	into := c.into[cl.target]
	into[len(into)-1].slot = cl.slot
	c.into[cl.target] = withoutIndex(into, cl.slot)
	c.from[cl.failed] = withoutIndex(c.from[cl.failed], slices.Index(c.from[cl.failed], cl))
	c.unused = append(c.unused, cl)
}
