package auto

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/bound"
)

// diver rounds the pattern LP: it takes the hosts that the LP is surest of, solves for the rest, and
// so on. Each later dive gives back a random part of the last one and tries that anew.
type diver struct {
	*worker
	lpWorker *lpWorker
	lp       *bound.Patterns
	taken    []taken
	dives    int
	solved   bool // whether the LP holds a solution for the patterns taken
}

type taken struct {
	pattern *bound.Pattern
	hosts   int
}

// newDiver returns nil where patterns would tell little, or be too many.
func (g *lpWorker) newDiver() *diver {
	perHost := float64(len(g.problem.VMs)) / float64(max(1, len(g.search.best.Active())))
	lp := g.search.relaxation.NewPatterns()
	if lp == nil || (len(lp.Sizes) > fewSizes && (perHost > mostPerHost || !g.search.packing)) {
		return nil
	}
	return &diver{worker: g.worker, lpWorker: g, lp: lp}
}

// followPatterns solves the pattern LP for its bound, and then dives in it. It goes on for as long as
// the run lasts where only the set of active hosts counts, as the LP then sees the whole objective.
func (d *diver) followPatterns() {
	lp := d.lp
	d.lpWorker.rounding = d.lpWorker.rounding && len(lp.Sizes) <= fewSizes && !d.search.anchored && !d.search.rationed
	lp.Learn(d.search.best)
	lp.SeekPerfectFits(d.proceed)
	if !d.solveRoot() {
		return
	}
	d.round()
	if len(lp.Sizes) <= fewSizes && len(d.search.best.Active()) <= fewHosts {
		d.branch()
	}
	for d.search.packing && !d.search.rationed && !d.search.waiting(d.search.score) && d.proceed(microsecond) {
		d.release(0.2 + 0.6*d.uniform())
		d.round()
	}
}

// round dives and offers the outcome, unless the objective cares where the VMs are that patterns only count.
func (d *diver) round() {
	if start := d.work; !d.search.anchored && !d.search.rationed && d.dive() {
		d.build()
		d.offer()
		if d.search.relaxation.Flat && !d.search.large {
			d.descend(d.work - start)
		}
	}
	d.lpWorker.rounding = false
	d.dives++
}

// branch raises the bound by what whole hosts add to it, and dives where their numbers are whole.
func (d *diver) branch() {
	inTime := d.lasting(mostBranchWork)
	d.release(1)
	d.search.RaiseBound(d.lp.Branch(d.lpWorker.cutoff, func() {
		d.round()
		d.release(1)
	}, func(work int) bool { return d.proceed(work) && inTime() }))
}

// solveRoot generates columns until the bound can rise no more, the search for them grows too dear,
// or it is time to dive.
func (d *diver) solveRoot() bool {
	for effort, round := quickEffort, d.search.relaxation.Round; d.search.Progress() < rootProgress; {
		start := d.work
		estimate, ok := d.lp.Generate(effort, d.proceed)
		if !ok {
			return false
		}
		d.lpWorker.floor, d.solved = max(d.lpWorker.floor, estimate.Bound), true
		d.search.RaiseBound(round(d.lpWorker.floor))
		if d.atFloor(estimate.Value) {
			break
		}
		if estimate.Converged {
			if round(estimate.Value) <= max(d.search.bound, round(d.lpWorker.floor)) ||
				d.work-start > dearestRound || effort > mostEffort {
				break
			}
			effort *= 6
		}
	}
	return true
}

// atFloor reports whether more patterns can do next to nothing for a value of the LP.
func (d *diver) atFloor(value float64) bool { return value <= d.lpWorker.floor*(1+closeEnough) }

// dive takes patterns until no VM is left. Where totals come in coarse steps, a later dive gives up,
// and reports false, once the LP shows that it will not beat the best placement.
func (d *diver) dive() bool {
	goal := math.Inf(1)
	if step := d.search.relaxation.Step; d.dives > 0 && step > 10*closeEnough*d.lpWorker.floor {
		goal = d.lpWorker.cutoff()*(1+1e-6) - step
	}
	for d.solved && d.late(hastyProgress) || d.settle(goal) {
		uses := d.lp.Solution()
		if len(uses) == 0 {
			return true
		}
		d.step(uses)
		if d.late(lastProgress) {
			return true
		}
	}
	return false
}

