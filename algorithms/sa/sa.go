// Package sa is plain simulated annealing: random moves and swaps, the Metropolis rule, geometric cooling.
package sa

import (
	"math"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
)

// Algorithm is simulated annealing.
var Algorithm = solve.Algorithm{
	Name:      "sa",
	Summary:   "simulated annealing with random moves and swaps",
	Citation:  "after Kirkpatrick, Gelatt and Vecchi, Optimization by simulated annealing, Science 220, 1983",
	Iteration: "each worker's chain tries its steps at one temperature",
	Parameters: []solve.Parameter{
		{Name: "temperature", Usage: "first temperature, as a share of the first total per host or VM",
			Default: 0.2, Max: 1e6},
		{Name: "per", Usage: "which of the two: per active host, or per VM", Choices: []string{"host", "vm"}},
		{Name: "cooling", Usage: "last temperature, as a share of the first", Default: 0.002, Min: 1e-12, Max: 1},
		{Name: "return", Usage: "share of the run after which a chain goes back to its best placement; 1 for never",
			Default: 0.7, Max: 1},
		{Name: "steps", Usage: "steps tried at each temperature", Default: 10000, Min: 1, Max: 1e9, Integer: true},
		{Name: "swaps", Usage: "share of the steps that swap two VMs instead of moving one", Default: 0.5, Max: 1},
	},
	Revision:          1,
	CountsEvaluations: true,
	Solve:             run,
}

func run(job *solve.Job) {
	p := job.Problem
	first := rebuild.Repaired(p, job.Stopped)
	job.Evaluate()
	job.Offer(first)
	if len(p.VMs) == 0 || len(p.Hosts) == 0 {
		return
	}
	chains := make([]*chain, job.Workers)
	job.Parallel(len(chains), func(_, i int) { chains[i] = newChain(job, first.Clone(), job.Rand(i)) })

	// The rise that a chain must climb to change its hosts is that of waking one, however many VMs share it.
	units := max(len(first.Active()), 1)
	if job.Parameters.Choice("per") == "vm" {
		units = len(p.VMs)
	}
	hottest := job.Parameters.Float("temperature") * max(first.Score().Total, 0) / float64(units)
	progress := 0.0
	for job.Next() {
		// Progress falls back when an improvement extends an open-ended run; annealing never reheats.
		before := progress
		progress = max(progress, job.Progress())
		// Where heat has only scattered the VMs, the cold end of the run is better spent on the best placement.
		if at := job.Parameters.Float("return"); before <= at && at < progress && at < 1 {
			job.Parallel(len(chains), func(_, i int) { chains[i].returnToBest() })
		}
		temperature := hottest * math.Pow(job.Parameters.Float("cooling"), progress)
		job.Parallel(len(chains), func(_, i int) { chains[i].walk(temperature) })
	}
	for _, c := range chains {
		c.offer()
	}
}
