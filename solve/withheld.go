package solve

import (
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Withheld tells of a placement that scores better than the result, but cannot be acted on safely.
type Withheld struct {
	placement.Score
	Reason string
}

// What a setback means for one unplaced VM, and for a whole placement.
var (
	unplacedBy = map[plan.Setback]string{
		plan.Blocked:     notFound + " that a safe migration plan reaches",
		plan.OverBudget:  notFound + " within max_migrations",
		plan.Unprotected: notFound + " from which it could restart after a host failure",
	}
	withheldBy = map[plan.Setback]string{
		plan.Blocked:     "it cannot be reached: VMs block each other, and no third host has room to park one",
		plan.OverBudget:  "it cannot be reached within max_migrations",
		plan.Unprotected: "it does not survive every host failure",
	}
)

// explainSetbacks says where the result is worse than a placement that was found, and why.
func (r *Result) explainSetbacks(best, withheld plan.Outcome) {
	for i, u := range r.Unplaced {
		if setback := max(best.Setbacks[u.VM], withheld.Setbacks[u.VM]); setback != 0 && !u.CannotFit {
			r.Unplaced[i].Reason = unplacedBy[setback]
		}
	}
	// Later setbacks of a retreat follow from the first, and those are always Blocked.
	var cause plan.Setback
	for _, setback := range withheld.Setbacks {
		cause = max(cause, setback)
	}
	if cause != 0 && withheld.Score.Better(best.Score) {
		r.Withheld = &Withheld{withheld.Score, withheldBy[cause]}
	}
}
