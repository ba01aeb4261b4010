package dceers

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/lists"
)

// class is a set of items, with the best place to cut it.
type class struct {
	items  []int32
	trait  int     // in which the items differ most
	middle float64 // of that trait's values: some lie up to it and some above
	spread float64 // the sum of their squared deviations; 0 if the items are all alike
}

// classify sorts items into at most so many classes by cutting the most varied class at its mean,
// again and again. Equal items stay together, so few distinct ones get a class each.
func classify(items []int32, most, traits int, value func(item int32, trait int) float64) [][]int32 {
	if len(items) == 0 {
		return nil
	}
	measure := func(items []int32) class {
		c := class{items: items}
		for trait := range traits {
			low, high, sum, spread := math.Inf(1), math.Inf(-1), 0.0, 0.0
			for _, item := range items {
				x := value(item, trait)
				low, high, sum = min(low, x), max(high, x), sum+x
			}
			mean := sum / float64(len(items))
			for _, item := range items {
				deviation := value(item, trait) - mean
				spread += deviation * deviation
			}
			if low < high && spread > c.spread {
				c.trait, c.spread, c.middle = trait, spread, min(max(mean, low), math.Nextafter(high, low))
			}
		}
		return c
	}
	classes := []class{measure(items)}
	for len(classes) < most && classes[0].spread > 0 {
		var below, above []int32
		for _, item := range classes[0].items {
			if value(item, classes[0].trait) <= classes[0].middle {
				below = append(below, item)
			} else {
				above = append(above, item)
			}
		}
		classes = append(classes[1:], measure(below), measure(above))
		slices.SortStableFunc(classes, func(a, b class) int { return cmp.Compare(b.spread, a.spread) })
	}
	return lists.Map(classes, func(c class) []int32 { return c.items })
}
