package solve

import (
	"io"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/plan"
	"github.com/vmpack/vmpack/solve/result"
)

// The types that a run and a check return. Package result has their fields and methods.
type (
	// Result is a verified placement, with the run that found it.
	Result = result.Result
	// Evaluation is an assignment and all that follows from it.
	Evaluation = result.Evaluation
	// Verdict is an Evaluation with its faults.
	Verdict = result.Verdict
	// Claim is a result as a file states it.
	Claim = result.Claim
	// Standing is where a run stands.
	Standing = result.Standing
	// OperatorCount is what one part of a search has done.
	OperatorCount = result.OperatorCount
	// Status says how good a result is known to be.
	Status = result.Status
)

// The statuses of a result.
const (
	Optimal  = result.Optimal
	Feasible = result.Feasible
	Partial  = result.Partial
)

// Check verifies and prices an assignment: for each VM, the index of its host or instance.None.
// The weights replace single ones of the instance's objective. Broken rules are in the verdict;
// the error is for weights or an assignment that do not belong to the instance.
// It looks at the placement alone; a Claim also verifies a plan and a failover proof.
func Check(in *instance.Instance, assignment []int32, weights map[instance.Term]float64) (*Verdict, error) {
	if err := check.Indices(in, assignment); err != nil {
		return nil, err
	}
	problem, err := check.Price(in, weights)
	if err != nil {
		return nil, err
	}
	return result.Evaluate(problem, assignment, plan.Plan{}, false), nil
}

// ReadClaim reads a result for an instance, plain or compressed, from the content of the file with the given name.
func ReadClaim(r io.Reader, name string, in *instance.Instance) (*Claim, error) {
	return result.ReadClaim(r, name, in)
}

// ReadResult is ReadClaim and Verify for a result that is to be shown, so a fault is an error.
func ReadResult(r io.Reader, name string, in *instance.Instance, weights map[instance.Term]float64) (*Result, error) {
	return result.Read(r, name, in, weights)
}
