package pareto

import (
	"cmp"
	"math"
	"slices"
)

// Hypervolume returns the size of the region that the vectors dominate, up to the reference point.
// It slices along the last objective, which is quick for two or three.
func Hypervolume(vectors [][]float64, reference []float64) float64 {
	last := len(reference) - 1
	inside := slices.DeleteFunc(slices.Clone(vectors), func(v []float64) bool { return !Covers(v[:last+1], reference) })
	slices.SortFunc(inside, func(a, b []float64) int { return cmp.Compare(a[last], b[last]) })
	volume, section := 0.0, 0.0
	for i, v := range inside {
		switch last {
		case 0:
			section = 1
		case 1:
			section = max(section, reference[0]-v[0])
		default:
			section = Hypervolume(inside[:i+1], reference[:last])
		}
		top := reference[last]
		if i+1 < len(inside) {
			top = inside[i+1][last]
		}
		volume += section * (top - v[last])
	}
	return volume
}

// IGDPlus returns the mean distance from each vector of a reference front to the nearest region that
// the vectors dominate (Ishibuchi et al., 2015).
func IGDPlus(vectors, front [][]float64) float64 {
	sum := 0.0
	for _, target := range front {
		nearest := math.Inf(1)
		for _, v := range vectors {
			squares := 0.0
			for i, x := range v {
				excess := max(x-target[i], 0)
				squares += excess * excess
			}
			nearest = min(nearest, squares)
		}
		sum += math.Sqrt(nearest)
	}
	return sum / float64(len(front))
}
