package auto

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/vmpack/vmpack/solve/bound"
)

// diver rounds the pattern LP: it takes the hosts that the LP is surest of, solves for the rest, and so on.
type diver struct {
	*guide
	lp              *bound.Patterns
	taken           []taken
	dives, retreats int
	floor, goal     float64
}

type taken struct {
	pattern *bound.Pattern
	hosts   int
}

var quickEffort = int(tune("QE", 200))
var settleRounds, firstStride, laterStride, retries = int(tune("SR", 3)), tune("FS", 0.08), tune("LS", 0.01), int(tune("RT", 10))

// followPatterns solves the pattern LP for its bound, and then dives in it for as long as the run lasts.
func (g *guide) followPatterns() {
	perHost := float64(len(g.Problem.VMs)) / float64(max(1, len(g.best.Active())))
	lp := g.relaxation.NewPatterns()
	if lp == nil || (len(lp.Sizes) > 64 && (perHost > 7.5 || !g.packing)) {
		return
	}
	d := &diver{guide: g, lp: lp, floor: g.floor}
	lp.Learn(g.best)
	lp.SeekPerfectFits(g.proceed)
	if tune("ROOT", 0) > 0 {
		d.solveRoot()
		fmt.Print(" ", time.Since(began).Milliseconds(), "/", d.work/millisecond)
		os.Exit(0)
	}
	if !d.solveRoot() || g.anchored || g.rationed() {
		return
	}
	for ; g.proceed(0); d.dives++ {
		start := g.work
		d.goal, d.retreats = math.Inf(1), retries
		if d.dives > 0 && g.relaxation.Step > closeEnough*g.bound*tune("SG", 10) {
			d.goal = g.cutoff()*(1+1e-6) - g.relaxation.Step
		}
		kept := len(d.taken)
		if d.dive(d.goal) {
			d.build()
			trace("dived", g.state.Score(), kept, len(d.taken), (g.work-start)/millisecond)
			g.offer()
			if g.relaxation.Flat && !g.large {
				g.descend(int(tune("DS", 0.5) * float64(g.work-start)))
				trace("descended", g.state.Score())
			}
		} else {
			trace("failed", kept, len(d.taken), (g.work-start)/millisecond)
		}
		if g.planning = false; !g.packing {
			return
		}
		d.releaseSome()
	}
}

// solveRoot generates columns until the bound can rise no more, the search for them grows too dear,
// or it is time to dive.
func (d *diver) solveRoot() bool {
	for effort := quickEffort; d.Progress() < tune("RP", 0.5); {
		start := d.work
		estimate, ok := d.lp.Generate(effort, d.proceed)
		if !ok {
			return false
		}
		d.RaiseBound(d.relaxation.Round(estimate.Bound))
		if tune("V", 0) > 1 || estimate.Converged {
			trace("root", effort, estimate, d.work/millisecond)
		}
		if d.floor = max(d.floor, estimate.Bound); d.atFloor(estimate.Value) {
			break
		}
		if estimate.Converged {
			if d.relaxation.Round(estimate.Value) <= max(d.bound, d.relaxation.Round(d.floor)) || d.work-start > 30*millisecond || effort > 1e7 {
				break
			}
			effort *= 6
		}
	}
	return true
}

// atFloor reports whether more patterns can do next to nothing for a value of the LP.
func (d *diver) atFloor(value float64) bool { return value <= d.floor*(1+closeEnough) }

// dive takes patterns until no VM is left. Where the LP rises above the goal, it retreats and takes others.
func (d *diver) dive(limit float64) bool {
	for tries := 0; ; tries++ {
		value, ok := d.settle(limit)
		if !ok || value > limit {
			return false
		}
		// The first tries may use up only a part of what the goal leaves.
		limit = d.goal
		next := d.goal
		if tries < width && d.retreats > 0 {
			next = value + tune("GR", 0.3)*(d.goal-value)
		}
		uses, before := d.lp.Solution(), len(d.taken)
		if len(uses) == 0 {
			return true
		}
		forced := d.step(uses, tries)
		if forced {
			next = d.goal
		}
		if d.dive(next) {
			return true
		}
		if d.retreats <= 0 || !d.proceed(0) {
			return false
		}
		for _, t := range d.taken[before:] {
			d.lp.Release(t.pattern, t.hosts)
		}
		d.taken = d.taken[:before]
		if forced || tries >= width {
			return false
		}
		d.retreats--
	}
}

var width = int(tune("WI", 1))

// step takes what the LP uses whole, and reports true; or else some of what it uses most.
func (d *diver) step(uses []bound.Use, tries int) (forced bool) {
	hosts := 0.0
	for i, use := range uses {
		if hosts += use.Hosts; use.Hosts > 0.999 {
			d.take(use.Pattern, int(use.Hosts+0.001))
			forced = true
		} else if d.dives > 0 {
			uses[i].Hosts += tune("NO", 0.1) * float64(1+2*tries) * d.exponential()
		}
	}
	if forced {
		return true
	}
	stride := laterStride
	if d.dives == 0 {
		stride = firstStride
	}
	slices.SortStableFunc(uses, func(a, b bound.Use) int { return cmp.Compare(b.Hosts, a.Hosts) })
	d.take(uses[0].Pattern, 1)
	for _, use := range uses[1:min(len(uses), 1+int(stride*hosts))] {
		if use.Hosts > 0.5 && d.lp.Wanted(use.Pattern) {
			d.take(use.Pattern, 1)
		}
	}
	return false
}

// settle brings the LP near its optimum again, and returns its value.
func (d *diver) settle(limit float64) (value float64, ok bool) {
	for round := 0; ; round++ {
		if value, ok = d.lp.Solve(d.proceed); !ok || d.atFloor(value) || round >= settleRounds && (value <= limit || round >= 3*settleRounds) {
			return value, ok
		}
		estimate, ok := d.lp.Generate(quickEffort, d.proceed)
		if !ok || estimate.Converged || estimate.Bound > limit {
			return estimate.Value, ok
		}
	}
}

func (d *diver) take(pattern *bound.Pattern, hosts int) {
	if pattern, hosts = d.lp.Take(pattern, hosts); hosts > 0 {
		d.taken = append(d.taken, taken{pattern, hosts})
	}
}

// release gives back the last hosts that were taken and some others, or at times all.
func (d *diver) releaseSome() {
	share := tune("RA", 0.3) + tune("RB", 0.7)*d.uniform()
	d.taken = slices.DeleteFunc(d.taken, func(t taken) bool {
		if d.uniform() < share {
			d.lp.Release(t.pattern, t.hosts)
			return true
		}
		return false
	})
}

// build places VMs as the taken patterns say, where the rules let them, and the rest by first fit.
func (d *diver) build() {
	const mostTries = 8
	p, s := d.Problem, d.state
	s.CopyFrom(d.start)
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
					if at := slices.IndexFunc(vms[:min(len(vms), mostTries)], func(v int32) bool { return s.Fits(v, h) }); at >= 0 {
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
		d.firstFit(s, left, nil)
	}
	d.work += 60 * len(p.VMs)
	d.survey()
}
