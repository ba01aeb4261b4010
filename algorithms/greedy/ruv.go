package greedy

import (
	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// RUV gives each VM, as listed, the active host whose resources it leaves most evenly used: the one with
// the least weighted variance of its utilizations. If none fits, it wakes the first host that does.
var RUV = solve.Algorithm{
	Name:    "ruv",
	Summary: "each VM takes the active host whose resources it leaves most evenly used",
	Citation: "Zheng, Improvement of Energy-Saving Scheduling Algorithm in Cloud Computing Data Centers, " +
		"Journal of Southwest University (Natural Science) 41 (12), 2019, doi:10.13718/j.cnki.xdzk.2019.12.018",
	Parameters: []solve.Parameter{
		{Name: "cpu", Usage: "weight of cpu in the variance; resources without a parameter weigh 1", Default: 1, Max: 1000},
		{Name: "mem", Usage: "weight of mem", Default: 1, Max: 1000},
		{Name: "net", Usage: "weight of net", Default: 1, Max: 1000},
	},
	Solve: onePass(asListed, mostEven),
}

func mostEven(job *solve.Job, s *placement.State) placement.Chooser {
	p := s.Problem
	weights := make([]float64, len(p.Resources))
	for r, resource := range p.Resources {
		weights[r] = 1
		if _, settable := job.Parameters[resource.Name]; settable {
			weights[r] = job.Parameters.Float(resource.Name)
		}
	}
	hosts := pricing.NewIndex(s, p.AllHosts(), unevenness(s, weights))
	return hosts.Chooser(hosts.ActiveFirst, nil)
}

// unevenness prices all sleeping hosts alike, so that the first of them wins.
func unevenness(s *placement.State, weights []float64) pricing.Rule {
	p, shapes, total := s.Problem, pricing.Shapes{State: s}, floats.Sum(weights)
	return pricing.Rule{
		Price: func(_, h int32, load []int64) float64 {
			if !s.IsActive(h) {
				return 0
			}
			return variance(load, p.TypeOf(h).Full, weights)
		},
		Grain: 1e-11, Scales: shapes.Scales(), Describe: shapes.Describe,
		Floor: func(v int32, box *pricing.Box) float64 {
			spread, a, b := box.LeastSpread(p.Demand(v), weights)
			if spread == 0 || !box.Active {
				return 0
			}
			// The variance is least if all other resources lie at the mean of these two.
			return spread * spread * weights[a] * weights[b] / (weights[a] + weights[b]) / total
		},
	}
}

// variance returns the weighted variance of the utilizations of the resources that a host has.
func variance(load []int64, full, weights []float64) float64 {
	var total, sum, squares float64
	for r, weight := range weights {
		if full[r] > 0 {
			u := float64(load[r]) / full[r]
			total, sum, squares = total+weight, sum+weight*u, squares+weight*u*u
		}
	}
	if total == 0 {
		return 0
	}
	return squares/total - (sum/total)*(sum/total)
}
