package bound

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// pricer finds the patterns that gain most at given prices, with a knapsack for each class and
// each straight piece of its cost.
type pricer struct {
	master *Patterns
	pieces []piece
	sack   knapsack
}

// piece is a range of CPU load over which a class costs at least base + slope × load.
type piece struct {
	class       int
	limit       []int64
	base, slope float64
	weights     []float64 // per resource: its share in the surrogate
}

// findings has, per class, the most that any pattern may gain over its cost.
type findings struct {
	patterns []*Pattern
	ceiling  []float64
}

func newPricer(m *Patterns) *pricer {
	p := &pricer{master: m}
	for c, class := range m.Classes {
		limit := m.Problem.HostTypes[class.Type].Limit
		add := func(top Point, slope float64) {
			part := piece{c, slices.Clone(limit), top.Cost - slope*top.Load, slope,
				slices.Repeat([]float64{1 / float64(len(limit))}, len(limit))}
			if cpu := m.Problem.CPU; cpu != instance.None {
				part.limit[cpu] = min(limit[cpu], level(top))
			}
			p.pieces = append(p.pieces, part)
		}
		for _, band := range class.Bands {
			if len(band) == 1 {
				add(band[0], 0)
			}
			for i := 1; i < len(band); i++ {
				add(band[i], (band[i].Cost-band[i-1].Cost)/(band[i].Load-band[i-1].Load))
			}
		}
	}
	return p
}

// search looks for patterns that gain at the LP's duals. It searches once with each size first, for at
// most effort nodes. To keep the LP small and its new columns unlike each other, it returns only the
// best pattern of each first size and of each class.
func (p *pricer) search(duals []float64, effort int, proceed Proceed) (found findings, ok bool) {
	best, gains := make([]*Pattern, len(duals)), make([]float64, len(duals)) // per row of the LP
	for c := range p.master.Classes {
		// No search goes under the gain at which the LP is indifferent to one more host of the class.
		found.ceiling = append(found.ceiling, gainTolerance*p.master.costScale-duals[len(p.master.Sizes)+c])
	}
	floors, sack := slices.Clone(found.ceiling), &p.sack
	for i := range p.pieces {
		part := &p.pieces[i]
		c, classRow := part.class, len(p.master.Sizes)+part.class
		if p.master.Spare(c) == 0 {
			continue
		}
		p.prepare(sack, part, duals)
		for first, it := range sack.items {
			if max(0, it.ratio)*surrogateRoom-part.base <= floors[c] {
				break
			}
			sack.target = floors[c] + min(gains[it.size], gains[classRow])
			sack.nodes, sack.best, sack.ceiling = effort, sack.best[:0], found.ceiling[c]
			sack.include(first, -part.base, surrogateRoom)
			found.ceiling[c] = max(sack.ceiling, sack.target)
			if len(sack.best) > 0 {
				pattern := p.master.newPattern(c, sack.best)
				for _, row := range []int{int(it.size), classRow} {
					if gain := sack.target - floors[c]; gain > gains[row] {
						best[row], gains[row] = pattern, gain
					}
				}
			}
			if !proceed(sack.spent()) {
				return findings{}, false
			}
		}
	}
	found.patterns = slices.DeleteFunc(best, func(p *Pattern) bool { return p == nil })
	return found, true
}

// enumerate returns the patterns of the first class that are worth more than least, as far as a limited search finds them.
func (p *pricer) enumerate(prices []float64, least float64, proceed Proceed) (patterns []*Pattern) {
	const mostPerSize, effort = 30, 3000
	sack := &p.sack
	p.prepare(sack, &p.pieces[0], prices)
	sack.target, sack.exact = least, func(float64) float64 {
		patterns = append(patterns, p.master.newPattern(0, sack.path))
		sack.nodes -= effort / mostPerSize
		return least
	}
	for first := 0; first < len(sack.items) && proceed(sack.spent()); first++ {
		sack.nodes = effort
		sack.include(first, 0, surrogateRoom)
	}
	return patterns
}

// prepare gives a sack the sizes that are worth something and fit the piece.
func (p *pricer) prepare(sack *knapsack, part *piece, prices []float64) {
	problem, hostType := p.master.Problem, p.master.Classes[part.class].Type
	sack.items = sack.items[:0]
	for i, size := range p.master.Sizes {
		if prices[i] <= 0 || p.master.needed[i] == 0 || (size.barred != nil && size.barred[part.class]) ||
			!placement.Within(size.Demand, part.limit) ||
			!placement.Within(size.Demand, problem.HostTypes[hostType].Largest) {
			continue
		}
		it := item{demand: size.Demand, value: prices[i], weight: 1e-12, size: int32(i), copies: int32(p.master.needed[i])}
		for k, amount := range size.Demand {
			if amount > 0 {
				it.weight += part.weights[k] * float64(amount) / float64(part.limit[k])
			}
		}
		if part.slope != 0 {
			it.value -= part.slope * float64(size.Demand[problem.CPU])
		}
		it.ratio = it.value / it.weight
		sack.items = append(sack.items, it)
	}
	slices.SortFunc(sack.items, func(a, b item) int {
		if a.ratio > b.ratio || (a.ratio == b.ratio && a.size < b.size) {
			return -1
		}
		return 1
	})
	sack.work += 5*len(p.master.Sizes) + 80*len(sack.items)
	part.reweigh(sack.items)
	sack.index(part.limit)
	sack.exact = func(gain float64) float64 {
		if p.master.Flat {
			return gain
		}
		for k, free := range sack.free {
			p.master.load[k] = part.limit[k] - free
		}
		return gain + part.base + part.slope*float64(p.master.load[problem.CPU]) - problem.RunningCost(hostType,
			p.master.load)
	}
}

// reweigh shifts the surrogate, for the next search, toward the resources that the best items fill first.
func (part *piece) reweigh(items []item) {
	const rate, least, hosts = 0.15, 0.003, 2
	used, room := make([]float64, len(part.limit)), float64(hosts)
	for _, it := range items {
		if it.value <= 0 || room <= 0 {
			break
		}
		copies := min(float64(it.copies), room/it.weight)
		room -= copies * it.weight
		for k, amount := range it.demand {
			if amount > 0 {
				used[k] += copies * float64(amount) / float64(part.limit[k]) / hosts
			}
		}
	}
	for k, weight := range part.weights {
		part.weights[k] = max(least, weight*math.Exp(rate*min(1, used[k]-1)))
	}
	floats.Scale(1/floats.Sum(part.weights), part.weights)
}
