package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/prose"
)

// maxNamed is how many names a message lists.
const maxNamed = 10

func (inv *inventory) notef(format string, args ...any) {
	inv.notes = append(inv.notes, fmt.Sprintf(format, args...))
}

// noteVMs adds a note that ends in a list of VMs, unless there are none. Its %s is their number.
func (inv *inventory) noteVMs(format string, vms []*vm) {
	if len(vms) > 0 {
		inv.notef(format+": %s", prose.Plural(len(vms), "VM"), list(ids(vms)))
	}
}

// prefix starts a note about a cluster.
func (c *cluster) prefix() string {
	if c.name == "" {
		return ""
	}
	return c.name + ": "
}

func list(names []string) string { return prose.List(names, maxNamed, strings.Clone) }

func ids(vms []*vm) []string { return collect(vms, func(v *vm) string { return v.ID }) }

func hostIDs(hosts []*host) []string { return collect(hosts, func(h *host) string { return h.ID }) }

func clusterNames(clusters []*cluster) []string {
	return collect(clusters, func(c *cluster) string { return c.name })
}

func collect[T, U any](items []T, of func(T) U) []U {
	values := make([]U, len(items))
	for i, item := range items {
		values[i] = of(item)
	}
	return values
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// groupBy returns the items that share a key, in the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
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
