package consolidate

import (
	"math"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
)

const (
	// leastGain is the share of the fleet's draw that a new placement must save, beyond the price of its migrations.
	leastGain = 0.01
	// leastPromise is the share that it must seem possible to save before the solver is asked.
	leastPromise = 0.04
)

// repacker decides when to ask the solver: once the fleet draws clearly more, relative to the lower bound,
// than the solver managed when it was last asked.
type repacker struct {
	managed float64 // draw ÷ bound
	pause   int     // steps that it waits after a search; it grows while searches find nothing
	due     int
	sizes   []float64 // per VM
}

// repack asks the solver for the placement of least power, at the price of its migrations, and reports whether it is taken.
func (s *forecastPolicy) repack() bool {
	const longestPause = 24
	if s.Step() < s.due {
		return false
	}
	watts, bound, idle := s.measure()
	if !(watts > bound*max(1, s.managed)*(1+leastPromise)) {
		return false
	}
	result, waves := s.Search(auto.Algorithm, func(v int32) float64 { return s.sizes[v] },
		map[instance.Term]float64{instance.Power: 1, instance.Migrations: s.price * idle})
	pays := len(waves) > 0 && result.Objective.Total < watts*(1-leastGain)
	s.managed, s.pause = watts/bound, min(2*s.pause+1, longestPause)
	if pays {
		s.managed, s.pause = result.Objective.Terms[instance.Power]/bound, 1
		s.Queue(waves)
	}
	s.due = s.Step() + 1 + s.pause
	return pays
}

// measure gives the VMs sizes that can be added up: each one's mean, and its part in the margin of a typical full host.
// The VMs of a host that has outgrown its margin are shrunk to fit, or the solver would have to move some.
// It returns the fleet's draw under those sizes, a lower bound on it, and the mean idle draw of a host.
func (s *forecastPolicy) measure() (watts, bound, idle float64) {
	if s.sizes == nil {
		s.sizes = make([]float64, len(s.next))
	}
	perVariance, total := s.marginPerVariance(), 0.0
	for _, h := range s.active {
		m, sum := s.Machine(h), 0.0
		for _, v := range s.VMsOn(h) {
			s.sizes[v] = min(s.next[v].mean+perVariance*s.next[v].variance, s.Nominal(v))
			sum += s.sizes[v]
		}
		if sum > m.Limit {
			for _, v := range s.VMsOn(h) {
				s.sizes[v] *= m.Limit / sum
			}
			sum = m.Limit
		}
		watts, idle, total = watts+m.Watts(sum), idle+m.Watts(0), total+sum
	}
	return watts, math.Max(s.LeastWatts(total), math.SmallestNonzeroFloat64), idle / float64(len(s.active))
}

func (s *forecastPolicy) marginPerVariance() float64 {
	var fleet loadForecast
	limit := 0.0
	for _, h := range s.active {
		fleet.add(s.hosts[h], 1)
		limit += s.Machine(h).Limit / float64(len(s.active))
	}
	if fleet.variance == 0 || limit == 0 {
		return 0
	}
	// A full host has the deviation d for which d² × mean ÷ variance + margin × d = limit. This is margin ÷ d.
	return s.margin * (s.margin + math.Sqrt(s.margin*s.margin+4*limit*fleet.mean/fleet.variance)) / (2 * limit)
}
