package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
)

// excluded is a number of hosts with one obstacle.
type excluded struct {
	by    check.Obstacle
	hosts int
}

// tally counts hosts by what keeps one VM off them.
type tally []excluded

func (t *tally) add(by check.Obstacle, hosts int) {
	i := slices.IndexFunc(*t, func(e excluded) bool { return e.by == by })
	if i < 0 {
		i, *t = len(*t), append(*t, excluded{by: by})
	}
	(*t)[i].hosts += hosts
}

// describe makes a clause of a tally that is not empty. The noun, such as "host", names what it counts.
func (t tally) describe(in *instance.Instance, noun string) string {
	if len(t) == 1 {
		return "every " + noun + " is " + t[0].by.Describe(in)
	}
	t = slices.SortedFunc(slices.Values(t), func(a, b excluded) int { // so that equal tallies read alike
		return cmp.Or(cmp.Compare(b.hosts, a.hosts), cmp.Compare(b.by.Kind, a.by.Kind), cmp.Compare(a.by.Index, b.by.Index))
	})
	hosts, parts := 0, make([]string, len(t))
	for i, part := range t {
		verb := "are"
		if part.hosts == 1 {
			verb = "is"
		}
		hosts, parts[i] = hosts+part.hosts, fmt.Sprintf("%d %s %s", part.hosts, verb, part.by.Describe(in))
	}
	return fmt.Sprintf("of %d %ss, %s", hosts, noun, strings.Join(parts, ", "))
}
