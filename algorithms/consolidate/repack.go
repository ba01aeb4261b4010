package consolidate

import (
	"math"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
)

// repacker decides when to ask the solver: in the first step, and then at ever longer intervals while it finds nothing.
type repacker struct{ due, interval int }

// repack asks the solver for the placement of least power, at the price of its migrations, and reports whether it is taken.
func (s *steward) repack() bool {
	const longestInterval, leastGain = 48, 0.02
	if s.Step() < s.due {
		return false
	}
	idle := 0.0
	for _, h := range s.active {
		idle += s.Machine(h).Watts(0) / float64(len(s.active))
	}
	result, waves := s.Search(auto.Algorithm, s.sizes(), map[instance.Term]float64{instance.Power: 1, instance.Migrations: s.price * idle})
	if result == nil || result.Change == nil {
		return false
	}
	pays := len(waves) > 0 && result.Objective.Total < result.Change.Before.Total*(1-leastGain)
	if s.interval = min(max(2*s.interval, 2), longestInterval); pays {
		s.interval = 2
		s.Queue(waves)
	}
	s.due = s.Step() + s.interval
	return pays
}

// sizes returns loads that can be added up: each VM's mean, and its part in the margin of a typical full host.
// The VMs of a host that has outgrown its margin are shrunk to fit, or the solver would have to move some.
func (s *steward) sizes() func(v int32) float64 {
	var fleet outlook
	limit := 0.0
	for _, h := range s.active {
		fleet.add(s.hosts[h], 1)
		limit += s.Machine(h).Limit / float64(len(s.active))
	}
	// A full host has the deviation d for which d² × mean ÷ variance + margin × d = limit.
	perVariance := 0.0
	if fleet.variance > 0 && limit > 0 {
		ratio := fleet.mean / fleet.variance
		perVariance = s.margin * (s.margin + math.Sqrt(s.margin*s.margin+4*ratio*limit)) / (2 * limit)
	}
	sizes := make([]float64, len(s.next))
	for _, h := range s.active {
		sum := 0.0
		for _, v := range s.VMsOn(h) {
			sizes[v] = min(s.next[v].mean+perVariance*s.next[v].variance, s.Nominal(v))
			sum += sizes[v]
		}
		for _, v := range s.VMsOn(h) {
			sizes[v] *= min(1, s.Machine(h).Limit/max(sum, 1e-300))
		}
	}
	return func(v int32) float64 { return sizes[v] }
}
