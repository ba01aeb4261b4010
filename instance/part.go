package instance

import "slices"

// Part returns the placement problem of some VMs on some hosts, each ascending and numbered anew in that order.
// The hosts must include those that the VMs run on now. Of the rules it keeps the given ones, which must name no other VMs.
// It knows nothing of traffic, time or max_migrations.
func (in *Instance) Part(vms, hosts, rules []int32) *Instance {
	part := &Instance{
		Name: in.Name, Resources: in.Resources, CPU: in.CPU, Sites: in.Sites, Objective: in.Objective,
		MaxMigrations: Unlimited, Failover: in.Failover,
		VMs: make([]VM, len(vms)), Demands: make([]int64, 0, len(vms)*len(in.Resources)),
	}
	part.takeHosts(in, hosts)
	filters := map[int32]int32{None: None}
	for i, v := range vms {
		vm := in.VMs[v]
		if _, known := filters[vm.Filter]; !known {
			filter := in.Filters[vm.Filter]
			filters[vm.Filter] = int32(len(part.Filters))
			part.Filters = append(part.Filters,
				Filter{matchesAmong(hosts, filter.Requires), matchesAmong(hosts, filter.Avoids)})
		}
		vm.Filter, vm.Current = filters[vm.Filter], placeAmong(hosts, vm.Current)
		part.VMs[i], part.Demands = vm, append(part.Demands, in.Demand(v)...)
	}
	for _, r := range rules {
		rule := in.Rules[r]
		rule.VMs = placesAmong(vms, rule.VMs)
		part.Rules = append(part.Rules, rule)
	}
	return part
}

func (in *Instance) takeHosts(whole *Instance, hosts []int32) {
	types := map[int32]int32{}
	for _, h := range hosts {
		host := whole.Hosts[h]
		if _, known := types[host.Type]; !known {
			types[host.Type] = int32(len(in.HostTypes))
			in.HostTypes = append(in.HostTypes, *whole.TypeOf(h))
			in.HostTypes[types[host.Type]].Count = 0
		}
		host.Type = types[host.Type]
		in.HostTypes[host.Type].Count++
		in.Hosts = append(in.Hosts, host)
	}
	for l, label := range whole.Labels {
		domains := make([]int32, len(hosts))
		for i, h := range hosts {
			domains[i] = label.Domain[h]
			if l == HostLabel {
				domains[i] = int32(i)
			}
		}
		label.Domain = domains
		in.Labels = append(in.Labels, label)
	}
}

// matchesAmong renumbers the hosts that matches name.
func matchesAmong(hosts []int32, matches []Match) []Match {
	matches = slices.Clone(matches)
	for i, m := range matches {
		if m.Label == HostLabel {
			matches[i].Domains = placesAmong(hosts, m.Domains)
		}
	}
	return matches
}

// placesAmong returns the places in an ascending list of those items that it has.
func placesAmong(list, items []int32) (places []int32) {
	for _, item := range items {
		if at := placeAmong(list, item); at != None {
			places = append(places, at)
		}
	}
	return places
}

func placeAmong(list []int32, item int32) int32 {
	if at, found := slices.BinarySearch(list, item); found {
		return int32(at)
	}
	return None
}
