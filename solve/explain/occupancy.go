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
	members map[int32]map[int32]int32 // per rule that was asked about: its VMs in each domain
	steps   int                       // that are left
}

func newOccupancy(p *placement.Problem, a *check.Audit) *occupancy {
	return &occupancy{
		Instance: p.Instance, audit: a, problem: p, members: map[int32]map[int32]int32{},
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
	rule, members := o.Rules[i], o.membersOf(i)
	own, target := o.countedIn(rule, v), check.Domain(o.Instance, rule, h)
	if rule.Kind == instance.Apart {
		if own == target {
			return members[target] > rule.Max
		}
		return members[target] >= rule.Max
	}
	alone := len(members) == 0 || members[own] == 1
	return !alone && members[target] == 0
}

func (o *occupancy) membersOf(i int32) map[int32]int32 {
	members, known := o.members[i]
	if !known {
		members = map[int32]int32{}
		for _, v := range o.Rules[i].VMs {
			if domain := o.countedIn(o.Rules[i], v); domain != instance.None {
				members[domain]++
			}
		}
		o.members[i] = members
		o.steps -= len(o.Rules[i].VMs)
	}
	return members
}

// countedIn returns the domain in which a rule counts VM v. Stranded VMs keep others at a distance, but tie none to them.
func (o *occupancy) countedIn(rule instance.Rule, v int32) int32 {
	if rule.Kind == instance.Apart {
		return check.Domain(o.Instance, rule, o.audit.RunsOn(v))
	}
	return check.Domain(o.Instance, rule, o.audit.Assignment[v])
}
