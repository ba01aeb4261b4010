package placement

import "github.com/vmpack/vmpack/instance"

// Traits is a set of properties that a search may rely on. A term has only those that termTraits gives it,
// so a new one is safe: it rules out every shortcut.
type Traits uint8

// The traits.
const (
	// Rising: placing a VM never lowers the term.
	Rising Traits = 1 << iota
	// Anonymous: hosts of one type are interchangeable.
	Anonymous
	// Separable: the term is a sum over hosts, so that separate sets of them can be solved apart.
	Separable
	// RunningCost: the term is a part of Problem.RunningCost.
	RunningCost
	// Assigned: the term is a part of Problem.AssignmentCost.
	Assigned
)

var termTraits = [instance.TermCount]Traits{
	instance.Power:      Rising | Anonymous | Separable | RunningCost,
	instance.Hosts:      Rising | Anonymous | Separable | RunningCost,
	instance.Cost:       Rising | Anonymous | Separable | RunningCost,
	instance.Wastage:    Anonymous | Separable,
	instance.Imbalance:  Anonymous,
	instance.Traffic:    Rising,
	instance.Remote:     Rising | Separable | Assigned,
	instance.Migrations: Rising | Separable | Assigned,
}

// Lacking returns the terms that count and have none of some traits. Migrations do not count unless VMs are running.
func (p *Problem) Lacking(anyOf Traits) (terms []instance.Term) {
	for term := range instance.TermCount {
		if p.Weights[term] > 0 && termTraits[term]&anyOf == 0 && (term != instance.Migrations || p.Running()) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Is reports whether every term that counts has a trait.
func (p *Problem) Is(trait Traits) bool { return len(p.Lacking(trait)) == 0 }
