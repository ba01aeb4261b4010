package auto

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// region is VMs and hosts that can be solved without regard to the others, with the rules among them.
type region struct{ vms, hosts, rules []int32 }

// hostOfWhole turns the index of one of the region's hosts, or None, into that of the whole problem.
func (r *region) hostOfWhole(h int32) int32 {
	if h == placement.None {
		return h
	}
	return r.hosts[h]
}

// split returns the regions of a problem, or nil if it is all one. They are strict if no VM may leave
// its own, as in clusters. Otherwise they are the sites, which VMs would rather not leave.
func split(p *placement.Problem) (regions []region, strict bool) {
	if !p.Is(placement.Separable) || (p.Running() && p.MaxMigrations < len(p.VMs)) {
		return nil, false
	}
	regions = regionsOf(p, requiredHosts(p))
	if regions != nil || p.Weights[instance.Remote] == 0 {
		return regions, true
	}
	return regionsOf(p, siteHosts(p)), false
}

// allowedHosts returns lists of hosts, each with a key of its own, beyond which a VM does
// not go. It returns nil if that is anywhere.
type allowedHosts func(v int32) []hostList

type hostList struct {
	key   [2]int32
	hosts []int32
}

// requiredHosts goes by the narrowest of the labels that a VM requires.
func requiredHosts(p *placement.Problem) allowedHosts {
	byFilter := make([][]hostList, len(p.Filters))
	for f, filter := range p.Filters {
		fewest := len(p.Hosts)
		for _, match := range filter.Requires {
			list, hosts := []hostList{}, 0
			for _, domain := range match.Domains {
				list = append(list, hostList{[2]int32{match.Label, domain}, p.HostsIn(match.Label, domain)})
				hosts += len(list[len(list)-1].hosts)
			}
			if hosts < fewest {
				byFilter[f], fewest = list, hosts
			}
		}
	}
	return func(v int32) []hostList {
		if f := p.VMs[v].Filter; f != placement.None {
			return byFilter[f]
		}
		return nil
	}
}

func siteHosts(p *placement.Problem) allowedHosts {
	bySite := make([]hostList, len(p.Sites))
	for h, host := range p.Hosts {
		if site := host.Site; site != placement.None {
			bySite[site] = hostList{[2]int32{site}, append(bySite[site].hosts, int32(h))}
		}
	}
	return func(v int32) []hostList {
		if site := p.VMs[v].Site; site != placement.None {
			return bySite[site : site+1]
		}
		return nil
	}
}

// regionsOf joins each VM with the hosts that it may use or leave, and with the VMs of its rules.
// What has no VM that can move goes into the first region.
func regionsOf(p *placement.Problem, allowedTo allowedHosts) []region {
	if len(p.VMs) == 0 || !p.VMs[0].Pinned && allowedTo(0) == nil {
		return nil
	}
	vm := func(v int32) int32 { return int32(len(p.Hosts)) + v }
	sets, joined := newSets(len(p.Hosts)+len(p.VMs)), map[[2]int32]bool{}
	for v := range int32(len(p.VMs)) {
		if h := p.VMs[v].Current; h != placement.None {
			sets.join(vm(v), h)
		}
		if p.VMs[v].Pinned {
			continue
		}
		list := allowedTo(v)
		if list == nil {
			return nil
		}
		for _, g := range list {
			hosts := g.hosts
			if joined[g.key] {
				hosts = hosts[:min(1, len(hosts))]
			}
			for _, h := range hosts {
				sets.join(vm(v), h)
			}
			joined[g.key] = true
		}
	}
	for _, rule := range p.Rules {
		for _, v := range rule.VMs {
			sets.join(vm(v), vm(rule.VMs[0]))
		}
	}

	number := map[int32]int{}
	for v := range int32(len(p.VMs)) {
		// A set is known by its least member, which is a host if it has any.
		if root := sets.find(vm(v)); !p.VMs[v].Pinned && root < vm(0) && number[root] == 0 {
			number[root] = 1 + len(number)%mostRegions
		}
	}
	if len(number) < 2 {
		return nil
	}
	regions := make([]region, 1+min(len(number), mostRegions))
	of := func(member int32) *region { return &regions[number[sets.find(member)]] }
	for _, h := range p.AllHosts() {
		r := of(h)
		r.hosts = append(r.hosts, h)
	}
	for v := range int32(len(p.VMs)) {
		r := of(vm(v))
		r.vms = append(r.vms, v)
	}
	for i, rule := range p.Rules {
		if len(rule.VMs) > 0 {
			r := of(vm(rule.VMs[0]))
			r.rules = append(r.rules, int32(i))
		}
	}
	return slices.DeleteFunc(regions, func(r region) bool { return len(r.hosts) == 0 })
}

// sets is a union-find forest.
type sets []int32

func newSets(members int) sets {
	s := make(sets, members)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func (s sets) find(member int32) int32 {
	for s[member] != member {
		s[member], member = s[s[member]], s[member]
	}
	return member
}

func (s sets) join(a, b int32) {
	a, b = s.find(a), s.find(b)
	s[max(a, b)] = min(a, b)
}
