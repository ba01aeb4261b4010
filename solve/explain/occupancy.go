package explain

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

// Each kind of explanation may hold VMs against so many hosts in all, since it counts against the time limit.
const (
	occupancySteps      = 50_000
	occupancyStepsPerVM = 4
)

// occupancy tells what keeps a VM off the hosts as an audited assignment fills them.
type occupancy struct {
	*instance.Instance
	audit   *check.Audit
	problem *placement.Problem
	state   *placement.State // with the assignment; nil until a rule is asked
	steps   int              // that are left
}

func newOccupancy(p *placement.Problem, a *check.Audit) *occupancy {
	return &occupancy{
		Instance: p.Instance, audit: a, problem: p,
		steps: occupancySteps + occupancyStepsPerVM*len(p.VMs),
	}
}

func (o *occupancy) exhausted() bool { return o.steps < 0 }

// obstacle returns the first thing that keeps VM v off host h, of the given rules of that VM and all else.
func (o *occupancy) obstacle(v, h int32, rules []int32) check.Obstacle {
	o.steps -= 1 + len(rules)
	if found := check.ObstacleAlone(o.problem, v, h); found.Kind != check.NoObstacle {
		return found
	}
	here, load, limit := o.audit.RunsOn(v) == h, o.audit.LoadOf(h), o.TypeOf(h).Limit
	for r, amount := range o.Demand(v) {
		if here {
			amount = 0 // the load has it already
		}
		if load[r] > limit[r]-amount {
			return check.Obstacle{Kind: check.TooFull, Index: int32(r)}
		}
	}
	for _, rule := range rules {
		if o.breaks(rule, v, h) {
			return check.Obstacle{Kind: check.AgainstRule, Index: rule}
		}
	}
	return check.Obstacle{}
}

// breaks reports whether VM v on host h would break rule i, with the rule's other VMs where they are.
func (o *occupancy) breaks(i, v, h int32) bool {
	if o.state == nil {
		o.state = o.problem.Start()
		o.state.Assign(o.audit.Assignment)
	}
	return !o.state.Keeps(i, v, h)
}
