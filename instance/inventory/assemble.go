package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
)

// assemble joins the list of VMs to that of hosts, and keeps the clusters that were asked for.
func (inv *inventory) assemble() error {
	if len(inv.hosts) == 0 {
		return errors.New("the export lists no hosts")
	}
	if len(inv.vms) == 0 {
		return errors.New("the export lists no VMs")
	}
	inv.listed = slices.Clone(inv.vms)
	inv.nameVMs()
	inv.formClusters()
	for _, step := range []func() error{inv.matchHosts, inv.selectClusters, inv.settleUnmatched} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, v := range inv.vms {
		if v.dormant {
			v.host.Dormant = append(v.host.Dormant, v.ID)
		} else if v.host != nil {
			v.host.vms = append(v.host.vms, v)
		}
	}
	inv.vms = lists.Filter(inv.vms, func(v *vm) bool { return !v.dormant })
	if len(inv.vms) == 0 {
		return errors.New("no running VM is left to import")
	}
	inv.noteSize()
	return nil
}

// nameVMs gives every VM an id of its own, as hypervisors let VMs share a name.
func (inv *inventory) nameVMs() {
	taken := map[string]int{}
	for _, v := range inv.vms {
		taken[v.name]++
	}
	var renamed []*vm
	for _, v := range inv.vms {
		v.ID = v.name
		if taken[v.name] > 1 {
			v.ID = fmt.Sprintf("%s (%s)", v.name, v.key)
			for base := v.ID; taken[v.ID] > 0; {
				taken[base]++
				v.ID = fmt.Sprintf("%s #%d", base, taken[base])
			}
			taken[v.ID], renamed = 1, append(renamed, v)
		}
	}
	inv.noteVMs("renamed %s whose names are not unique", renamed)
}

// formClusters groups the hosts. Beside hosts in clusters, one that is in none stands alone.
func (inv *inventory) formClusters() {
	clustered := slices.ContainsFunc(inv.hosts, func(h *host) bool { return h.Labels[clusterLabel] != "" })
	for _, h := range inv.hosts {
		if clustered && h.Labels[clusterLabel] == "" {
			h.Labels[clusterLabel] = h.ID
		}
	}
	for _, hosts := range lists.GroupBy(inv.hosts,
		func(h *host) string { return strings.ToLower(h.Labels[clusterLabel]) }) {
		c := &cluster{name: hosts[0].Labels[clusterLabel], hosts: hosts}
		for _, h := range hosts {
			h.cluster = c
			if clustered {
				h.Labels[clusterLabel] = c.name
			}
		}
		inv.clusters = append(inv.clusters, c)
	}
}

func (inv *inventory) selectClusters() error {
	if len(inv.opts.Clusters) == 0 {
		return nil
	}
	names := clusterNames(inv.clusters)
	if names[0] == "" {
		return errors.New("-cluster: the export names no clusters")
	}
	for _, name := range inv.opts.Clusters {
		if !containsFold(names, name) {
			return fmt.Errorf("-cluster: no host is in %q%s", name, suggest.Hint(name, names))
		}
	}
	hosts, vms := len(inv.hosts), len(inv.vms)
	inv.clusters = lists.Filter(inv.clusters, func(c *cluster) bool { return containsFold(inv.opts.Clusters, c.name) })
	inv.hosts = lists.Filter(inv.hosts, func(h *host) bool { return slices.Contains(inv.clusters, h.cluster) })
	inv.vms = lists.Filter(inv.vms, func(v *vm) bool {
		if v.host != nil {
			return slices.Contains(inv.clusters, v.host.cluster)
		}
		// Without a host, a VM is known to be elsewhere only by the name of its cluster.
		return v.clusterName == "" || slices.ContainsFunc(inv.clusters, func(c *cluster) bool {
			return c.answersTo(v.clusterName)
		})
	})
	if hosts > len(inv.hosts) || vms > len(inv.vms) {
		inv.notef("left out %s and %s of other clusters",
			prose.Plural(hosts-len(inv.hosts), "host"), prose.Plural(vms-len(inv.vms), "VM"))
	}
	return nil
}

// answersTo reports whether a cluster has a name, before which its datacenter may have been put.
func (c *cluster) answersTo(name string) bool {
	return strings.HasSuffix("/"+strings.ToLower(c.name), "/"+strings.ToLower(name))
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// noteSize puts the size of each cluster before all other notes.
func (inv *inventory) noteSize() {
	var sizes []string
	for _, c := range inv.clusters {
		running, dormant := 0, 0
		for _, h := range c.hosts {
			running, dormant = running+len(h.vms), dormant+len(h.Dormant)
		}
		size := fmt.Sprintf("%s%s, %s", c.prefix(), prose.Plural(len(c.hosts), "host"), prose.Plural(running, "running VM"))
		if dormant > 0 {
			size += fmt.Sprintf("; no room is kept for %s (templates, powered off)", prose.Plural(dormant, "dormant VM"))
		}
		sizes = append(sizes, size)
	}
	if arrivals := lists.Filter(inv.vms, func(v *vm) bool { return v.isNew }); len(arrivals) > 0 {
		sizes = append(sizes, prose.Plural(len(arrivals), "new VM")+" without a current host")
	}
	inv.notes = append(sizes, inv.notes...)
	if len(inv.clusters) == 1 {
		inv.name = cmp.Or(inv.clusters[0].name, inv.name)
	}
}
