package nsga2

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/solve/placement"
)

type individual struct {
	hosts     []int32
	values    []float64
	shortfall placement.Score // without a total: unplaced VMs are the violation of Deb's constrained dominance
	rank      int
	crowding  float64
}

func (a *individual) dominates(b *individual) bool {
	return a.shortfall.Better(b.shortfall) || (!b.shortfall.Better(a.shortfall) && pareto.Dominates(a.values, b.values))
}

// crowdedOrder puts the lower rank first, and within it the individual that has more room.
func crowdedOrder(a, b *individual) int {
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.crowding, a.crowding))
}

func tournament(people []*individual, random *rand.Rand) *individual {
	a, b := people[random.IntN(len(people))], people[random.IntN(len(people))]
	if crowdedOrder(b, a) < 0 {
		return b
	}
	return a
}

// survivors ranks the people, and returns the best so many. Copies go first, or they would take over.
func survivors(people []*individual, size int) []*individual {
	var distinct []*individual
	for _, a := range people {
		isCopy := func(b *individual) bool { return slices.Equal(a.values, b.values) && slices.Equal(a.hosts, b.hosts) }
		if !slices.ContainsFunc(distinct, isCopy) {
			distinct = append(distinct, a)
		}
	}
	for rank, front := range sortNonDominated(distinct) {
		measureCrowding(front)
		for _, a := range front {
			a.rank = rank
		}
	}
	slices.SortStableFunc(distinct, crowdedOrder)
	return distinct[:min(size, len(distinct))]
}

// sortNonDominated returns the fronts, the best first.
func sortNonDominated(people []*individual) (fronts [][]*individual) {
	// In this order nobody dominates one who came before.
	sorted := slices.SortedStableFunc(slices.Values(people), func(a, b *individual) int {
		return cmp.Or(a.shortfall.Compare(b.shortfall), slices.Compare(a.values, b.values))
	})
	for _, a := range sorted {
		rank := slices.IndexFunc(fronts, func(front []*individual) bool {
			return !slices.ContainsFunc(front, func(b *individual) bool { return b.dominates(a) })
		})
		if rank < 0 {
			rank, fronts = len(fronts), append(fronts, nil)
		}
		fronts[rank] = append(fronts[rank], a)
	}
	return fronts
}

// measureCrowding sums, over the objectives, the distance between each individual's neighbors.
func measureCrowding(front []*individual) {
	for _, a := range front {
		a.crowding = 0
	}
	for k := range front[0].values {
		slices.SortStableFunc(front, func(a, b *individual) int { return cmp.Compare(a.values[k], b.values[k]) })
		first, last := front[0], front[len(front)-1]
		span := last.values[k] - first.values[k]
		first.crowding, last.crowding = math.Inf(1), math.Inf(1)
		for i := 1; i < len(front)-1 && span > 0; i++ {
			front[i].crowding += (front[i+1].values[k] - front[i-1].values[k]) / span
		}
	}
}
