package placement

import "iter"

// lists holds many short lists in one array, so that a million of them cost two allocations.
type lists[T any] struct {
	starts []int32 // nil when every list is empty
	items  []T
}

// groupBy sorts the items of pairs into n lists. It ranges over pairs twice.
func groupBy[T any](n int, pairs iter.Seq2[int32, T]) lists[T] {
	var starts []int32
	for key := range pairs {
		if starts == nil {
			starts = make([]int32, n+2)
		}
		starts[key+2]++
	}
	if starts == nil {
		return lists[T]{}
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	items := make([]T, starts[n+1])
	for key, item := range pairs {
		items[starts[key+1]] = item
		starts[key+1]++
	}
	return lists[T]{starts[:n+1], items}
}

func (l *lists[T]) at(key int32) []T {
	if l.starts == nil {
		return nil
	}
	return l.items[l.starts[key]:l.starts[key+1]]
}
