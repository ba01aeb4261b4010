package rsbp

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
)

// trainer keeps the training set, and trains the network only when it is asked for.
type trainer struct {
	hidden, batch, capacity int
	random                  *rand.Rand

	samples    []sample // the oldest first
	supplement int      // how many have come since the last training
	network    *network
}

type sample struct {
	inputs  []float64
	seconds float64
}

func (t *trainer) add(inputs []float64, seconds float64) {
	if t.batch == 0 && len(t.samples) >= t.capacity && t.network != nil {
		return
	}
	t.samples, t.supplement = append(t.samples, sample{inputs, seconds}), t.supplement+1
	if len(t.samples) >= 2*t.capacity {
		t.samples = thin(t.samples, t.capacity)
	}
}

// current returns the network, or nil while there are too few samples.
func (t *trainer) current() *network {
	if t.due() {
		t.samples, t.supplement = thin(t.samples, t.capacity), 0
		t.network = train(t.samples, t.hidden, t.random)
	}
	return t.network
}

// due reports whether to train. Without a supplement the training set is the first runs, up to the capacity;
// while they come in, the network is trained whenever they have doubled.
func (t *trainer) due() bool {
	switch {
	case t.network == nil:
		return len(t.samples) >= leastSamples
	case t.batch > 0:
		return t.supplement >= t.batch
	}
	return t.supplement > 0 && (2*t.supplement >= len(t.samples) || len(t.samples) >= t.capacity)
}

// thin drops the oldest samples of the densest regions until so many are left. A region is a cell of half a
// standard deviation in every input.
func thin(samples []sample, keep int) []sample {
	const cellsPerDeviation = 2
	if len(samples) <= keep {
		return samples
	}
	scales, population := inputScales(samples), map[string]int{}
	newer := make([]int, len(samples)) // per sample: how many of its cell are newer
	var cell []byte
	for i, s := range slices.Backward(samples) {
		cell = cell[:0]
		for k, x := range s.inputs {
			cell = binary.AppendVarint(cell, int64(math.Floor(cellsPerDeviation*scales[k].apply(x))))
		}
		newer[i] = population[string(cell)]
		population[string(cell)]++
	}
	sorted := slices.Sorted(slices.Values(newer))
	most := sorted[keep-1]
	beyond, _ := slices.BinarySearch(sorted, most+1)
	kept, surplus := samples[:0], beyond-keep
	for i, s := range samples {
		if newer[i] == most && surplus > 0 {
			surplus--
		} else if newer[i] <= most {
			kept = append(kept, s)
		}
	}
	return kept
}
