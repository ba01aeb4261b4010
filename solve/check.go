package solve

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Verdict is what Check finds. The assignment is valid if Faults.Count is 0.
type Verdict struct {
	Evaluation
	Faults Faults
}

// Check verifies and prices an assignment: for each VM, the index of its host or instance.None.
// The weights replace single ones of the instance's objective. Broken rules are in the verdict;
// the error is for weights or an assignment that do not belong to the instance.
// It looks at the placement alone; a Claim also verifies a plan and a failover proof.
//
// Check works from the instance alone, in linear time. On purpose it shares no code with
// placement.State, so that a mistake in either shows.
func Check(in *instance.Instance, assignment []int32, weights map[instance.Term]float64) (*Verdict, error) {
	if err := checkIndices(in, assignment); err != nil {
		return nil, err
	}
	problem, err := price(in, weights)
	if err != nil {
		return nil, err
	}
	return check(problem, assignment, plan.Plan{}, false), nil
}

func checkIndices(in *instance.Instance, assignment []int32) error {
	if len(assignment) != len(in.VMs) {
		return fmt.Errorf("the assignment has %d VMs, the instance %d", len(assignment), len(in.VMs))
	}
	for v, h := range assignment {
		if h < instance.None || int(h) >= len(in.Hosts) {
			return fmt.Errorf("VM %q is assigned to index %d, but there are %d hosts", in.VMs[v].ID, h, len(in.Hosts))
		}
	}
	return nil
}

// check also verifies the waves and the restarts of a plan, each unless it is nil.
func check(p *placement.Problem, assignment []int32, planned plan.Plan, interrupted bool) *Verdict {
	a := newAudit(p.Instance, assignment)
	if planned.Waves != nil {
		a.checkWaves(p, planned.Waves)
	}
	if planned.Restarts != nil {
		a.checkRestarts(p, planned.Restarts)
	}
	a.markStandby(planned.Restarts)
	hosts := a.activeHosts()
	e := Evaluation{
		Instance: p.Instance, Assignment: assignment, Plan: planned, Unplaced: a.explain(p, interrupted),
		Objective: a.objective(hosts, p.Weights), Hosts: hosts, Metrics: measure(p.Instance, hosts),
	}
	e.KeptOn = a.keptOn(p, &e)
	if p.Running() {
		e.Change = compareWithCurrent(p, &e)
	}
	return &Verdict{Evaluation: e, Faults: a.faults}
}

// audit is one assignment under examination.
type audit struct {
	*instance.Instance
	assignment []int32
	load       []int64  // hosts × resources
	guests     []guests // per host
	standby    []bool   // per host
	faults     Faults
}

// newAudit fills the hosts, and notes every rule that the placement breaks.
func newAudit(in *instance.Instance, assignment []int32) *audit {
	a := &audit{
		Instance: in, assignment: assignment,
		load: make([]int64, len(in.Hosts)*len(in.Resources)), guests: make([]guests, len(in.Hosts)), standby: make([]bool, len(in.Hosts)),
	}
	a.checkHosts()
	a.checkRules()
	a.checkDrains()
	return a
}

// guests counts the VMs of a host or a domain. Stranded VMs are unplaced but run there;
// arrivals are those of the placed ones that come from another host or from none.
type guests struct{ placed, stranded, arrivals int32 }

func (g guests) all() int32 { return g.placed + g.stranded }

// admit counts VM v among the guests of the place where it runs.
func (a *audit) admit(g *guests, v int32) {
	if a.assignment[v] == instance.None {
		g.stranded++
		return
	}
	g.placed++
	if a.assignment[v] != a.VMs[v].Current {
		g.arrivals++
	}
}

// runsOn returns the host on which VM v is placed or stranded, or None.
func runsOn(in *instance.Instance, assignment []int32, v int32) int32 {
	if h := assignment[v]; h != instance.None {
		return h
	}
	return in.VMs[v].Current
}

func (a *audit) runsOn(v int32) int32 { return runsOn(a.Instance, a.assignment, v) }

func (a *audit) loadOf(h int32) []int64 {
	return a.load[int(h)*len(a.Resources):][:len(a.Resources)]
}

// checkHosts fills the hosts. Placed VMs must fit together, and arrivals must also leave stranded VMs their room.
func (a *audit) checkHosts() {
	var stranded []int32
	for v := range int32(len(a.VMs)) {
		if h := a.assignment[v]; h != instance.None {
			if found := obstacleTo(a.Instance, v, h); found.kind != noObstacle && found.kind != draining {
				a.faults.addf("VM %q may not run on host %q, which is %s", a.VMs[v].ID, a.Hosts[h].ID, found.describe(a.Instance))
			}
			a.put(v, h)
		} else if a.VMs[v].Current != instance.None {
			stranded = append(stranded, v)
		}
	}
	overloaded := make([]bool, len(a.Hosts))
	for h := range int32(len(a.Hosts)) {
		overloaded[h] = a.checkLoad(h, "")
	}
	for _, v := range stranded {
		a.put(v, a.VMs[v].Current)
	}
	for h, g := range a.guests {
		if g.stranded > 0 && g.arrivals > 0 && !overloaded[h] {
			a.checkLoad(int32(h), ", with the unplaced VMs that still run on it")
		}
	}
}

// checkDrains has one fault for each host, and comes last: a rack under maintenance would else crowd all other faults off the list.
func (a *audit) checkDrains() {
	for h, g := range a.guests {
		if g.placed > 0 && a.Hosts[h].State == instance.Drain {
			a.faults.addf("host %q is draining, but holds %d of the VMs", a.Hosts[h].ID, g.placed)
		}
	}
}

func (a *audit) put(v, h int32) {
	const ceiling = 1 << 62 // above every limit; only a faulty assignment gets there, and must not overflow
	load := a.loadOf(h)
	for r, amount := range a.Demand(v) {
		load[r] = min(load[r]+amount, ceiling)
	}
	a.admit(&a.guests[h], v)
}

func (a *audit) checkLoad(h int32, remark string) (overloaded bool) {
	limit := a.TypeOf(h).Limit
	for r, load := range a.loadOf(h) {
		if load > limit[r] {
			a.faults.addf("host %q is over its limit: it holds %.12g %s of a capacity of %.12g%s",
				a.Hosts[h].ID, float64(load)*a.Resources[r].Unit, a.Resources[r].Name, a.TypeOf(h).Capacity[r], remark)
			overloaded = true
		}
	}
	return overloaded
}
