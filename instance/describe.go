package instance

import (
	"cmp"
	"iter"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Spec describes the placement problem again, with an entry for each host and each VM, in their order.
// It has the labels that rules, filters and sites use, and nothing of time, tasks or faults.
// Switches get new names, and a VM gets an address of its nearest site.
func (in *Instance) Spec() *Spec {
	s := &Spec{
		Header: Header{Name: in.Name, Objective: in.Objective, Failover: in.Failover},
		Hosts:  entries(len(in.Hosts), in.hostSpec),
		Rules:  entries(len(in.Rules), in.ruleSpec),
	}
	if in.MaxMigrations != Unlimited {
		s.MaxMigrations = new(in.MaxMigrations)
	}
	named := map[string]bool{}
	for _, t := range in.HostTypes {
		if t.Curve != nil && !named[t.Curve.Name] {
			s.Curves, named[t.Curve.Name] = append(s.Curves, *t.Curve), true
		}
	}
	for _, site := range in.Sites {
		s.Sites = append(s.Sites, SiteSpec(site))
	}
	addresses := in.siteAddresses()
	s.VMs = entries(len(in.VMs), func(v int32) VMSpec { return in.vmSpec(v, addresses) })
	if in.Graph != nil {
		s.Graph = in.graphSpec()
	}
	if in.Traffic != nil {
		s.Traffic = entries(len(in.Traffic), func(i int32) FlowSpec {
			flow := in.Traffic[i]
			return FlowSpec{in.VMs[flow.A].ID, in.VMs[flow.B].ID, flow.Rate}
		})
	}
	return s
}

func entries[T any](count int, entry func(int32) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range int32(count) {
			if !yield(entry(i)) {
				return
			}
		}
	}
}

func (in *Instance) hostSpec(h int32) HostSpec {
	host, t := in.Hosts[h], in.TypeOf(h)
	s := HostSpec{
		ID: host.ID, State: host.State, AlwaysOn: host.AlwaysOn, Labels: map[string]string{},
		Dormant: in.Dormant(h), Cores: t.Cores, BootSeconds: t.BootSeconds,
	}
	for r, resource := range in.Resources {
		s.Capacity = append(s.Capacity, Amount{resource.Name, t.Capacity[r]})
		if t.Ratios[r] != 1 {
			s.Overcommit = append(s.Overcommit, Amount{resource.Name, t.Ratios[r]})
		}
	}
	if t.Curve != nil {
		s.Power = t.Curve.Name
	}
	if t.HasCost {
		s.Cost = new(t.Cost)
	}
	for _, label := range in.Labels[HostLabel+1:] {
		if domain := label.Domain[h]; domain != None && label.Key != hostKey {
			s.Labels[label.Key] = label.Values[domain]
		}
	}
	return s
}

func (in *Instance) vmSpec(v int32, addresses map[int32]netip.Addr) VMSpec {
	vm := in.VMs[v]
	s := VMSpec{ID: vm.ID, Pinned: vm.Pinned, IP: addresses[vm.Site]}
	for r, resource := range in.Resources {
		// The last digits are what multiplying by the unit has added.
		amount, _ := strconv.ParseFloat(strconv.FormatFloat(in.Amount(v, r), 'g', 15, 64), 64)
		s.Demand = append(s.Demand, Amount{resource.Name, amount})
	}
	if vm.Current != None {
		s.Host = in.Hosts[vm.Current].ID
	}
	if vm.Filter != None {
		filter := in.Filters[vm.Filter]
		s.Requires, s.Avoids = in.matchSpecs(filter.Requires), in.matchSpecs(filter.Avoids)
	}
	return s
}

func (in *Instance) matchSpecs(matches []Match) map[string][]string {
	specs := map[string][]string{}
	for _, match := range matches {
		label, values := in.Labels[match.Label], []string{}
		for _, domain := range match.Domains {
			values = append(values, label.Values[domain])
		}
		specs[label.Key] = values
	}
	return specs
}

func (in *Instance) ruleSpec(i int32) RuleSpec {
	rule := in.Rules[i]
	s := *cmp.Or(rule.Fields, &noFields)
	s.Kind, s.By, s.VMs = rule.Kind, in.Labels[rule.Label].Key, []string{}
	for _, v := range rule.VMs {
		s.VMs = append(s.VMs, in.VMs[v].ID)
	}
	return s
}

// siteAddresses returns, for each site that any address is nearest to, one such address.
func (in *Instance) siteAddresses() map[int32]netip.Addr {
	var finder siteFinder
	for i, site := range in.Sites {
		_ = finder.add(int32(i), site.Networks) // they passed when the instance was built
	}
	// An address is nearest to a site if it lies in one of the site's prefixes, and in none that is longer.
	candidates := []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
	for prefix := range finder.first {
		candidates = append(candidates, prefix.Addr())
		if bits := prefix.Bits(); bits < prefix.Addr().BitLen() {
			upper := prefix.Addr().AsSlice()
			upper[bits/8] |= 0x80 >> (bits % 8)
			address, _ := netip.AddrFromSlice(upper)
			candidates = append(candidates, address)
		}
	}
	slices.SortFunc(candidates, netip.Addr.Compare)
	addresses := map[int32]netip.Addr{}
	for _, address := range candidates {
		addresses[finder.nearest(address)] = address
	}
	return addresses
}

func (in *Instance) graphSpec() *GraphSpec {
	prefix, names := "switch-", slices.Clone(in.Labels[HostLabel].Values)
	for slices.ContainsFunc(names, func(id string) bool { return strings.HasPrefix(id, prefix) }) {
		prefix = "_" + prefix
	}
	for i := range in.Graph.Nodes() - len(in.Hosts) {
		names = append(names, prefix+strconv.Itoa(i+1))
	}
	var links []LinkSpec
	for a := range int32(len(names)) {
		for i, b := range in.Graph.Neighbors(a) {
			if a < b {
				links = append(links, LinkSpec{names[a], names[b], in.Graph.Bandwidths(a)[i]})
			}
		}
	}
	return &GraphSpec{Switches: names[len(in.Hosts):], Links: slices.Values(links)}
}
