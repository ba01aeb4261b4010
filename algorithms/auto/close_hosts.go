package auto

import (
	"math"
	"slices"
)

// change is a step to a cheaper set of active hosts.
type change struct {
	closes, opens []int32
}

// closeOnce tries to move the placement to a cheaper set of hosts within the scope, for as long as
// carryOn allows. It reports whether it did; if not, the placement is as it was.
func (w *worker) closeOnce(carryOn func() bool) bool {
	c, found := w.cheaperHosts()
	if !found {
		return false
	}
	hosts := slices.DeleteFunc(slices.Concat(w.scope.awake, c.opens), func(h int32) bool {
		return slices.Contains(c.closes, h)
	})
	var pool []int32
	for _, h := range c.closes {
		pool = append(pool, w.state.VMsOn(h)...)
	}
	return w.force(hosts, pool, carryOn)
}

// closeWhileItPays closes hosts, with the given work for each step, until one fails or does not lower the total.
// It reports whether any did.
func (w *worker) closeWhileItPays(work int) (paid bool) {
	defer w.survey()
	for ; w.proceed(0); paid = true {
		mark, before := w.state.Mark(), w.state.Score()
		if !w.conclude(mark, w.closeOnce(w.lasting(work)) &&
			w.state.Score().Better(before) && w.state.Migrated() <= w.allowance) {
			break
		}
	}
	return paid
}

// force fits VMs, from wherever they are, into hosts; or leaves everything as it was, and reports false.
func (w *worker) force(hosts, pool []int32, carryOn func() bool) bool {
	w.problem.SortLargestFirst(pool)
	mark := w.state.Mark()
	for _, v := range pool {
		w.state.Remove(v)
	}
	defer w.survey()
	return w.conclude(mark, w.overloadRepair.fit(hosts, pool, carryOn))
}

// cheaperHosts draws some changes that would save idle cost, and returns the one that displaces least for the room that it
// leaves in the scarcest resource. It prefers those that trade hosts of poor value for good ones: else the search would
// spend its slack and end on the wrong hosts.
func (w *worker) cheaperHosts() (best change, found bool) {
	p, awake := w.problem, w.scope.awake
	if len(awake) == 0 {
		return change{}, false
	}
	slack, idle := make([]float64, len(p.Resources)), make([]int64, len(p.Resources))
	for _, h := range awake {
		for k, free := range w.state.Free(h) {
			slack[k] += float64(free)
		}
	}
	w.work += len(awake)*len(slack) + 200*closingDraws
	bestEase := math.Inf(-1)
	for range closingDraws {
		c := w.drawChange()
		gained, saved, displaced, left := 0.0, 0.0, 1e-9, math.Inf(1)
		for _, h := range c.closes {
			gained -= w.search.surpluses[p.Hosts[h].Type]
			saved += p.RunningCost(p.Hosts[h].Type, idle)
			for k, load := range w.state.Load(h) {
				displaced += float64(load) * p.PerMeanHost[k]
			}
		}
		for _, h := range c.opens {
			gained += w.search.surpluses[p.Hosts[h].Type]
			saved -= p.RunningCost(p.Hosts[h].Type, idle)
		}
		for k, room := range slack {
			if w.search.relaxation.Demand[k] > 0 {
				left = min(left, (room+w.limits(c.opens, k)-w.limits(c.closes, k))*p.PerMeanHost[k])
			}
		}
		if ease := math.Log((left+0.01)/displaced) + surplusWeight*gained; saved > 0 && left >= 0 && ease > bestEase {
			best, bestEase, found = c, ease, true
		}
	}
	return best, found
}

// drawChange closes one or two hosts and may open one or two others.
func (w *worker) drawChange() (c change) {
	closes := 1
	if len(w.search.relaxation.Classes) > 1 && len(w.scope.asleep) > 0 && w.below(3) > 0 {
		closes, c.opens = 1+w.below(2), []int32{w.byValue(w.scope.asleep, 1)}
		if h := w.byValue(w.scope.asleep, 1); w.below(2) == 0 && h != c.opens[0] {
			c.opens = append(c.opens, h)
		}
	}
	for range closes {
		h := w.byValue(w.scope.awake, -1)
		if !w.problem.Hosts[h].AlwaysOn && w.allMovable(w.state.VMsOn(h)) && !slices.Contains(c.closes, h) {
			c.closes = append(c.closes, h)
		}
	}
	return c
}

// byValue draws a few hosts, and returns the one whose surplus times the sign is highest.
func (w *worker) byValue(hosts []int32, sign float64) int32 {
	value := func(h int32) float64 { return sign * w.search.surpluses[w.problem.Hosts[h].Type] }
	best := w.oneOf(hosts)
	for range w.below(mostValueDraws) {
		if h := w.oneOf(hosts); value(h) > value(best) {
			best = h
		}
	}
	return best
}

func (w *worker) limits(hosts []int32, resource int) (sum float64) {
	for _, h := range hosts {
		sum += float64(w.problem.TypeOf(h).Limit[resource])
	}
	return sum
}

// lasting returns a carryOn that holds for the given work from now.
func (w *worker) lasting(work int) func() bool {
	end := w.work + work
	return func() bool { return w.work < end }
}
