package inventory

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
)

// Mapping renames the host that VMs are said to run on. A * in From matches any text, which a *
// in To repeats: {"bo*", "*"} takes a prefix off.
type Mapping struct{ From, To string }

func (m Mapping) apply(name string) (string, bool) {
	prefix, suffix, wild := strings.Cut(strings.ToLower(m.From), "*")
	rest, starts := strings.CutPrefix(strings.ToLower(name), prefix)
	middle, ends := strings.CutSuffix(rest, suffix)
	return strings.Replace(m.To, "*", middle, 1), starts && ends && (wild || middle == "")
}

// directory finds hosts by name.
type directory struct {
	exact       map[string]*host
	full, short map[string][]*host // by lowercase name, with and without the domain
}

func newDirectory(hosts []*host) (directory, error) {
	d := directory{map[string]*host{}, map[string][]*host{}, map[string][]*host{}}
	for _, h := range hosts {
		if d.exact[h.ID] != nil {
			return d, fmt.Errorf("the export lists the host %q twice", h.ID)
		}
		full, short := strings.ToLower(h.ID), withoutDomain(h.ID)
		d.exact[h.ID], d.full[full], d.short[short] = h, append(d.full[full], h), append(d.short[short], h)
	}
	return d, nil
}

func withoutDomain(name string) string {
	if _, err := netip.ParseAddr(name); err != nil {
		name, _, _ = strings.Cut(name, ".")
	}
	return strings.ToLower(name)
}

// find returns the only host whose name differs at most in case, or by a domain that one side lacks.
func (d directory) find(name string) *host {
	if h := d.exact[name]; h != nil {
		return h
	}
	lower := strings.ToLower(name)
	for _, hosts := range [][]*host{d.full[lower], d.short[lower], d.full[withoutDomain(name)]} {
		if len(hosts) > 1 {
			return nil
		} else if len(hosts) == 1 {
			return hosts[0]
		}
	}
	return nil
}

// matchHosts sets the host of each VM, where that is certain.
func (inv *inventory) matchHosts() error {
	d, err := newDirectory(inv.hosts)
	if err != nil {
		return err
	}
	groups := lists.GroupBy(lists.Filter(inv.vms, func(v *vm) bool { return v.hostName != "" }), func(v *vm) string {
		return v.hostName
	})
	// esx1.east and esx1.west are two machines, and only one of them can be esx1.
	domains := map[*host][]string{}
	for _, vms := range groups {
		name := strings.ToLower(vms[0].hostName)
		if h := d.find(name); h != nil && name != withoutDomain(name) && !slices.Contains(domains[h], name) {
			domains[h] = append(domains[h], name)
		}
	}
	var respelled []string
	for _, vms := range groups {
		name := vms[0].hostName
		h := d.find(name)
		if h != nil && len(domains[h]) > 1 && !strings.EqualFold(name, h.ID) {
			h = nil
		}
		for _, m := range inv.opts.HostMap {
			if to, ok := m.apply(name); ok && h == nil {
				h = d.find(to)
			}
		}
		for _, v := range vms {
			v.host = h
			if h != nil && v.clusterName != "" && h.cluster.name != "" && !h.cluster.answersTo(v.clusterName) {
				return fmt.Errorf("the VM %q is in the cluster %q, but its host %q is in %q",
					v.ID, v.clusterName, h.ID, h.cluster.name)
			}
		}
		if h != nil && h.ID != name && (len(inv.opts.Clusters) == 0 || containsFold(inv.opts.Clusters, h.cluster.name)) {
			respelled = append(respelled, name+" as "+h.ID)
		}
	}
	if respelled != nil {
		inv.notef("matched %s in another spelling, such as %s", prose.Plural(len(respelled), "host name"), respelled[0])
	}
	return nil
}

// settleUnmatched leaves out the VMs without a host, or fails if running ones may not be left out.
func (inv *inventory) settleUnmatched() error {
	unmatched := func(v *vm) bool { return v.host == nil && (v.dormant || !v.isNew) }
	lost := lists.Filter(inv.vms, unmatched)
	running := lists.Filter(lost, func(v *vm) bool { return !v.dormant })
	if len(running) > 0 && !inv.opts.SkipUnmatched {
		return inv.unmatchedError(running)
	}
	inv.noteVMs("left out %s running on unknown hosts", running)
	inv.noteVMs("left out %s dormant on no known host", lists.Filter(lost, func(v *vm) bool { return v.dormant }))
	inv.vms = slices.DeleteFunc(inv.vms, unmatched)
	return nil
}

func (inv *inventory) unmatchedError(lost []*vm) error {
	groups := lists.GroupBy(lost, func(v *vm) string { return v.hostName })
	names := lists.Map(groups, func(vms []*vm) string { return vms[0].hostName })
	text := fmt.Sprintf("the table of hosts lacks %s, with %s: %s",
		prose.Plural(len(groups), "host"), prose.Plural(len(lost), "running VM"),
		list(lists.Map(groups, func(vms []*vm) string {
			if len(vms) > 2 {
				return fmt.Sprintf("%q (%s and %d more)", vms[0].hostName, vms[0].ID, len(vms)-1)
			}
			return fmt.Sprintf("%q (%s)", vms[0].hostName, list(ids(vms)))
		})))
	used := map[*host]bool{}
	for _, v := range inv.vms {
		used[v.host] = true
	}
	vacant := hostIDs(lists.Filter(inv.hosts, func(h *host) bool { return !used[h] }))
	if len(vacant) > 0 {
		text += ". No VM names " + list(vacant)
	}
	text += fmt.Sprintf(". Map the names with -map-host %s, or leave these VMs out with -skip-unmatched",
		likelyMapping(names, vacant))
	if len(inv.clusters) > 1 {
		text += ", or import one cluster with -cluster"
	}
	return errors.New(text)
}

// likelyMapping proposes a value for -map-host: the prefix, if one is all that parts two names.
func likelyMapping(unknown, vacant []string) string {
	for _, name := range unknown[:min(len(unknown), maxNamed)] {
		for _, id := range vacant {
			if prefix, ok := strings.CutSuffix(withoutDomain(name), withoutDomain(id)); ok && prefix != "" {
				return fmt.Sprintf("'%s*=*'", prefix)
			}
			if prefix, ok := strings.CutSuffix(withoutDomain(id), withoutDomain(name)); ok && prefix != "" && name != "" {
				return fmt.Sprintf("'*=%s*'", prefix)
			}
		}
	}
	return "NAME=HOST"
}
