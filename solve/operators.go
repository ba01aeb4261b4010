package solve

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

type operatorCounts struct {
	mutex  sync.Mutex
	byName map[string]OperatorCount
}

// Count adds to what the result says of an operator.
func (j *Job) Count(c OperatorCount) {
	j.counts.mutex.Lock()
	defer j.counts.mutex.Unlock()
	known := j.counts.byName[c.Name]
	c.Tries, c.Gains, c.Work = c.Tries+known.Tries, c.Gains+known.Gains, c.Work+known.Work
	if c.Tries > 0 {
		j.counts.byName[c.Name] = c
	}
}

func (c *operatorCounts) sorted() []OperatorCount {
	return slices.SortedFunc(maps.Values(c.byName), func(a, b OperatorCount) int { return cmp.Compare(a.Name, b.Name) })
}
