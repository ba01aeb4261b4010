// Package bat is Wang's K-means clustering of VMs, steered by the bat algorithm.
//
// A position holds one cluster center for each host. It decodes to a placement: each VM joins the
// nearest center whose host is active and has room, where shapes that complement each other are near.
// A center follows the load of its host meanwhile.
// Bats fly through the space of positions, and K-means steps pull each center to its VMs' mean.
package bat

import (
	"github.com/vmpack/vmpack/solve"
)

// Algorithm is K-means with the bat algorithm.
var Algorithm = solve.Algorithm{
	Name:      "bat",
	Summary:   "K-means clustering of complementary VMs, steered by the bat algorithm",
	Citation:  "Wang Yan, Modern Electronics Technique, 2016 (21)",
	Iteration: "one generation: every bat flies and takes a K-means step, each of which decodes a placement",
	Parameters: []solve.Parameter{
		{Name: "bats", Usage: "size of the colony", Default: 20, Min: 1, Max: 1000, Integer: true},
		{Name: "rounds", Usage: "rounds of the K-means run that makes each first bat",
			Default: 3, Min: 1, Max: 1000, Integer: true},
		{Name: "fmin", Usage: "lowest frequency", Default: 0, Max: 100},
		{Name: "fmax", Usage: "highest frequency", Default: 2, Max: 100},
		{Name: "loudness", Usage: "first loudness: the chance to accept a better position", Default: 1, Max: 1},
		{Name: "pulse", Usage: "pulse rate r0: the chance to fly on instead of searching near the best",
			Default: 0.5, Max: 1},
		{Name: "alpha", Usage: "factor by which loudness falls at each acceptance", Default: 0.9, Max: 1},
		{Name: "gamma", Usage: "speed at which the pulse rate rises to r0", Default: 0.9, Max: 100},
		{Name: "order", Usage: "order in which the VMs join the centers", Choices: []string{"largest", "listed"}},
		{Name: "search", Usage: "the colony, or as a control random positions, or best fit on random orders",
			Choices: []string{"bats", "positions", "orders"}},
	},
	Revision:          1,
	CountsEvaluations: true,
	Solve:             run,
}

func run(job *solve.Job) {
	c := newColony(job)
	// One decoding comes before all others, since the time limit only holds once there is an answer.
	current := c.decoder(0).repair()
	if len(job.Problem.VMs) == 0 || job.Stopped() {
		return
	}
	if draw := control(job.Parameters); draw != nil {
		restart(c, draw)
		return
	}
	job.Parallel(len(c.bats), func(worker, i int) {
		if i == 0 && job.Problem.Running() {
			c.bats[i] = c.newBat(current, job.Rand(i))
		} else if !job.Stopped() {
			random := job.Rand(i)
			c.bats[i] = c.newBat(c.decoder(worker).cluster(job.Parameters.Int("rounds"), random), random)
		}
	})
	for generation := 1; job.Next(); generation++ {
		c.listen()
		job.Parallel(len(c.bats), func(worker, i int) { c.advance(c.bats[i], generation, c.decoder(worker)) })
	}
}
