package solve

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// Front asks a run for trade-offs.
type Front struct {
	Terms []instance.Term
	// Offer is given the assignment of every offer, better or not. It may keep it, and workers call it at once.
	Offer func(assignment []int32)
}

// SeeksFront reports whether offers count that do not lower the total.
func (j *Job) SeeksFront() bool { return j.front != nil }

// Terms returns the objectives of a multi-objective method: those of the front, or else the terms that have a weight.
func (j *Job) Terms() (terms []instance.Term) {
	if j.front != nil {
		return j.front.Terms
	}
	for term := range instance.TermCount {
		if j.Problem.Weights[term] > 0 {
			terms = append(terms, term)
		}
	}
	return terms
}

func (j *Job) observe(s *placement.State) {
	if j.front != nil {
		j.front.Offer(s.Assignment(nil))
	}
}
