package stats

import "cmp"

// Holm adjusts the p-values of a family of tests. If those below a level are rejected, the chance
// of any false rejection is at most that level.
func Holm(p []float64) []float64 {
	adjusted := make([]float64, len(p))
	floor := 0.0
	for step, i := range ascending(p, cmp.Compare[float64]) {
		floor = max(floor, float64(len(p)-step)*p[i])
		adjusted[i] = min(floor, 1)
	}
	return adjusted
}
