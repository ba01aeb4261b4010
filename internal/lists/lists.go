// Package lists has the few operations on slices that package slices lacks.
package lists

import "slices"

// Map returns what a function makes of each item.
func Map[T, U any](items []T, of func(T) U) []U {
	values := make([]U, len(items))
	for i, item := range items {
		values[i] = of(item)
	}
	return values
}

// Filter returns the items to keep, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// GroupBy returns the items that share a key, in the order in which the keys first appear.
func GroupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}
