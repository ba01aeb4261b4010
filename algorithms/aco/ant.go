package aco

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// ant builds placements, one at a time.
type ant struct {
	job        *solve.Job
	blank      *placement.State
	trails     *trails
	alpha, q0  float64
	candidates int

	state          *placement.State
	random         *rand.Rand
	waiting        []int32 // the VMs still to place, in random order
	slot           []int32 // per VM: its index in waiting
	power, wastage float64 // of the hosts filled so far

	marked  []bool // per VM: scratch of draw
	options []mark
	appeal  []float64 // per option
	after   []int64
}

func newAnt(job *solve.Job, blank *placement.State, trails *trails) *ant {
	p := job.Problem
	// Spare capacity keeps the scratch rows of two ants out of one cache line.
	const padding = 16
	return &ant{
		job: job, blank: blank, trails: trails, state: blank.Clone(),
		alpha: job.Parameters.Float("alpha"), q0: job.Parameters.Float("q0"), candidates: job.Parameters.Int("candidates"),
		slot: make([]int32, len(p.VMs)), marked: make([]bool, len(p.VMs)),
		after: make([]int64, len(p.Resources), len(p.Resources)+padding),
	}
}

// walk builds a placement and offers it. It returns nil if that is no result.
func (a *ant) walk(random *rand.Rand) *tour {
	if !a.job.Evaluate() {
		return nil
	}
	s := a.state
	s.CopyFrom(a.blank)
	a.random, a.waiting, a.power, a.wastage = random, s.Unplaced(), 0, 0
	rebuild.Shuffle(a.waiting, random)
	for i, v := range a.waiting {
		a.slot[v] = int32(i)
	}
	hosts := rebuild.ThenAsleep(s.Active(), s, random)
	for _, h := range hosts {
		if len(a.waiting) == 0 || a.job.Stopped() {
			break
		}
		a.fill(h)
	}
	if len(a.waiting) > 0 && !a.placeLeftovers(hosts) {
		return nil
	}
	a.job.Offer(s)
	return measure(s)
}

// fill puts VMs on host h until a fresh draw holds none that fits.
func (a *ant) fill(h int32) {
	s, p := a.state, a.job.Problem
	for a.draw(h); len(a.options) > 0; a.draw(h) {
		for len(a.options) > 0 {
			a.place(a.choose(h), h)
			a.options = slices.DeleteFunc(a.options, func(m mark) bool { return !a.open(m.vm, h) })
		}
	}
	if s.IsActive(h) {
		a.power += powerShare(p, p.Hosts[h].Type, s.Load(h))
		a.wastage += wastage(p.TypeOf(h), s.Load(h))
	}
}

// open reports whether VM v is waiting and fits host h.
func (a *ant) open(v, h int32) bool { return a.state.Host(v) == placement.None && a.state.Fits(v, h) }

// draw lists the options for host h: the VMs with pheromone on it, and a random run of the others.
func (a *ant) draw(h int32) {
	a.options = a.options[:0]
	if len(a.waiting) == 0 {
		return
	}
	for _, m := range a.trails.marks[h] {
		a.marked[m.vm] = true
		if a.open(m.vm, h) {
			a.options = append(a.options, m)
		}
	}
	i := a.random.IntN(len(a.waiting))
	for range min(a.candidates, len(a.waiting)) {
		if v := a.waiting[i]; !a.marked[v] && a.state.Fits(v, h) {
			a.options = append(a.options, mark{v, a.trails.initial})
		}
		i++
		if i == len(a.waiting) {
			i = 0
		}
	}
	for _, m := range a.trails.marks[h] {
		a.marked[m.vm] = false
	}
}

// choose applies the pseudo-random proportional rule to the options.
func (a *ant) choose(h int32) int32 {
	a.appeal = a.appeal[:0]
	for _, m := range a.options {
		a.appeal = append(a.appeal, a.alpha*m.pheromone+(1-a.alpha)*a.desirability(m.vm, h))
	}
	if a.random.Float64() < a.q0 {
		return a.options[floats.MaxIdx(a.appeal)].vm
	}
	sums := floats.CumSum(a.appeal, a.appeal)
	i, _ := slices.BinarySearch(sums, a.random.Float64()*sums[len(sums)-1])
	return a.options[i].vm
}

// desirability is η: the inverses of the power and the wastage of all hosts so far, were VM v on host h.
func (a *ant) desirability(v, h int32) float64 {
	p, load := a.job.Problem, a.state.Load(h)
	for r, amount := range p.Demand(v) {
		a.after[r] = load[r] + amount
	}
	return 1/(epsilon+a.power+powerShare(p, p.Hosts[h].Type, a.after)) + 1/(epsilon+a.wastage+wastage(p.TypeOf(h), a.after))
}

func (a *ant) place(v, h int32) {
	a.state.Move(v, h)
	last := a.waiting[len(a.waiting)-1]
	a.waiting[a.slot[v]], a.slot[last] = last, a.slot[v]
	a.waiting = a.waiting[:len(a.waiting)-1]
}

// placeLeftovers gives first fit the VMs that no host took. Filling host by host can tie a together
// rule to a domain that is too small, so their partners are placed anew with them.
func (a *ant) placeLeftovers(hosts []int32) bool {
	s, p := a.state, a.job.Problem
	vms := p.GrowGroup(a.waiting, map[int32]bool{}, func(partner int32) bool { return rebuild.Lift(s, partner) })
	p.SortLargestFirst(vms)
	return rebuild.Complete(s, vms, rebuild.FirstFit(s, hosts, a.job.Stopped))
}
