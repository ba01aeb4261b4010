package report

import (
	"io"
	"strings"

	"github.com/vmpack/vmpack/instance"
)

// Instance describes a valid instance: its size, what it has beyond hosts and VMs, and how full it is.
func Instance(w io.Writer, in *instance.Instance) {
	p := newPage(w)
	p.line("%s: valid, %s, %s of %s", name(in.Name), plural(len(in.VMs), "VM"), plural(len(in.Hosts), "host"), plural(len(in.HostTypes), "type"))
	if features := features(in); len(features) > 0 {
		p.line("%s", strings.Join(features, ", "))
	}
	if len(in.Resources) > 0 {
		p.resources(in)
	}
	_ = p.end()
}

func features(in *instance.Instance) []string {
	var running, pinned int
	for _, vm := range in.VMs {
		if vm.Current != instance.None {
			running++
		}
		if vm.Pinned {
			pinned++
		}
	}
	states := map[instance.HostState]int{}
	for _, host := range in.Hosts {
		states[host.State]++
	}
	var list []string
	add := func(n int, noun string) {
		if n > 0 {
			list = append(list, plural(n, noun))
		}
	}
	add(running, "running VM")
	add(pinned, "pinned VM")
	add(states[instance.Cordon], "cordoned host")
	add(states[instance.Drain], "draining host")
	add(len(in.Rules), "rule")
	add(len(in.Sites), "site")
	add(len(in.Traffic), "traffic flow")
	return list
}

func (p page) resources(in *instance.Instance) {
	p.gap()
	p.row("resource", "demand", "capacity", "demand/capacity")
	for r, resource := range first(in.Resources) {
		var demand, capacity float64
		for v := range int32(len(in.VMs)) {
			demand += in.Amount(v, r)
		}
		for _, t := range in.HostTypes {
			capacity += float64(t.Count) * t.Capacity[r]
		}
		share := "-"
		if capacity > 0 {
			share = percent(demand / capacity)
		}
		p.row(name(resource.Name), number(demand), number(capacity), share)
	}
	p.more(maxRows, len(in.Resources))
}