// late reports whether the first dive is still under way after a share of a time limit.
func (d *diver) late(progress float64) bool {
	return d.dives == 0 && !d.search.Repeatable() && d.search.Progress() >= progress
}

// settle brings the LP near its optimum again, and reports whether that is within the goal.
func (d *diver) settle(goal float64) bool {
	for round := 0; ; round++ {
		value, ok := d.lp.Solve(d.proceed)
		if !ok || d.atFloor(value) || (round >= settleRounds && value <= goal) ||
			round >= 3*settleRounds || d.late(rushedProgress) || round > 0 && d.late(hastyProgress) {
			return ok && value <= goal
		}
		if estimate, ok := d.lp.Generate(quickEffort, d.proceed); !ok || estimate.Converged || estimate.Bound > goal {
			return ok && value <= goal
		}
	}
}

// step takes what the LP uses whole or, if there is nothing, some of what it uses most.
func (d *diver) step(uses []bound.Use) {
	const whole = 0.999
	hosts, stride := 0.0, firstStride
	d.solved = false
	if d.late(hastyProgress) {
		stride *= 2
	}
	for i, use := range uses {
		hosts += use.Hosts
		if uses[0].Hosts > whole {
			d.take(use.Pattern, int(use.Hosts+1-whole))
		} else if d.dives > 0 {
			uses[i].Hosts, stride = min(whole, use.Hosts+diveNoise*d.exponential()), laterStride
		}
	}
	if uses[0].Hosts > whole {
		return
	}
	slices.SortStableFunc(uses, func(a, b bound.Use) int { return cmp.Compare(b.Hosts, a.Hosts) })
	for i, use := range uses[:min(len(uses), 1+int(stride*hosts))] {
		if i == 0 || (use.Hosts > 0.5 && d.lp.Wanted(use.Pattern)) {
			d.take(use.Pattern, 1)
		}
	}
}

func (d *diver) take(pattern *bound.Pattern, hosts int) {
	pattern, hosts = d.lp.Take(pattern, hosts)
	if hosts > 0 {
		d.taken = append(d.taken, taken{pattern, hosts})
	}
}

// release gives back each of the taken patterns with the given chance.
func (d *diver) release(chance float64) {
	d.taken = slices.DeleteFunc(d.taken, func(t taken) bool {
		release := d.uniform() <= chance
		if release {
			d.lp.Release(t.pattern, t.hosts)
		}
		return release
	})
}

// build places VMs as the taken patterns say, where the rules let them, and the rest by first fit.
func (d *diver) build() {
	p, s := d.problem, d.state
	s.CopyFrom(d.search.start)
	waiting, used := make([][]int32, len(d.lp.Sizes)), make([]int, len(d.lp.Classes))
	for i, size := range d.lp.Sizes {
		for _, v := range size.VMs {
			if d.movable(v) {
				s.Remove(v)
				waiting[i] = append(waiting[i], v)
			}
		}
	}
	for _, t := range d.taken {
		class := t.pattern.Class
		for _, h := range d.lp.Classes[class].Hosts[used[class]:][:t.hosts] {
			for _, e := range t.pattern.Sizes {
				for range int(e.Value) {
					vms := waiting[e.Index]
					if at := slices.IndexFunc(vms[:min(len(vms), mostPatternTries)],
						func(v int32) bool { return s.Fits(v, h) }); at >= 0 {
						s.Move(vms[at], h)
						vms[at], waiting[e.Index] = vms[0], vms[1:]
					}
				}
			}
		}
		used[class] += t.hosts
	}
	if left := s.Unplaced(); len(left) > 0 {
		p.SortLargestFirst(left)
		d.search.firstFit(s, left, nil)
	}
	d.work += 60 * len(p.VMs)
	d.survey()
}
