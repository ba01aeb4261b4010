package auto

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// roundOff builds a placement on the hosts of an allocation. Running VMs whose host it keeps stay there.
func (g *lpWorker) roundOff(allocation *bound.Allocation) {
	p, s := g.problem, g.state
	s.CopyFrom(g.search.start)
	var hosts []int32
	d := newRounder(g.worker, allocation)
	for _, group := range allocation.Groups {
		hosts = append(hosts, group.Hosts...)
	}
	vms := slices.Clone(g.search.order)
	for _, h := range slices.Clone(s.Active()) {
		if d.groupOf[h] == placement.None && g.allMovable(s.VMsOn(h)) {
			vms = append(vms, s.VMsOn(h)...)
		}
	}
	if len(vms) > len(g.search.order) {
		for _, v := range vms[len(g.search.order):] {
			s.Remove(v)
		}
		p.SortLargestFirst(vms)
	}

	s.Fill(g.search.withPeers(vms), placement.Chooser{Pick: d.pick, Stopped: func() bool { return !g.proceed(200) }})
	s.Fill(vms, placement.NewIndex(s, hosts, nil).Chooser(g.search.Stopped))
	left := slices.DeleteFunc(vms, func(v int32) bool { return s.Host(v) != placement.None })
	if pool := slices.DeleteFunc(slices.Clone(left), func(v int32) bool { return s.Stranded(v) }); len(pool) > 0 &&
		len(hosts) <= 4*blockHosts {
		g.force(hosts, pool, g.lasting(min(20*millisecond+10*microsecond*len(p.VMs), 80*millisecond)))
	}
	g.search.firstFit(s, left, g.search.sites)
	g.survey()
}

// withPeers reorders VMs so that each is followed by those that it talks to, directly or through others.
func (s *search) withPeers(vms []int32) []int32 {
	p := s.Problem
	if p.Weights[instance.Traffic] == 0 {
		return vms
	}
	waiting, order := make([]bool, len(p.VMs)), make([]int32, 0, len(vms))
	for _, v := range vms {
		waiting[v] = true
	}
	visit := func(v int32) {
		if waiting[v] {
			waiting[v], order = false, append(order, v)
		}
	}
	for next, i := 0, 0; i < len(vms); i++ {
		for visit(vms[i]); next < len(order); next++ {
			for _, peer := range p.Peers(order[next]) {
				visit(peer.VM)
			}
		}
	}
	return order
}
