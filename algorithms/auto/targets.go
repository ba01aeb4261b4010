package auto

import (
	"github.com/vmpack/vmpack/solve/placement"
)

// target draws a host for VM v: where it came from, where its peers are or near them, or any.
func (a *annealer) target(v int32) int32 {
	if h := a.attraction(v); h != placement.None && a.scope.inside[h] {
		return h
	}
	if len(a.scope.asleep) > 0 && a.below(64) == 0 {
		return a.oneOf(a.scope.asleep)
	}
	return a.oneOf(a.scope.awake)
}

func (a *annealer) attraction(v int32) int32 {
	p, at := a.problem, a.state.Host(v)
	if p.VMs[v].Filter != placement.None || len(p.RulesOf(v)) > 0 {
		if hosts, _ := a.state.Candidates(v); len(hosts) > 0 && a.below(4) > 0 {
			return a.oneOf(hosts)
		}
	}
	if !a.search.anchored {
		return placement.None
	}
	if home := p.VMs[v].Current; home != placement.None && home != at && a.below(3) == 0 {
		return home
	}
	if site := p.VMs[v].Site; a.search.sites != nil && site != placement.None &&
		len(a.search.sites[site]) > 0 && a.below(2) == 0 {
		return a.oneOf(a.search.sites[site])
	}
	if peers := p.Peers(v); len(peers) > 0 && a.below(8) > 0 {
		h := a.state.Host(peers[a.below(len(peers))].VM)
		if h != placement.None && (h == at || a.below(3) == 0) {
			return a.near(h)
		}
		return h
	}
	return placement.None
}

// near draws a host that is close to h in the network.
func (a *annealer) near(h int32) int32 {
	if a.search.proximity == nil {
		return placement.None
	}
	return a.search.proximity[min(max(0, int(a.search.rank[h])-nearReach+a.below(2*nearReach+1)),
		len(a.search.proximity)-1)]
}
