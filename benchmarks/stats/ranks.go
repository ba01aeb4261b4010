// Package stats has the rank tests with which algorithms are compared over many instances:
// Friedman's for all at once, Wilcoxon's for a pair, and Holm's correction for many pairs.
//
// Only equal numbers tie, so callers round away the noise of floating point first.
// An infinity is an ordinary extreme value; NaN is not allowed.
package stats

import (
	"cmp"
	"slices"
)

// Ranks numbers the values from 1 for the smallest. Equal values share the mean of their ranks.
func Ranks(values []float64) []float64 { return RanksFunc(values, cmp.Compare[float64]) }

// RanksFunc is like Ranks for items in the order that compare defines.
func RanksFunc[T any](items []T, compare func(a, b T) int) []float64 {
	order := ascending(items, compare)
	ranks := make([]float64, len(items))
	for start, end := 0, 1; start < len(order); start, end = end, end+1 {
		for end < len(order) && compare(items[order[start]], items[order[end]]) == 0 {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(start+1+end) / 2
		}
	}
	return ranks
}

// ascending returns the indices of the items, from that of the smallest.
func ascending[T any](items []T, compare func(a, b T) int) []int {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return compare(items[i], items[j]) })
	return order
}
