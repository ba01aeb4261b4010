package testkit

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// Solve runs an algorithm, and fails the test if the result breaks a rule, is mispriced or refutes a bound of the run.
func Solve(tb testing.TB, in *instance.Instance, algorithm solve.Algorithm, options solve.Options) *solve.Result {
	tb.Helper()
	result, err := solve.Run(tb.Context(), in, algorithm, options)
	if err != nil {
		tb.Fatalf("%s: %v", in.Name, err)
	}
	for _, point := range result.Trace {
		if total := result.Objective.Total; len(result.Unplaced) == 0 && point.Bound > total*(1+1e-6)+1e-12 {
			tb.Fatalf("%s: the bound %g is above the total %g", in.Name, point.Bound, total)
		}
	}
	return result
}

// Score returns the place of an evaluation in the objective's order.
func Score(e solve.Evaluation) placement.Score {
	score := placement.Score{Unplaced: len(e.Unplaced), Total: e.Objective.Total}
	for _, u := range e.Unplaced {
		if e.Instance.VMs[u.VM].Current != instance.None {
			score.Stranded++
		}
	}
	return score
}

// SameScore reports whether two scores differ by no more than rounding.
func SameScore(a, b placement.Score) bool {
	return a.Stranded == b.Stranded && a.Unplaced == b.Unplaced && math.Abs(a.Total-b.Total) <= 1e-9*(1+math.Abs(b.Total))
}

// Judge scores an assignment from scratch. The error names the rules that it breaks.
func Judge(in *instance.Instance, assignment []int32) (placement.Score, error) {
	verdict, err := solve.Check(in, assignment, nil)
	if err != nil {
		return placement.Score{}, err
	}
	return Score(verdict.Evaluation), verdict.Faults.Err()
}

// Optimum returns the best score and an assignment that has it. It judges up to (hosts + 1)^VMs
// assignments, those with unplaced VMs included, so it suits about 6 VMs on 3 hosts.
func Optimum(in *instance.Instance) (best placement.Score, assignment []int32) {
	return OptimumAmong(in, func([]int32) bool { return true })
}

// OptimumAmong is Optimum over the valid assignments that eligible accepts.
func OptimumAmong(in *instance.Instance,
	eligible func(assignment []int32) bool) (best placement.Score, assignment []int32) {
	best.Stranded = math.MaxInt
	trial := make([]int32, len(in.VMs))
	var try func(v, unplaced int)
	try = func(v, unplaced int) {
		switch {
		case best.Stranded == 0 && unplaced > best.Unplaced:
		case v < len(trial):
			for h := range int32(len(in.Hosts)) {
				trial[v] = h
				try(v+1, unplaced)
			}
			trial[v] = instance.None
			try(v+1, unplaced+1)
		default:
			if score, err := Judge(in, trial); err == nil && score.Better(best) && eligible(trial) {
				best, assignment = score, slices.Clone(trial)
			}
		}
	}
	try(0, 0)
	return best, assignment
}

// Named maps the id of each placed VM to the id of its host.
func Named(in *instance.Instance, assignment []int32) map[string]string {
	return maps.Collect((&solve.Evaluation{Instance: in, Assignment: assignment}).Placements())
}
