package explain

import (
	"github.com/vmpack/vmpack/solve/plan"
)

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

// Setbacks rewrites the reasons of the VMs that are unplaced for want of a safe plan.
func Setbacks(unplaced []Unplaced, best, withheld plan.Outcome) {
	for i, u := range unplaced {
		if setback := max(best.Setbacks[u.VM], withheld.Setbacks[u.VM]); setback != 0 && !u.CannotFit {
			unplaced[i].Reason = unplacedBy[setback]
		}
	}
}

// Withheld says why a placement had to be cut back, or nothing if it had not.
func Withheld(outcome plan.Outcome) string {
	// Later setbacks of a retreat follow from the first, and those are always Blocked.
	var cause plan.Setback
	for _, setback := range outcome.Setbacks {
		cause = max(cause, setback)
	}
	return withheldBy[cause]
}
