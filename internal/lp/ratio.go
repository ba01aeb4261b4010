package lp

import "math"

// ratioTest is Harris's: of the candidates that block a step within the tolerance, the one with the largest pivot wins.
type ratioTest struct {
	longest    float64
	candidates []blocker
}

// blocker has room that the step uses up at a rate.
type blocker struct {
	index      int
	room, rate float64
}

func (t *ratioTest) reset() { t.longest, t.candidates = math.Inf(1), t.candidates[:0] }

func (t *ratioTest) consider(index int, room, rate float64) {
	if room < t.longest*rate {
		t.admit(blocker{index, max(0, room), rate})
	}
}

func (t *ratioTest) admit(b blocker) {
	t.longest, t.candidates = min(t.longest, (b.room+tolerance/2)/b.rate), append(t.candidates, b)
}

// winner returns −1 and an infinite step if nothing blocks.
func (t *ratioTest) winner() (index int, step float64) {
	best := blocker{index: -1, room: 1}
	for _, b := range t.candidates {
		if b.rate > best.rate && b.room <= t.longest*b.rate {
			best = b
		}
	}
	return best.index, best.room / best.rate
}
