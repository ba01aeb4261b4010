package report

import (
	"io"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
)

// Instance describes a valid instance: its size, what it has beyond hosts and VMs, how full it is,
// and what is wrong with its current placement.
func Instance(w io.Writer, found *solve.Inspection) {
	p, in := newPage(w), found.Instance
	p.line("%s: valid, %s, %s of %s", name(in.Name), prose.Plural(len(in.VMs), "VM"),
		prose.Plural(len(in.Hosts), "host"), prose.Plural(len(in.HostTypes), "type"))
	if features := features(in); len(features) > 0 {
		p.line("%s", strings.Join(features, ", "))
	}
	if len(in.Resources) > 0 {
		p.resources(in)
	}
	p.withoutCPU(in)
	if found.Running {
		p.gap()
		p.broken(found.Broken, len(found.Broken.First))
		p.exposed(found)
	}
	_ = p.end()
}

// withoutCPU tells of power curves that nothing drives, as after calling the resource "CPU" or "cores".
func (p *page) withoutCPU(in *instance.Instance) {
	rises := func(t instance.HostType) bool { return t.Curve != nil && t.Curve.Watts(1) > t.Curve.Watts(0) }
	if in.CPU == instance.None && slices.ContainsFunc(in.HostTypes, rises) {
		p.gap()
		p.line(`No resource is called "cpu", which alone drives the power curves, so hosts count with their idle draw.`)
	}
}

func (p *page) broken(faults check.Faults, most int) {
	if faults.Count == 0 {
		p.line("The current placement breaks no rule.")
		return
	}
	p.line("The current placement has %s:", prose.Plural(faults.Count, "fault"))
	p.faults(faults, most)
}

func (p *page) exposed(found *solve.Inspection) {
	const mostHosts, mostVMs = 20, 4
	in := found.Instance
	if len(found.Exposed) == 0 {
		remark := ""
		if slices.ContainsFunc(in.VMs, func(vm instance.VM) bool { return vm.Pinned }) {
			remark = ", except for the pinned VMs, which do not restart"
		}
		p.line("It survives the failure of any one host%s.", remark)
		return
	}
	p.line("It does not survive the failure of %s:", prose.Plural(len(found.Exposed), "host"))
	for _, exposure := range upTo(found.Exposed, mostHosts) {
		lost := names(exposure.VMs, mostVMs, func(v int32) string { return in.VMs[v].ID })
		p.row(name(in.Hosts[exposure.Host].ID), "no host was found to restart "+lost)
	}
	p.more(mostHosts, len(found.Exposed))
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
			list = append(list, prose.Plural(n, noun))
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

func (p *page) resources(in *instance.Instance) {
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
		p.row(name(resource.Name), prose.Number(demand), prose.Number(capacity), share)
	}
	p.more(maxRows, len(in.Resources))
}
