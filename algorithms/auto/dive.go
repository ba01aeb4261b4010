package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// diver rounds the pattern LP: it takes the hosts that the LP is surest of, solves for the rest, and so on.
type diver struct {
	*guide
	lp    *bound.Patterns
	taken []taken
}

type taken struct {
	pattern *bound.Pattern
	hosts   int
}

var quickEffort = int(tune("QE", 20))

// followPatterns solves the pattern LP for its bound, and then dives in it for as long as the run lasts.
func (g *guide) followPatterns() {
	perHost := float64(len(g.Problem.VMs)) / float64(max(1, len(g.best.Active())))
	lp := g.relaxation.NewPatterns()
	if lp == nil || (len(lp.Sizes) > 64 && (perHost > 7.5 || !g.packing)) {
		return
	}
	d := &diver{guide: g, lp: lp}
	lp.Learn(g.best)
	if !d.solveRoot() || g.anchored {
		return
	}
	for dives := 0; g.proceed(0); dives++ {
		start := g.work
		d.dive(dives)
		g.planning = false
		d.build()
		trace("dived", g.state.Score(), len(d.taken), (g.work-start)/millisecond)
		g.Offer(g.state)
		if g.relaxation.Flat && !g.large {
			g.descend(max(g.work-start, 5*millisecond))
			trace("descended", g.state.Score())
		}
		if !g.packing {
			return
		}
		d.release(dives)
	}
}

// solveRoot generates columns until the bound can rise no more, or the search for them grows too dear.
func (d *diver) solveRoot() bool {
	for effort, rounds := quickEffort, 0; ; rounds++ {
		start := d.work
		estimate, ok := d.lp.Generate(effort, d.proceed)
		if !ok {
			return false
		}
		d.RaiseBound(estimate.Bound)
		if tune("V", 0) > 1 || estimate.Converged {
			trace("root", rounds, effort, estimate, d.work/millisecond)
		}
		if !estimate.Converged {
			continue
		}
		if max(estimate.Bound, d.bound) >= estimate.Value*(1-1e-5) || d.work-start > 30*millisecond {
			return true
		}
		effort *= 6
	}
}

// dive takes patterns until none is left, or the LP shows that the rest cannot beat the best placement.
func (d *diver) dive(dives int) {
	for d.settle() {
		uses := d.lp.Solution()
		if len(uses) == 0 {
			return
		}
		before := len(d.taken)
		for _, use := range uses {
			if use.Hosts > 0.999 {
				d.take(use.Pattern, int(use.Hosts+0.001))
			}
		}
		if len(d.taken) == before {
			pick := 0
			if dives > 0 {
				pick = min(len(uses)-1, int(d.exponential()))
			}
			d.take(uses[pick].Pattern, 1)
		}
	}
}

// settle brings the LP near its optimum again, and reports whether to dive on.
func (d *diver) settle() bool {
	goal := d.cutoff() - d.relaxation.Step + 1e-6*d.cutoff()
	for range int(tune("SR", 3)) {
		estimate, ok := d.lp.Generate(quickEffort, d.proceed)
		if !ok {
			return false
		}
		if estimate.Converged {
			if estimate.Value > goal && tune("CUT", 0) > 0 {
				return false
			}
			break
		}
	}
	_, ok := d.lp.Solve(d.proceed)
	return ok
}

func (d *diver) take(pattern *bound.Pattern, hosts int) {
	if pattern, hosts = d.lp.Take(pattern, hosts); hosts > 0 {
		d.taken = append(d.taken, taken{pattern, hosts})
	}
}

// release gives back the last hosts that were taken and some others, or at times all.
func (d *diver) release(dives int) {
	share := math.Min(1, 0.3+0.7*d.uniform())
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
	s.CopyFrom(p.Start())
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
		d.firstFit(s, left)
	}
	d.work += 60 * len(p.VMs)
	d.survey()
	_ = placement.None
}
