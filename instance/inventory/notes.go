package inventory

import (
	"fmt"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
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

func ids(vms []*vm) []string { return lists.Map(vms, func(v *vm) string { return v.ID }) }

func hostIDs(hosts []*host) []string { return lists.Map(hosts, func(h *host) string { return h.ID }) }

func clusterNames(clusters []*cluster) []string {
	return lists.Map(clusters, func(c *cluster) string { return c.name })
}
