// Package ticks picks the round values at which the axis of a chart is labeled.
package ticks

import "math"

// Linear returns the multiples of a step from low to high. The step is 1, 2 or 5 times a power of ten,
// and the least such one that is not below leastStep.
func Linear(low, high, leastStep float64) (values []float64) {
	step := math.Pow(10, math.Floor(math.Log10(leastStep)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < leastStep {
			step *= factor
		}
	}
	for i := 0.0; i <= (high-low)/step+1; i++ {
		if value := (math.Ceil(low/step) + i) * step; value <= high+step*1e-9 {
			values = append(values, min(value, high))
		}
	}
	return values
}

// Log returns the values from low to high that are one of the digits times a power of ten.
func Log(low, high float64, digits ...float64) (values []float64) {
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, digit := range digits {
			if value := digit * math.Pow10(power); low <= value && value <= high {
				values = append(values, value)
			}
		}
	}
	return values
}
