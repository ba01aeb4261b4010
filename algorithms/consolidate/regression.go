package consolidate

import (
	"math"
	"slices"
)

// Rounding errors decide below, so sums run in CloudSim's order. The conversions keep the compiler from fusing
// two operations into one.

// blindlyCorrelated regresses each VM on all others, and returns the first on the host with the highest R².
// It leaves the choice to the key only if a regression meets an exact zero.
func blindlyCorrelated(c *classic, h *host, vms []keyed, samples int) int {
	var indices []int
	var histories [][]float64
	for _, v := range h.vms {
		if i := slices.IndexFunc(vms, func(k keyed) bool { return k.item == v }); i >= 0 {
			history := make([]float64, samples)
			for age := range history {
				history[age] = c.PastUsage(v, age)
			}
			indices, histories = append(indices, i), append(histories, history)
		}
	}
	intercept := [][]float64{slices.Repeat([]float64{1}, samples)}
	best, highest := indices[0], 0.0
	for i, y := range histories {
		columns := slices.Concat(intercept, histories[:i], histories[i+1:])
		coefficients, solved := leastSquares(columns, y)
		if !solved {
			return 0
		}
		if r2 := explained(columns, coefficients, y); r2 > highest {
			best, highest = indices[i], r2
		}
	}
	return best
}

// leastSquares fits y to the columns by Householder reflections, without pivoting and without a tolerance.
func leastSquares(columns [][]float64, y []float64) (coefficients []float64, solved bool) {
	var work [][]float64
	for _, column := range columns {
		work = append(work, slices.Clone(column))
	}
	rest := slices.Clone(y)
	work = append(work, rest)
	for k := range columns {
		normal := work[k][k:]
		diagonal := math.Sqrt(dot(normal, normal))
		if diagonal == 0 {
			return nil, false
		}
		if normal[0] > 0 {
			diagonal = -diagonal
		}
		normal[0] -= diagonal
		for _, column := range work[k+1:] {
			addScaled(column[k:], dot(column[k:], normal)/(diagonal*normal[0]), normal)
		}
		normal[0] = diagonal
	}
	for k := len(columns) - 1; k >= 0; k-- {
		rest[k] /= work[k][k]
		addScaled(rest[:k], -rest[k], work[k])
	}
	return rest[:len(columns)], true
}

// explained returns R². For a constant y that is no number, or −∞.
func explained(columns [][]float64, coefficients, y []float64) float64 {
	fitted := make([]float64, len(y))
	for k, column := range columns {
		addScaled(fitted, coefficients[k], column)
	}
	var residual, total, mean float64
	for i, value := range y {
		miss, departure := value-fitted[i], value-mean
		step := departure / float64(i+1)
		residual, total, mean = residual+float64(miss*miss), total+float64(float64(i)*departure*step), mean+step
	}
	return 1 - residual/total
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func addScaled(to []float64, factor float64, from []float64) {
	for i := range to {
		to[i] += float64(factor * from[i])
	}
}
