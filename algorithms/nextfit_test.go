package algorithms_test

import (
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

var nextFit = solve.Algorithm{
	Name:      "next",
	Summary:   "next fit, on the VMs in random orders",
	Iteration: "a pass over the VMs for each try",
	Parameters: []solve.Parameter{
		{Name: "tries", Usage: "orders tried in an iteration", Default: 8, Min: 1, Max: 1000, Integer: true},
	},
	Solve: func(job *solve.Job) {
		tries := job.Parameters.Int("tries")
		for done := 0; job.Next(); done += tries {
			job.Parallel(tries, func(_, try int) {
				s := job.Problem.Start()
				vms := s.Unplaced()
				job.Rand(done+try).Shuffle(len(vms), func(i, j int) { vms[i], vms[j] = vms[j], vms[i] })
				s.Fill(vms, placement.Chooser{Pick: nextHost(s), Stopped: job.Stopped})
				job.Offer(s)
			})
		}
	},
}

// nextHost stays with a host for as long as VMs fit on it.
func nextHost(s *placement.State) func(v int32) int32 {
	h, hosts := int32(0), int32(len(s.Problem.Hosts))
	return func(v int32) int32 {
		for range hosts {
			if s.Fits(v, h) {
				return h
			}
			h = (h + 1) % hosts
		}
		return placement.None
	}
}
