// Package seeds derives independent generators from the one seed that a user gives.
package seeds

import "math/rand/v2"

// Stream returns a generator that depends only on a seed and the stream's number.
func Stream(seed, number int) *rand.Rand {
	// PCG's first outputs are alike for alike seeds, so they pass through a generator of their own.
	mixer := rand.NewPCG(uint64(seed), uint64(number))
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}
