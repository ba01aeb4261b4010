package bat

import (
	"math/rand/v2"

	"github.com/vmpack/vmpack/solve"
)

// restart is the control for the colony: as many decodings, each drawn without regard to the others.
func restart(c *colony, draw func(*decoder, *rand.Rand)) {
	job, streams := c.job, make([]*rand.Rand, len(c.bats))
	for i := range streams {
		streams[i] = job.Rand(i)
	}
	round := func(decodings int) {
		job.Parallel(len(streams), func(worker, i int) {
			for n := 0; n < decodings && !job.Stopped(); n++ {
				draw(c.decoder(worker), streams[i])
			}
		})
	}
	round(job.Parameters.Int("rounds") + 1)
	for job.Next() {
		round(2)
	}
}

// control returns the way to draw a decoding that the parameter search names, or nil for the colony.
func control(set solve.Parameters) func(*decoder, *rand.Rand) {
	switch set.Choice("search") {
	case "positions":
		return (*decoder).anyPosition
	case "orders":
		return (*decoder).anyOrder
	}
	return nil
}

func (d *decoder) anyPosition(random *rand.Rand) {
	scatter(d.trial.centers, d.capacity, 1, random)
	d.evaluate(&d.trial, d.order)
}

// anyOrder is best fit: where all centers are flat, the least room decides.
func (d *decoder) anyOrder(random *rand.Rand) {
	d.flat = true
	d.evaluate(&d.trial, d.shuffled(random))
	d.flat = false
}
