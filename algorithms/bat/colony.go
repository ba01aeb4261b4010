package bat

import (
	"math"
	"math/rand/v2"

	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// fitness is the instance's objective, and then the mean utilization of the active hosts.
type fitness struct {
	placement.Score
	utilization float64
}

// unfit is the fitness of a position that decodes to no result.
var unfit = fitness{Score: placement.Score{Stranded: math.MaxInt}}

func (f fitness) better(o fitness) bool {
	return f.Better(o.Score) || (!o.Better(f.Score) && f.utilization > o.utilization)
}

// A point is a position with what decoding it has shown.
type point struct {
	centers []float64 // hosts × resources
	means   []float64 // of each host's VMs; the center again if it has none
	fitness fitness
}

func (p *point) copyFrom(o *point) {
	p.centers, p.means = append(p.centers[:0], o.centers...), append(p.means[:0], o.means...)
	p.fitness = o.fitness
}

type bat struct {
	point
	prey            point // the last position that it accepted, which its K-means step may have spoiled
	velocity        []float64
	loudness, pulse float64
	random          *rand.Rand
}

// colony is what all bats share. It changes only between generations.
type colony struct {
	job      *solve.Job
	space    *space
	bats     []*bat
	decoders []*decoder // per worker

	best         point
	meanLoudness float64
}

func newColony(job *solve.Job) *colony {
	return &colony{
		job: job, space: newSpace(job.Problem, job.Parameters.Choice("order") == "largest"),
		bats: make([]*bat, job.Parameters.Int("bats")), decoders: make([]*decoder, job.Workers),
	}
}

func (c *colony) decoder(worker int) *decoder {
	if c.decoders[worker] == nil {
		c.decoders[worker] = newDecoder(c.job, c.space)
	}
	return c.decoders[worker]
}

func (c *colony) newBat(at point, random *rand.Rand) *bat {
	return &bat{
		point: at, prey: point{fitness: unfit}, velocity: make([]float64, len(at.centers)), random: random,
		loudness: c.job.Parameters.Float("loudness"), pulse: c.job.Parameters.Float("pulse"),
	}
}

// listen updates the best position so far and the mean loudness.
func (c *colony) listen() {
	c.meanLoudness = 0
	for _, b := range c.bats {
		c.meanLoudness += b.loudness / float64(len(c.bats))
		if c.best.centers == nil || b.fitness.better(c.best.fitness) {
			c.best.copyFrom(&b.point)
		}
		if b.prey.fitness.better(c.best.fitness) {
			c.best.copyFrom(&b.prey)
		}
	}
}

// advance takes one bat through one generation.
func (c *colony) advance(b *bat, generation int, d *decoder) {
	if c.job.Stopped() {
		return
	}
	set, trial := c.job.Parameters, &d.trial
	fmin, fmax := set.Float("fmin"), set.Float("fmax")
	b.fly(trial, &c.best, fmin+(fmax-fmin)*b.random.Float64())
	if b.random.Float64() >= b.pulse {
		scatter(trial.centers, c.best.centers, c.meanLoudness, b.random)
	}
	d.evaluate(trial, d.order)
	if b.random.Float64() < b.loudness && trial.fitness.better(b.fitness) {
		b.copyFrom(trial)
		b.prey.copyFrom(trial)
		b.settle(generation, set)
	}
	copy(b.centers, b.means)
	d.evaluate(&b.point, d.order)
}

// fly changes the bat's velocity, and writes where that would take it.
func (b *bat) fly(to, best *point, frequency float64) {
	for i, x := range b.centers {
		b.velocity[i] += (x - best.centers[i]) * frequency
		to.centers[i] = x + b.velocity[i]
	}
}

// scatter writes a position near another. Each number gets an ε of its own: one shift of all would change no correlation.
func scatter(to, near []float64, radius float64, random *rand.Rand) {
	for i, x := range near {
		to[i] = x + (2*random.Float64()-1)*radius
	}
}

// settle makes a bat that has found prey quieter, and sets its pulse rate for the generation.
func (b *bat) settle(generation int, set solve.Parameters) {
	b.loudness *= set.Float("alpha")
	b.pulse = set.Float("pulse") * (1 - math.Exp(-set.Float("gamma")*float64(generation)))
}
