package sa

import (
	"math/rand/v2"

	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// chain is one random walk through placements.
type chain struct {
	job    *solve.Job
	state  *placement.State
	random *rand.Rand
	steps  int
	swaps  float64

	offered    placement.Score
	best       *placement.State // that it has offered
	sinceOffer int              // steps
}

func newChain(job *solve.Job, s *placement.State, random *rand.Rand) *chain {
	return &chain{
		job: job, state: s, random: random, offered: s.Score(), best: s.Clone(),
		steps: job.Parameters.Int("steps"), swaps: job.Parameters.Float("swaps"),
	}
}

// walk tries one iteration's steps.
func (c *chain) walk(temperature float64) {
	vms := len(c.state.Problem.VMs)
	for step := 0; step < c.steps && c.job.Evaluate(); step++ {
		// A rise passes with probability e^(−rise ÷ temperature): the Metropolis rule.
		tolerance := temperature * c.random.ExpFloat64()
		if v := int32(c.random.IntN(vms)); c.random.Float64() < c.swaps {
			c.swap(v, int32(c.random.IntN(vms)), tolerance)
		} else {
			c.move(v, int32(c.random.IntN(len(c.state.Problem.Hosts))), tolerance)
		}
		// An offer copies every VM's host, so it waits for as many steps as there are VMs.
		c.sinceOffer++
		if c.sinceOffer >= vms {
			c.offer()
		}
	}
}

// move takes VM v to host h if it fits and the total rises by at most tolerance. Placing a VM is worth any rise.
func (c *chain) move(v, h int32, tolerance float64) {
	s := c.state
	if from := s.Host(v); from != h && s.Fits(v, h) && (from == placement.None || s.Delta(v, h) <= tolerance) {
		s.Move(v, h)
	}
}

// swap exchanges the hosts of two VMs if the rules allow it and the total rises by at most tolerance.
func (c *chain) swap(v, u int32, tolerance float64) {
	s := c.state
	a, b := s.Host(v), s.Host(u)
	if a == b || a == placement.None || b == placement.None {
		return
	}
	if give, take := []int32{v}, []int32{u}; s.TradeDelta(a, b, give, take) <= tolerance {
		s.Trade(a, b, give, take)
	}
}

// offer hands in the placement if it beats the last one that this chain handed in.
func (c *chain) offer() {
	if score := c.state.Score(); score.Better(c.offered) {
		c.job.Offer(c.state)
		c.best.CopyFrom(c.state)
		c.offered, c.sinceOffer = score, 0
	}
}

func (c *chain) returnToBest() {
	c.offer()
	c.state.CopyFrom(c.best)
}
