package greedy

import (
	"math"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

const ecrwmPaper = "Chang, Gu, Luo, Li and Yang, Journal of East China University of Science and Technology, " +
	"2016 (4), doi:10.14135/j.cnki.1006-3080.2016.04.019"

// ECRWM gives each VM, as listed, the host with the least α × Δpower + (1 − α) × Δwastage, with power
// as a share of the fleet's largest peak. Ties go to the host with the most free room.
var ECRWM = solve.Algorithm{
	Name:     "ecrwm",
	Summary:  "each VM takes the host where it adds the least power and resource wastage",
	Citation: ecrwmPaper,
	Parameters: []solve.Parameter{
		{Name: "alpha", Usage: "weight of power; wastage has the rest", Default: 0.8, Max: 1},
	},
	Solve: onePass(asListed, leastPowerAndWastage),
}

// paperCurve is the paper's model, in shares of the peak. It stands in unless every host has a curve.
var paperCurve = &instance.Curve{Points: []float64{0.7, 1}, Exponent: 1}

func leastPowerAndWastage(job *solve.Job, s *placement.State) placement.Chooser {
	hosts := pricing.NewIndex(s, s.Problem.AllHosts(), powerAndWastage(s, job.Parameters.Float("alpha")))
	return hosts.Chooser(hosts.Cheapest, nil)
}

// W is S × A, with S = Σ (highest u − u) and A = Σ a u. These two and the utilization of
// cpu follow a host's pricing.Shapes as traits.
const (
	strandedTrait = iota
	meanTrait
	cpuTrait
)

func powerAndWastage(s *placement.State, alpha float64) pricing.Rule {
	p, shapes := s.Problem, pricing.Shapes{State: s}
	own := 2 * len(p.Resources) // where its own traits begin
	curveOf, perWatt := func(int32) *instance.Curve { return paperCurve }, alpha
	if p.CanPrice(instance.Power) {
		curveOf, perWatt = func(hostType int32) *instance.Curve { return p.HostTypes[hostType].Curve }, alpha/largestPeak(p)
	}
	return pricing.Rule{
		Price: func(_, h int32, load []int64) float64 {
			hostType := p.Hosts[h].Type
			return perWatt*addedWatts(s, curveOf(hostType), h, load) +
				(1-alpha)*(p.Wastage(hostType, load)-p.Wastage(hostType, s.Load(h)))
		},
		Grain: 1e-11, Tie: func(h int32) float64 { return -s.FreeRoom(h) },
		Scales: append(shapes.Scales(), 0, 0.3, 0.3),
		Describe: func(h int32, traits []float64) {
			shapes.Describe(h, traits)
			traits[own+strandedTrait], traits[own+meanTrait] = p.WastageFactors(p.Hosts[h].Type, s.Load(h))
			traits[own+cpuTrait] = p.CPUShare(p.Hosts[h].Type, s.Load(h))
		},
		Floor: func(v int32, box *pricing.Box) float64 {
			step := 0.0
			if p.CPU != instance.None {
				step, _ = box.Added(p.Demand(v), p.CPU)
			}
			return perWatt*leastAddedWatts(curveOf(box.Type), box, own+cpuTrait, step) +
				(1-alpha)*leastAddedWastage(p.Demand(v), p.WasteWeights(box.Type), box)
		},
	}
}

// leastAddedWastage is the floor of ΔW, which is ΔS × A after + S before × ΔA.
func leastAddedWastage(demand []int64, weights []float64, box *pricing.Box) float64 {
	top, second, floor := math.Inf(-1), math.Inf(-1), math.Inf(-1)
	for r, weight := range weights {
		if weight > 0 {
			top, second, floor = max(top, box.High[r]), max(second, min(top, box.High[r])), max(floor, box.Low[r])
		}
	}
	// The highest utilization rises as much as any, less that one's distance from it, and
	// no less than the slowest that it may be.
	var rise, resources, addedSum, leastA, mostA float64
	slowest := math.MaxFloat64
	for r, weight := range weights {
		if weight == 0 {
			continue
		}
		least, most := box.Added(demand, r)
		resources, addedSum, leastA, mostA = resources+1, addedSum+most, leastA+weight*least, mostA+weight*most
		others := top
		if box.High[r] == top {
			others = second
		}
		rise = max(rise, least-max(0, others-box.Low[r]))
		if box.High[r] >= floor {
			slowest = min(slowest, least)
		}
	}
	low, high := box.Low[2*len(demand):], box.High[2*len(demand):]
	addedS := resources*max(rise, slowest) - addedSum
	return min(addedS*(low[meanTrait]+leastA), addedS*(high[meanTrait]+mostA)) + low[strandedTrait]*leastA
}
