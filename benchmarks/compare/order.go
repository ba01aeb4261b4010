package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// sort orders algorithms and instances by name, since the rows of a sweep come in the order in which
// its runs happened to end. Patterns that the user has given decide first.
func (r *Runs) sort() {
	before := slices.Clone(r.algorithms)
	sortByKey(r.algorithms, func(name string) sortKey {
		return sortKey{r.keepsAlgorithm.position(name), naturalKey(name), name}
	})
	for i, name := range r.algorithms {
		r.algorithmIndex[name] = i
	}
	sortByKey(r.instances, func(in *instance) sortKey {
		return sortKey{r.keepsInstance.position(in.name, in.group), naturalKey(in.group + "\x00" + in.name), in.name}
	})
	for _, in := range r.instances {
		cells := make([]*cell, len(r.algorithms))
		for i, cell := range in.cells {
			cells[r.algorithmIndex[before[i]]] = cell
		}
		in.cells = cells
	}
}

type sortKey struct {
	position      int
	natural, name string
}

func sortByKey[T comparable](items []T, keyOf func(T) sortKey) {
	keys := make(map[T]sortKey, len(items))
	for _, item := range items {
		keys[item] = keyOf(item)
	}
	slices.SortFunc(items, func(x, y T) int {
		a, b := keys[x], keys[y]
		return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.natural, b.natural), cmp.Compare(a.name, b.name))
	})
}

var numeral = regexp.MustCompile(`\d+(\.\d+)?`)

// naturalKey pads the numbers in a name, so that "gao-50" comes before "gao-100".
func naturalKey(name string) string {
	const digits = 20
	return numeral.ReplaceAllStringFunc(name, func(number string) string {
		whole, _, _ := strings.Cut(number, ".")
		return strings.Repeat("0", max(0, digits-len(whole))) + number
	})
}
