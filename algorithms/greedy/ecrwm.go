package greedy

import (
	"cmp"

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

func leastPowerAndWastage(job *solve.Job, s *placement.State) placement.Chooser {
	p, hosts := s.Problem, newSurvey(s)
	alpha, addedPower := job.Parameters.Float("alpha"), addedShareOfPeak(s)
	roomier := func(h, over int32) bool { return s.FreeRoom(h) > s.FreeRoom(over) }
	return hosts.chooser(func(v int32) int32 {
		return cheapest(hosts.all(v), func(h int32) float64 {
			hostType, load := p.Hosts[h].Type, hosts.loadWith(v, h)
			return alpha*addedPower(h, load) + (1-alpha)*(p.Wastage(hostType, load)-p.Wastage(hostType, s.Load(h)))
		}, roomier)
	})
}

// addedShareOfPeak returns the function for Δpower. Unless every host has a curve, all are taken
// to follow the paper's model: one peak, and a straight line down to 70 % of it.
func addedShareOfPeak(s *placement.State) func(h int32, load []int64) float64 {
	const idleShare = 0.7
	p := s.Problem
	if !p.CanPrice(instance.Power) {
		return func(h int32, load []int64) (added float64) {
			if !s.IsActive(h) {
				added = idleShare
			}
			if full := p.TypeOf(h).Full; p.CPU != instance.None && full[p.CPU] > 0 {
				added += (1 - idleShare) * float64(load[p.CPU]-s.Load(h)[p.CPU]) / full[p.CPU]
			}
			return added
		}
	}
	peak := largestPeak(p)
	return func(h int32, load []int64) float64 { return addedWatts(s, h, load) / peak }
}

// largestPeak returns the most that any host draws, or 1 if that is nothing.
func largestPeak(p *placement.Problem) (peak float64) {
	for _, t := range p.HostTypes {
		peak = max(peak, t.Curve.Watts(1))
	}
	return cmp.Or(peak, 1)
}
