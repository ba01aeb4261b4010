package ga

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// individual is a placement as a chromosome.
type individual struct {
	hosts   []int32 // per VM
	groups  []int32 // the active hosts, in the order in which crossover cuts them
	score   placement.Score
	packing float64 // Falkenauer's fitness: the mean square of the groups' fill
}

// newIndividual records a state, with its groups in the order that they have in hosts.
func newIndividual(s *placement.State, hosts []int32) *individual {
	in := &individual{hosts: s.Assignment(nil), groups: make([]int32, 0, len(s.Active())), score: s.Score()}
	for _, h := range hosts {
		if s.IsActive(h) {
			in.groups = append(in.groups, h)
			f := fill(s, h)
			in.packing += f * f / float64(len(s.Active()))
		}
	}
	return in
}

// fill returns the mean utilization of the resources that host h has.
func fill(s *placement.State, h int32) float64 {
	var sum, resources float64
	for r, full := range s.Problem.TypeOf(h).Full {
		if full > 0 {
			sum, resources = sum+s.Utilization(h, r), resources+1
		}
	}
	return sum / max(resources, 1)
}

// compare puts the fitter individual first. Packing guides the search where the objective is flat,
// as a count of hosts is.
func compare(a, b *individual) int {
	return cmp.Or(a.score.Compare(b.score), cmp.Compare(b.packing, a.packing))
}

// section returns a random run of the groups; it is empty only if there are none.
func (in *individual) section(random *rand.Rand) []int32 {
	if len(in.groups) == 0 {
		return nil
	}
	i, j := random.IntN(len(in.groups)), random.IntN(len(in.groups))
	return in.groups[min(i, j) : max(i, j)+1]
}

// invert changes which groups are neighbors, and so are passed on together. The placement stays the same.
func (in *individual) invert(random *rand.Rand) { slices.Reverse(in.section(random)) }
