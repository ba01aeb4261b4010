package simulate

import (
	"math"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// wattsBound returns a lower bound on the draw of a fleet as a function of all demand, in the user's units.
func wattsBound(in *instance.Instance) (func(demand []float64) float64, error) {
	s := in.Snapshot(nil)
	dropOvercommit(s)
	s.Objective, s.Traffic = map[instance.Term]float64{instance.Power: 1}, nil
	for h := range s.Hosts {
		s.Hosts[h].State = instance.On // a VM may be stuck on any host
	}
	for _, t := range s.HostTypes {
		t.Limit[s.CPU] = int64(math.Ceil(t.Full[s.CPU])) // real use takes no notice of headroom
	}
	problem, err := placement.NewProblem(s, nil)
	if err != nil {
		return nil, err
	}
	volume, units := bound.Volumes(problem), make([]float64, len(s.Resources))
	return func(demand []float64) float64 {
		for r, resource := range s.Resources {
			units[r] = max(0, demand[r]/resource.Unit)
		}
		return volume(units)
	}, nil
}

// bound adds up, step by step, the least draw of hosts that together hold what the VMs then ask for.
func (r *replay) bound(result *Result) {
	in, timeline, model := r.in, r.in.Timeline, r.model
	cpu := make([]float64, timeline.Steps)
	changes := make([][]int32, timeline.Steps+1) // per step: the VMs that arrive, and the complements of those that leave
	for v := range int32(len(in.VMs)) {
		first, end := timeline.Alive(v)
		if r.reported[v] {
			continue // it was not served
		}
		changes[first], changes[end] = append(changes[first], v), append(changes[end], ^v)
		for step := first; step < end; step++ {
			usage := timeline.Usage(v, step)
			if model.DropsIdleVMs && step > 0 && usage+timeline.Usage(v, min(step+1, timeline.Steps-1)) == 0 {
				break
			}
			cpu[step] += usage * r.nominal[v]
		}
	}
	demand := make([]float64, len(in.Resources))
	result.Series.Bound = make([]float64, timeline.Steps)
	for step := range timeline.Steps {
		for _, v := range changes[step] {
			sign := 1.0
			if v < 0 {
				v, sign = ^v, -1
			}
			for k, amount := range r.state.Problem.Demand(v) {
				demand[k] += sign * float64(amount) * in.Resources[k].Unit
			}
		}
		if model.Ticks && (step == 0 || step == timeline.Steps-1) {
			continue
		}
		demand[in.CPU] = cpu[step]
		watts := r.leastWatts(demand)
		result.Series.Bound[step] = brief(watts)
		result.LowerBound += watts * timeline.Interval / joulesPerKWh
	}
}
