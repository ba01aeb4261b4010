package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// Values tie if they agree in this many significant digits, which sums in another order keep.
	tieDigits = 10
	// A difference has lost the digits that its two values share.
	differenceDigits = 7
)

// cell holds the runs of one algorithm on one instance.
type cell struct {
	tally
	values, totals, seconds []float64     // of the complete runs
	fronts                  [][][]float64 // likewise, if the metric is an indicator
	unplaced                float64       // in all runs
	settings                settings
	mixesSettings           bool
	mean, score             float64 // the score is the rounded mean, negated if higher is better
}

// tally counts runs.
type tally struct{ runs, partial, failed int }

func (t tally) incomplete() int { return t.partial + t.failed }

func (t tally) plus(other tally) tally {
	return tally{t.runs + other.runs, t.partial + other.partial, t.failed + other.failed}
}

func (t tally) share(runs int) float64 { return float64(runs) / float64(t.runs) }

func (c *cell) add(r run) {
	c.runs++
	c.unplaced += r.unplaced
	switch r.outcome {
	case failed:
		c.failed++
	case partial:
		c.partial++
	case complete:
		c.mixesSettings = c.mixesSettings || len(c.values) > 0 && r.settings != c.settings
		c.settings = r.settings
		if r.front != nil {
			c.fronts = append(c.fronts, r.front)
		}
		c.values, c.totals, c.seconds = append(c.values, r.value), append(c.totals, r.total), append(c.seconds, r.seconds)
	}
}

// finish computes the score. Sorting first makes it independent of the order of the rows.
func (c *cell) finish(better Direction) {
	slices.Sort(c.values)
	c.mean = mean(c.values)
	c.score = better.score(c.mean)
}

// whole reports whether there are runs, all complete. Only then does a figure stand for the
// algorithm: the mean of the runs that happened to succeed would flatter it.
func (c *cell) whole() bool { return c != nil && c.incomplete() == 0 }

// compareCells orders the better cell first. Cells with incomplete runs come last, whatever their values.
func compareCells(a, b *cell) int {
	if a.whole() && b.whole() {
		return cmp.Compare(a.score, b.score)
	}
	return cmp.Or(
		cmp.Compare(a.share(a.incomplete()), b.share(b.incomplete())),
		cmp.Compare(a.share(a.failed), b.share(b.failed)),
		cmp.Compare(a.unplaced/float64(a.runs), b.unplaced/float64(b.runs)),
	)
}

// advantage is by how much a is better than b. Finishing more runs outweighs any difference in value.
func advantage(a, b *cell, relative bool) float64 {
	order := compareCells(b, a)
	if order == 0 {
		return 0
	}
	size := math.Inf(1)
	if a.whole() && b.whole() {
		size = math.Abs(a.mean - b.mean)
		if relative {
			size /= max(math.Abs(a.mean), math.Abs(b.mean))
		}
	}
	return float64(order) * rounded(size, differenceDigits)
}

// score makes a value comparable: lower is better, and noise is gone.
func (d Direction) score(value float64) float64 {
	if d == Higher {
		value = -value
	}
	return rounded(value, tieDigits)
}

func rounded(x float64, digits int) float64 {
	if x == 0 || !isFinite(x) {
		return x
	}
	scale := math.Pow10(min(300, digits-1-magnitude(x)))
	return math.Round(x*scale) / scale
}

// magnitude is the power of ten of the first digit.
func magnitude(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)))) }

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// mean is NaN without values.
func mean(values []float64) float64 { return stat.Mean(values, nil) }

// deviation is the sample standard deviation, NaN for fewer than two values.
func deviation(values []float64) float64 {
	switch {
	case len(values) < 2:
		return math.NaN()
	case rounded(slices.Min(values), tieDigits) == rounded(slices.Max(values), tieDigits):
		return 0
	}
	return stat.StdDev(values, nil)
}
