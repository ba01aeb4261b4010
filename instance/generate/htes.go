package generate

import (
	"cmp"
	"fmt"
	"iter"
	"net/netip"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

var htes = Family{
	Name:       "htes",
	Summary:    "sites with random topologies; users whose VMs stay in one site, best the nearest",
	DefaultVMs: 500,
	Params: []param.Spec{
		hostsParam("1000 and one for every 2 VMs"),
		{Name: "sites", Usage: "number of sites", Default: 10, Min: 1, Max: 250, Integer: true},
		{Name: "topology", Usage: "model of the links among a site's switches",
			Choices: []string{"waxman", "barabasi-albert"}},
		{Name: "user_vms", Usage: "most VMs of one user", Default: 5, Min: 1, Max: 100, Integer: true},
	},
	spec: htesSpec,
}

const hostsPerSwitch = 5

// Cores and GB.
var htesServers = []server{
	{"c4m8", []float64{4, 8}, 86, 117},
	{"c8m8", []float64{8, 8}, 110, 175},
	{"c8m16", []float64{8, 16}, 120, 190},
	{"c16m24", []float64{16, 24}, 180, 310},
}

// htesLayout deals hosts and switches out to the sites in turn.
type htesLayout struct {
	recipe
	hosts, sites int
}

func htesSpec(r recipe) *instance.Spec {
	l := htesLayout{recipe: r, hosts: cmp.Or(r.params.Int("hosts"), max(1000, ceilDiv(r.vms, 2)))}
	l.sites = min(r.params.Int("sites"), l.hosts)
	spec := &instance.Spec{
		Header: instance.Header{
			Curves:    curvesOf(htesServers),
			Objective: map[instance.Term]float64{instance.Power: 1, instance.Remote: 100},
		},
		Hosts: l.eachHost,
		VMs:   l.eachUserVM,
		Rules: l.eachRule,
		Graph: &instance.GraphSpec{Links: l.eachLink},
	}
	for site := range l.sites {
		network := netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(site + 1)}), 16)
		spec.Sites = append(spec.Sites, instance.SiteSpec{ID: siteID(site), Networks: []netip.Prefix{network}})
		for i := range l.switchesAt(site) {
			spec.Graph.Switches = append(spec.Graph.Switches, switchID(site, i))
		}
	}
	return spec
}

func siteID(site int) string      { return numbered("site-", site) }
func switchID(site, i int) string { return fmt.Sprintf("switch-%d-%d", site+1, i+1) }

func (l htesLayout) switchesAt(site int) int {
	return ceilDiv(ceilDiv(l.hosts-site, l.sites), hostsPerSwitch)
}

func (l htesLayout) eachHost(yield func(instance.HostSpec) bool) {
	rng := l.random(hardware)
	labels := map[string]string{}
	for h := range l.hosts {
		s := htesServers[rng.IntN(len(htesServers))]
		labels["site"] = siteID(h % l.sites)
		if !yield(instance.HostSpec{ID: numbered("host-", h),
			Capacity: amounts(cpuMem, s.capacity...), Power: s.name, Labels: labels}) {
			return
		}
	}
}

// users yields the range of VMs of each user.
func (l htesLayout) users() iter.Seq2[int, int] { return l.runs(1, l.params.Int("user_vms")) }

func (l htesLayout) eachUserVM(yield func(instance.VMSpec) bool) {
	rng := l.random(demands)
	for first, end := range l.users() {
		ip := netip.AddrFrom4([4]byte{10, byte(1 + rng.IntN(l.sites)), byte(rng.IntN(256)), byte(1 + rng.IntN(254))})
		for v := first; v < end; v++ {
			demand := amounts(cpuMem, float64(1+rng.IntN(4)), float64(1+rng.IntN(10))/2)
			if !yield(instance.VMSpec{ID: vmID(v), Demand: demand, IP: ip}) {
				return
			}
		}
	}
}

func (l htesLayout) eachRule(yield func(instance.RuleSpec) bool) {
	for first, end := range l.users() {
		rule := instance.RuleSpec{Kind: instance.Together, By: "site"}
		for v := first; v < end; v++ {
			rule.VMs = append(rule.VMs, vmID(v))
		}
		if len(rule.VMs) > 1 && !yield(rule) {
			return
		}
	}
}

func (l htesLayout) eachLink(yield func(instance.LinkSpec) bool) {
	rng := l.random(network)
	grow := waxman
	if l.params.Choice("topology") != "waxman" {
		grow = barabasiAlbert
	}
	for site := range l.sites {
		for _, link := range grow(rng, l.switchesAt(site)) {
			if !yield(instance.LinkSpec{A: switchID(site, link[0]), B: switchID(site, link[1]), Bandwidth: 10}) {
				return
			}
		}
		if site > 0 && !yield(instance.LinkSpec{A: switchID(site, 0), B: switchID(rng.IntN(site), 0), Bandwidth: 1}) {
			return
		}
	}
	for h := range l.hosts {
		site := h % l.sites
		if !yield(instance.LinkSpec{A: numbered("host-", h),
			B: switchID(site, rng.IntN(l.switchesAt(site))), Bandwidth: 1}) {
			return
		}
	}
}
