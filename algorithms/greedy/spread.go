package greedy

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// FCFS gives each VM, as listed, the host with the most free CPU.
var FCFS = solve.Algorithm{
	Name:     "fcfs",
	Summary:  "CloudSim's default: each VM takes the host with the most free cores",
	Citation: "a rival in " + ecrwmPaper,
	Solve:    onePass(asListed, mostFree("cpu")),
}

// MostMemory gives each VM, as listed, the host with the most free memory.
var MostMemory = solve.Algorithm{
	Name:     "mr-mem",
	Summary:  "OpenStack's default: each VM takes the host with the most free memory",
	Citation: "a rival in " + ecrwmPaper,
	Solve:    onePass(asListed, mostFree("mem")),
}

// GRD gives each VM, as listed, the host with the most free room.
var GRD = solve.Algorithm{
	Name:     "grd",
	Summary:  "worst fit: each VM takes the host with the most free room",
	Citation: "a rival in the paper of htes: Cai, He, Meng and Chen, Journal of Hunan University",
	Solve:    onePass(asListed, mostRoom),
}

// Random gives each VM, as listed, one of the hosts that fit, all with the same chance.
var Random = solve.Algorithm{
	Name:    "random",
	Summary: "each VM takes a random host with room",
	Solve:   onePass(asListed, anyHost),
}

func mostRoom(_ *solve.Job, s *placement.State) placement.Chooser {
	return byKey(s, func(h int32) float64 { return -s.FreeRoom(h) })
}

// mostFree falls back on mostRoom if the instance has no such resource.
func mostFree(resource string) rule {
	return func(job *solve.Job, s *placement.State) placement.Chooser {
		r := slices.IndexFunc(s.Problem.Resources, func(r instance.Resource) bool { return r.Name == resource })
		if r < 0 {
			return mostRoom(job, s)
		}
		return byKey(s, func(h int32) float64 { return -float64(s.Free(h)[r]) })
	}
}

func anyHost(job *solve.Job, s *placement.State) placement.Chooser {
	random, hosts := job.Rand(0), s.Problem.AllHosts()
	index := placement.NewIndex(s, hosts, nil)
	// When this many guesses fail, the hosts that fit are likely to be few enough to list.
	guesses := int(math.Sqrt(float64(len(hosts))))
	var fitting []int32
	pick := func(v int32) int32 {
		if index.First(v) == placement.None {
			return placement.None
		}
		pool := hosts
		if candidates, narrowed := s.Candidates(v); narrowed {
			pool = candidates
		}
		for range min(guesses, len(pool)) {
			if h := pool[random.IntN(len(pool))]; s.Fits(v, h) {
				return h
			}
		}
		fitting = slices.AppendSeq(fitting[:0], index.Fitting(v))
		return fitting[random.IntN(len(fitting))]
	}
	return placement.Chooser{Pick: pick, Changed: index.Update}
}
