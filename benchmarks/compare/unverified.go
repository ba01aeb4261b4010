package compare

import (
	"slices"

	"github.com/vmpack/vmpack/internal/prose"
)

// markUnverified tells of the algorithms with rows that no sweep wrote, whose figures nobody has checked.
// Where they stand beside others, their names say so in every table and figure.
func (c *Comparison) markUnverified() {
	const mostNamed = 5
	var names []string
	for _, name := range c.algorithms {
		if c.unverified[name] {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return
	}
	c.caveat = "Unverified, since their rows are not from vmpack sweep: " + prose.List(names, mostNamed, label) + "."
	for i, name := range c.algorithms {
		if len(names) < len(c.algorithms) && slices.Contains(names, name) {
			c.algorithms[i] += " (unverified)"
		}
	}
}
