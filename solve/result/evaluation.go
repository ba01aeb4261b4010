package result

import (
	"iter"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/explain"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Evaluation is an assignment and all that follows from it.
type Evaluation struct {
	Instance *instance.Instance
	// Assignment holds, for each of Instance.VMs, an index into Instance.Hosts or instance.None.
	Assignment []int32
	Unplaced   []explain.Unplaced // in the instance's order
	Plan       plan.Plan
	Objective  check.Objective
	Hosts      []check.HostUse // the active ones, in the instance's order
	Metrics    check.Metrics
	KeptOn     []explain.KeptOn // the emptiest first, and a hundred at most
	Change     *Change          // nil unless VMs are running
}

// Verdict is what Evaluate finds. The assignment is valid if Faults.Count is 0.
type Verdict struct {
	Evaluation
	Faults check.Faults
}

// Evaluate verifies, prices and explains an assignment, and the waves and the restarts of its plan unless they are nil.
func Evaluate(p *placement.Problem, assignment []int32, planned plan.Plan, interrupted bool) *Verdict {
	a := check.Placement(p.Instance, assignment, planned.Restarts)
	a.CheckPlan(p, planned)
	hosts := a.ActiveHosts()
	e := Evaluation{
		Instance: p.Instance, Assignment: assignment, Plan: planned, Unplaced: explain.UnplacedVMs(p, a, interrupted),
		Objective: a.Objective(hosts, p.Weights), Hosts: hosts, Metrics: check.Measure(p.Instance, hosts),
	}
	moves := max(planned.Moves(), int(e.Objective.Terms[instance.Migrations]))
	e.KeptOn = explain.KeptOnHosts(p, a, hosts, moves)
	if p.Running() {
		e.Change = compareWithCurrent(p, &e)
	}
	return &Verdict{Evaluation: e, Faults: a.Faults}
}

// Placements yields the id of each placed VM and the id of its host, in the instance's order.
// maps.Collect turns it into a map.
func (e *Evaluation) Placements() iter.Seq2[string, string] {
	return func(yield func(vm, host string) bool) {
		for v, h := range e.Assignment {
			if h != instance.None && !yield(e.Instance.VMs[v].ID, e.Instance.Hosts[h].ID) {
				return
			}
		}
	}
}
