package consolidate

import (
	"math"

	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/simulate"
)

// staleMBFD is what mbfd becomes under Model.StalePower: each VM, as listed, takes the first host
// that then draws least above its idle power.
func staleMBFD(model simulate.Model) solve.Algorithm {
	return solve.Algorithm{Name: "mbfd", Solve: func(job *solve.Job) {
		p, s := job.Problem, job.Problem.Start()
		s.Fill(s.Unplaced(), placement.Chooser{Stopped: job.Stopped, Pick: func(v int32) int32 {
			best, lowest := int32(none), math.Inf(1)
			priced := make([]bool, len(p.HostTypes)) // whether an empty host of the type has been
			for h := range int32(len(p.Hosts)) {
				t, kind, empty := p.TypeOf(h), p.Hosts[h].Type, len(s.VMsOn(h)) == 0
				if empty && priced[kind] || !s.Fits(v, h) {
					continue
				}
				priced[kind] = priced[kind] || empty
				u := float64(s.Load(h)[p.CPU]+p.Demand(v)[p.CPU]) / max(t.Full[p.CPU], 1)
				if watts := model.Watts(t.Curve, u) - t.Curve.Watts(0); watts < lowest {
					best, lowest = h, watts
				}
			}
			return best
		}})
		job.Offer(s)
	}}
}
