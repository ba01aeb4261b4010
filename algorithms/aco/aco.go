// Package aco is the multi-objective ant colony system of Gao et al., which lowers power and wastage.
//
// An ant takes the hosts in random order and fills each with the VMs that pheromone and a greedy
// estimate favor. Placements that no other beats in both objectives are kept, and lay pheromone.
package aco

import (
	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
)

// Algorithm is the ant colony system.
var Algorithm = solve.Algorithm{
	Name:    "aco",
	Summary: "ant colony system on power and wastage",
	Citation: "Gao, Guan, Qi et al., A multi-objective ant colony system algorithm for virtual machine placement " +
		"in cloud computing, Journal of Computer and System Sciences 79(8), 2013 (reconstructed)",
	Iteration: "every ant builds a placement, then the non-dominated placements lay pheromone",
	Parameters: []solve.Parameter{
		{Name: "ants", Usage: "placements built in an iteration", Default: 10, Min: 1, Max: 10000, Integer: true},
		{Name: "alpha", Usage: "weight of pheromone against the greedy estimate", Default: 0.45, Max: 1},
		{Name: "q0", Usage: "chance that an ant takes the most appealing VM instead of drawing one", Default: 0.8, Max: 1},
		{Name: "rho-local", Usage: "evaporation from the pairs that an ant has used", Default: 0.35, Max: 1},
		{Name: "rho-global", Usage: "evaporation where a non-dominated placement lays pheromone", Default: 0.35, Max: 1},
		{Name: "candidates", Usage: "most VMs without pheromone that an ant weighs at once",
			Default: 500, Min: 1, Max: 1e7, Integer: true},
	},
	CountsEvaluations: true,
	Solve:             run,
}

func run(job *solve.Job) {
	p, size := job.Problem, job.Parameters.Int("ants")
	first := rebuild.Repaired(p, job.Stopped)
	reference := measure(first)
	trails := newTrails(p, reference)
	var best front
	// On an empty cluster first fit only sets the level of pheromone: the answer must be an ant's.
	if p.Running() {
		job.Evaluate()
		job.Offer(first)
		best.add(reference)
	}

	blank := rebuild.Blank(p)
	ants := make([]*ant, min(job.Workers, size))
	for i := range ants {
		ants[i] = newAnt(job, blank, trails)
	}
	tours := make([]*tour, len(ants))
	for iteration := 0; job.Next(); iteration++ {
		// Ants leave in waves, one to a worker, and see the local updates of all earlier waves.
		for sent := 0; sent < size && !job.Stopped(); sent += len(ants) {
			wave := tours[:min(len(ants), size-sent)]
			job.Parallel(len(wave), func(_, i int) { wave[i] = ants[i].walk(job.Rand(iteration*size + sent + i)) })
			for _, t := range wave {
				if t != nil {
					trails.evaporate(t, job.Parameters.Float("rho-local"))
					best.add(t)
				}
			}
		}
		for _, t := range best {
			// The longer a placement has been on the front, the less it lays.
			t.age++
			trails.deposit(t, float64(size)/float64(t.age), job.Parameters.Float("rho-global"))
		}
	}
}
