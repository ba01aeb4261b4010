// Package ga is a grouping genetic algorithm after Falkenauer.
//
// Its genes are not VMs but groups: a host with the VMs on it. Crossover and mutation take whole
// groups in or out, and first fit puts back the VMs that this leaves without a host.
package ga

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/solve"
)

// Algorithm is the grouping genetic algorithm.
var Algorithm = solve.Algorithm{
	Name:      "ga",
	Summary:   "grouping genetic algorithm",
	Citation:  "after Falkenauer, A hybrid grouping genetic algorithm for bin packing, Journal of Heuristics 2, 1996 (reconstructed)",
	Iteration: "one generation",
	Parameters: []solve.Parameter{
		{Name: "population", Usage: "placements kept", Default: 100, Min: 2, Max: 10000, Integer: true},
		{Name: "crossover", Usage: "children of two parents in a generation, as a share of the population",
			Default: 0.5, Max: 1},
		{Name: "mutation", Usage: "mutants in a generation, as a share of the population", Default: 0.33, Max: 1},
		{Name: "inversion", Usage: "share of the population whose groups are reordered in a generation",
			Default: 0.25, Max: 1},
		{Name: "dissolve", Usage: "groups that a mutation dissolves, the emptiest among them",
			Default: 3, Min: 1, Max: 1000, Integer: true},
	},
	CountsEvaluations: true,
	Solve:             run,
}

func run(job *solve.Job) {
	size := job.Parameters.Int("population")
	share := func(name string) int { return int(math.Ceil(job.Parameters.Float(name) * float64(size))) }
	crossings, mutations, inversions := share("crossover"), share("mutation"), share("inversion")

	n := newNursery(job)
	people := n.breed(size, func(b *breeder, _ int) *individual { return b.found() })
	random := job.Rand(0)
	for len(people) > 0 && job.Next() {
		children := n.breed(crossings+mutations, func(b *breeder, child int) *individual {
			if child < crossings {
				return b.cross(people.tournament(b.random), people.tournament(b.random))
			}
			return b.mutate(people.tournament(b.random))
		})
		people = people.replaceWorst(children, size)
		for range inversions {
			people[random.IntN(len(people))].invert(random)
		}
	}
}

// population is a list of individuals, the fittest first.
type population []*individual

func (p population) rank() { slices.SortStableFunc(p, compare) }

// tournament returns the fitter of two individuals drawn at random.
func (p population) tournament(random *rand.Rand) *individual {
	return p[min(random.IntN(len(p)), random.IntN(len(p)))]
}

// replaceWorst makes room for the children within size. The fittest individual always survives.
func (p population) replaceWorst(children population, size int) population {
	survivors := min(len(p), max(1, size-len(children)))
	next := slices.Concat(children, p[:survivors])
	next.rank()
	return next[:min(len(next), size)]
}

// nursery spreads breeding over the workers.
type nursery struct {
	job      *solve.Job
	breeders []*breeder // per worker
	born     int        // numbers the random stream of each child
}

func newNursery(job *solve.Job) *nursery {
	n, start := &nursery{job: job}, job.Problem.Start()
	for range job.Workers {
		n.breeders = append(n.breeders, &breeder{job: job, start: start, state: start.Clone()})
	}
	return n
}

// breed calls bear count times and returns the viable children.
func (n *nursery) breed(count int, bear func(b *breeder, child int) *individual) population {
	children := make(population, count)
	n.job.Parallel(count, func(worker, child int) {
		if b := n.breeders[worker]; n.job.Evaluate() {
			b.reset(n.job.Rand(1 + n.born + child))
			children[child] = bear(b, child)
		}
	})
	n.born += count
	children = slices.DeleteFunc(children, func(child *individual) bool { return child == nil })
	children.rank()
	return children
}
