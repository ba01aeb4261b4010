package auto

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

func (w *worker) below(n int) int {
	high, _ := bits.Mul64(w.random.Uint64(), uint64(n))
	return int(high)
}

func (w *worker) uniform() float64 { return (float64(w.random.Uint64()>>11) + 0.5) / (1 << 53) }

func (w *worker) exponential() float64 { return -math.Log(w.uniform()) }

func (w *worker) oneOf(list []int32) int32 { return list[w.below(len(list))] }

func shuffle[T any](w *worker, list []T) {
	rand.New(&w.random).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}
