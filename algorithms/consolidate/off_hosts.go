package consolidate

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/simulate"
)

// offHosts hands out hosts to wake, first those that give most CPU per watt.
type offHosts struct {
	byEfficiency []int32
	asleep       []int32 // in this step; nil until one is needed
}

// wake returns a sleeping host for VM v with the given load, or none.
func (s *offHosts) wake(w *simulate.View, v int32, load float64) int32 {
	if s.byEfficiency == nil {
		s.rank(w)
	}
	if s.asleep == nil {
		s.asleep = slices.DeleteFunc(slices.Clone(s.byEfficiency), func(h int32) bool {
			return len(w.VMsOn(h)) > 0 || w.Busy(h)
		})
	}
	i := slices.IndexFunc(s.asleep, func(h int32) bool {
		return load <= min(w.Machine(h).Limit, w.Machine(h).Core) && w.Fits(v, h)
	})
	if i < 0 {
		return none
	}
	h := s.asleep[i]
	s.asleep = withoutEarly(s.asleep, i)
	return h
}

func (s *offHosts) rank(w *simulate.View) {
	s.byEfficiency = []int32{}
	for h, host := range w.Instance.Hosts {
		if host.State == instance.On && !host.AlwaysOn {
			s.byEfficiency = append(s.byEfficiency, int32(h))
		}
	}
	efficiency := func(h int32) float64 {
		m := w.Machine(h)
		return m.Limit / max(m.Watts(m.Limit), 1e-9)
	}
	slices.SortStableFunc(s.byEfficiency, func(a, b int32) int { return cmp.Compare(efficiency(b), efficiency(a)) })
}

// withoutEarly is slices.Delete for an item near the front of a long list.
func withoutEarly[T any](list []T, i int) []T {
	copy(list[1:], list[:i])
	return list[1:]
}
