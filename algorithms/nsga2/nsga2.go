// Package nsga2 is the non-dominated sorting genetic algorithm of Deb et al.
//
// A gene is the host of a VM. Crossover is uniform, mutation draws hosts anew, and first fit repairs the child.
package nsga2

import (
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

// Algorithm is NSGA-II.
var Algorithm = solve.Algorithm{
	Name:    "nsga2",
	Summary: "multi-objective genetic algorithm, on the terms of a front or else those that have a weight",
	Citation: "Deb, Pratap, Agarwal and Meyarivan, A fast and elitist multiobjective genetic algorithm: NSGA-II, " +
		"IEEE Transactions on Evolutionary Computation 6(2), 2002",
	Iteration: "one generation",
	Parameters: []solve.Parameter{
		{Name: "population", Usage: "placements kept and bred", Default: 100, Min: 2, Max: 2000, Integer: true},
		{Name: "crossover", Usage: "chance that a child mixes two parents", Default: 0.9, Max: 1},
		{Name: "mutation", Usage: "mean number of VMs that mutation gives another host", Default: 1, Max: 1000},
	},
	CountsEvaluations: true,
	Solve:             run,
}

func run(job *solve.Job) {
	p, size := job.Problem, job.Parameters.Int("population")
	if len(p.VMs) == 0 || len(p.Hosts) == 0 {
		job.Offer(p.Start())
		return
	}
	n := &nursery{job: job, blank: rebuild.Blank(p), states: make([]*placement.State, job.Workers)}
	people := survivors(n.breed(size, n.found), size)
	for len(people) > 0 && job.Next() {
		children := n.breed(size, func(_ int, random *rand.Rand) []int32 {
			genes := slices.Clone(tournament(people, random).hosts)
			if random.Float64() < job.Parameters.Float("crossover") {
				cross(genes, tournament(people, random).hosts, random)
			}
			n.mutate(genes, job.Parameters.Float("mutation")/float64(len(genes)), random)
			return genes
		})
		people = survivors(append(people, children...), size)
	}
}

// nursery turns genes into individuals, on all workers.
type nursery struct {
	job    *solve.Job
	blank  *placement.State
	states []*placement.State // per worker
	born   int                // numbers the random stream of each child
}

// found returns genes of the first generation: the current placement, with ever more VMs left to first fit.
func (n *nursery) found(child int, random *rand.Rand) []int32 {
	genes := n.job.Problem.Start().Assignment(nil)
	share := float64(child) / float64(n.job.Parameters.Int("population")-1)
	lifted := make([]bool, len(n.job.Problem.Hosts))
	for h := range lifted {
		lifted[h] = random.Float64() < share
	}
	for v, h := range genes {
		if h != placement.None && lifted[h] {
			genes[v] = placement.None
		}
	}
	return genes
}

func cross(genes, other []int32, random *rand.Rand) {
	for v, h := range other {
		if random.Uint64()&1 == 0 {
			genes[v] = h
		}
	}
}

func (n *nursery) mutate(genes []int32, chance float64, random *rand.Rand) {
	for v := range genes {
		if random.Float64() < chance {
			genes[v] = int32(random.IntN(len(n.job.Problem.Hosts)))
		}
	}
}

// breed returns the viable children among so many.
func (n *nursery) breed(count int, conceive func(child int, random *rand.Rand) []int32) []*individual {
	children := make([]*individual, count)
	n.job.Parallel(count, func(worker, child int) {
		if !n.job.Evaluate() {
			return
		}
		if n.states[worker] == nil {
			n.states[worker] = n.blank.Clone()
		}
		random := n.job.Rand(n.born + child)
		children[child] = n.decode(n.states[worker], conceive(child, random), random)
	})
	n.born += count
	return slices.DeleteFunc(children, func(child *individual) bool { return child == nil })
}

// decode takes the VMs in random order to the hosts of their genes, and those that do not fit there
// to the first that has room, active ones first. It returns nil if that is no result.
func (n *nursery) decode(s *placement.State, genes []int32, random *rand.Rand) *individual {
	p := s.Problem
	s.CopyFrom(n.blank)
	vms := s.Unplaced()
	rebuild.Shuffle(vms, random)
	var left []int32
	for _, v := range vms {
		if h := genes[v]; h != placement.None && s.Fits(v, h) {
			s.Move(v, h)
		} else {
			left = append(left, v)
		}
	}
	if len(left) > 0 {
		hosts := rebuild.ThenAsleep(s.Active(), s, random)
		if !rebuild.Complete(s, left, rebuild.FirstFit(s, hosts, n.job.Stopped)) {
			return nil
		}
	}
	n.job.Offer(s)
	child := &individual{hosts: s.Assignment(nil), shortfall: s.Score()}
	child.shortfall.Total = 0
	audit := check.Placement(p.Instance, child.hosts, nil)
	child.values = audit.Objective(audit.ActiveHosts(), p.Weights).Terms.Of(n.job.Terms())
	return child
}
