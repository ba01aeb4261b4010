package bound

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lanes"
	"github.com/vmpack/vmpack/solve/placement"
)

// pricer finds the patterns that gain most at given prices: a knapsack in several dimensions for
// each class and each straight piece of its cost, solved depth first.
//
// Its bound merges the resources into one with surrogate weights, and fills that fractionally.
type pricer struct {
	*Patterns
	packer *lanes.Packer
	packed []lanes.Vector // per size
	sacks  []sack

	prices, duals []float64
	items         []item
	stack         []int32 // the candidate lists of the nodes on the path, as indices into items
	chosen        []int32 // the sizes on the path
	free, load    []int64
	sack          *sack
	target        float64 // a pattern is of interest if it gains more
	floor         float64 // the gain at which the LP is indifferent
	best          []int32
	bestGain      float64
	ceiling       float64 // the most that a pattern in an abandoned node may gain
	nodes, work   int
}

// sack is one straight piece of a class's cost.
type sack struct {
	class       int
	limit       []int64
	base, slope float64   // cost ≥ base + slope × CPU load
	flat        bool      // cost = base
	weights     []float64 // per resource: its share in the surrogate
}

type item struct {
	packed        lanes.Vector
	ratio         float64
	value, weight float64 // the price less the slope's charge; the share of the surrogate capacity
	size          int32
	copies        int32
}

// findings has, per class, the highest gain found and the highest possible.
type findings struct {
	patterns      []*Pattern
	best, ceiling []float64
}

func newPricer(m *Patterns) *pricer {
	p := &pricer{Patterns: m, packer: lanes.NewPacker(m.Limits), free: make([]int64, len(m.Limits)), load: make([]int64, len(m.Limits))}
	for _, size := range m.Sizes {
		p.packed = append(p.packed, p.packer.Demand(size.Demand))
	}
	for c, class := range m.Classes {
		limit := m.Problem.HostTypes[class.Type].Limit
		newSack := func() sack {
			return sack{class: c, limit: slices.Clone(limit), weights: slices.Repeat([]float64{1 / float64(len(limit))}, len(limit))}
		}
		for _, band := range class.Bands {
			if len(band) == 1 {
				s := newSack()
				s.base, s.flat = band[0].Cost, true
				p.sacks = append(p.sacks, s)
			}
			for i := 1; i < len(band); i++ {
				s := newSack()
				s.slope = (band[i].Cost - band[i-1].Cost) / (band[i].Load - band[i-1].Load)
				s.base = band[i].Cost - s.slope*band[i].Load
				s.limit[m.Problem.CPU] = min(limit[m.Problem.CPU], int64(band[i].Load*(1+1e-12)))
				p.sacks = append(p.sacks, s)
			}
		}
	}
	return p
}

// search looks for patterns at the given prices, and returns those that also gain at the LP's duals.
func (p *pricer) search(prices, duals []float64, _ float64, effort int, proceed Proceed) findings {
	found := findings{best: make([]float64, len(p.Classes)), ceiling: make([]float64, len(p.Classes))}
	p.prices, p.duals = prices, duals
	for c, class := range p.Classes {
		// No search goes under the gain at which the LP is indifferent to one more host of the class.
		found.best[c] = max(-duals[len(p.Sizes)+c], -class.idle())
		found.ceiling[c] = found.best[c] + gainTolerance*p.costScale
	}
	for i := range p.sacks {
		p.sack = &p.sacks[i]
		c := p.sack.class
		if p.Spare(c) == 0 {
			continue
		}
		p.floor, p.ceiling = -duals[len(p.Sizes)+c]+gainTolerance*p.costScale, found.ceiling[c]
		p.loadItems()
		for first := range p.items {
			if !proceed(p.work) {
				p.ceiling = math.MaxFloat64
				break
			}
			p.work, p.nodes, p.best = 0, effort, p.best[:0]
			p.target = max(p.floor, p.floor+0.5*(found.best[c]-p.floor))
			if !p.explore(first) {
				break
			}
			if len(p.best) > 0 {
				found.best[c] = max(found.best[c], p.target)
				if pattern := p.newPattern(c, p.best); p.dualGain(pattern) > p.floor {
					found.patterns = append(found.patterns, pattern)
				}
			}
		}
		found.ceiling[c] = max(p.ceiling, found.best[c])
	}
	return found
}

func (p *pricer) dualGain(pattern *Pattern) float64 {
	gain := -pattern.Cost
	for _, e := range pattern.Sizes {
		gain += e.Value * p.duals[e.Index]
	}
	return gain
}

// loadItems lists the sizes that are worth something and fit the sack, best ratio first.
// It then shifts the surrogate toward the resources that the fractional solution overfills.
func (p *pricer) loadItems() {
	s, problem := p.sack, p.Problem
	largest := problem.HostTypes[p.Classes[s.class].Type].Largest
	p.items = p.items[:0]
	for i, size := range p.Sizes {
		if p.prices[i] <= 0 || p.needed[i] == 0 || !placement.Within(size.Demand, s.limit) || !placement.Within(size.Demand, largest) {
			continue
		}
		it := item{packed: p.packed[i], value: p.prices[i], weight: 1e-12, size: int32(i), copies: int32(p.needed[i])}
		for k, amount := range size.Demand {
			if amount > 0 {
				it.weight += s.weights[k] * float64(amount) / float64(s.limit[k])
				it.copies = int32(min(int64(it.copies), s.limit[k]/amount))
			}
		}
		if problem.CPU != instance.None {
			it.value -= s.slope * float64(size.Demand[problem.CPU])
		}
		it.ratio = it.value / it.weight
		p.items = append(p.items, it)
	}
	slices.SortFunc(p.items, func(a, b item) int {
		if a.ratio > b.ratio || (a.ratio == b.ratio && a.size < b.size) {
			return -1
		}
		return 1
	})
	p.work += 60 * len(p.items)
	p.reweigh()
	p.stack = p.stack[:0]
	for i := range p.items {
		p.stack = append(p.stack, int32(i))
	}
	copy(p.free, s.limit)
}

func (p *pricer) reweigh() {
	const rate, least = 0.15, 0.003
	s, room := p.sack, 2.0
	used := make([]float64, len(s.limit))
	for _, it := range p.items {
		if it.value <= 0 || room <= 0 {
			break
		}
		copies := min(float64(it.copies), room/it.weight)
		room -= copies * it.weight
		for k, amount := range p.Sizes[it.size].Demand {
			if amount > 0 {
				used[k] += copies * float64(amount) / float64(s.limit[k]) / 2
			}
		}
	}
	sum := 0.0
	for k := range s.weights {
		s.weights[k] = max(least, s.weights[k]*math.Exp(rate*min(1, used[k]-1)))
		sum += s.weights[k]
	}
	for k := range s.weights {
		s.weights[k] /= sum
	}
}
