package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

const maxKeptOn = 100

// KeptOn is a nearly empty host that stays active.
type KeptOn struct {
	Host   int32 // index into Instance.Hosts
	Reason string
}

// KeptOnHosts explains the emptiest of the nearly empty hosts, if the objective gains from switching hosts off.
// It takes the active hosts, and the number of migrations that are spent.
func KeptOnHosts(p *placement.Problem, a *check.Audit, active []check.HostUse, moves int) []KeptOn {
	if p.Weights[instance.Power]+p.Weights[instance.Hosts]+p.Weights[instance.Cost] == 0 {
		return nil
	}
	sparse := emptiest(active)
	if len(sparse) == 0 {
		return nil
	}
	k := keeper{p.Instance, newOccupancy(p, a), active, p.MaxMigrations - moves}
	var list []KeptOn
	for i, vms := range vmsOn(a, sparse) {
		if reason := k.why(sparse[i].Host, vms); reason != "" {
			list = append(list, KeptOn{sparse[i].Host, reason})
		}
	}
	return list
}

func emptiest(active []check.HostUse) (sparse []check.HostUse) {
	for _, use := range active {
		if use.NearlyEmpty() {
			sparse = append(sparse, use)
		}
	}
	slices.SortFunc(sparse, func(a, b check.HostUse) int {
		return cmp.Or(cmp.Compare(a.Peak(), b.Peak()), cmp.Compare(a.Host, b.Host))
	})
	return sparse[:min(len(sparse), maxKeptOn)]
}

// vmsOn lists the VMs that run on each of a few hosts.
func vmsOn(a *check.Audit, hosts []check.HostUse) [][]int32 {
	vms, rank := make([][]int32, len(hosts)), make([]int32, len(a.Hosts))
	for i, use := range hosts {
		rank[use.Host] = int32(i + 1)
	}
	for v := range int32(len(a.VMs)) {
		if h := a.RunsOn(v); h != instance.None && rank[h] > 0 {
			vms[rank[h]-1] = append(vms[rank[h]-1], v)
		}
	}
	return vms
}

// keeper finds what keeps a host active.
type keeper struct {
	*instance.Instance
	filled    *occupancy
	active    []check.HostUse
	movesLeft int
}

// why returns the firmest reason for which host h, with these VMs, is active; nothing if the steps have run out.
func (k keeper) why(h int32, vms []int32) string {
	switch {
	case k.Hosts[h].AlwaysOn:
		return "it is always_on"
	case len(vms) == 0:
		return "it is on standby for failover"
	}
	for _, v := range vms {
		switch {
		case k.VMs[v].Pinned:
			return fmt.Sprintf("VM %q is pinned to it", k.VMs[v].ID)
		case k.filled.audit.Assignment[v] == instance.None:
			return fmt.Sprintf("VM %q is unplaced, and keeps running on it", k.VMs[v].ID)
		}
	}
	if len(k.active) == 1 {
		return "no other host is active"
	}
	for _, v := range vms {
		if k.filled.exhausted() {
			return ""
		}
		if others := k.refusals(v, h); others != nil {
			return fmt.Sprintf("VM %q fits on no other active host: %s", k.VMs[v].ID, others.describe(k.Instance, "other"))
		}
	}
	switch {
	case k.filled.audit.Standby[h]:
		return "VMs restart on it if their host fails"
	case len(vms) > k.movesLeft:
		return "max_migrations leaves too few moves to empty it"
	}
	return "each of its VMs fits on another active host, but no way was found to move them all at a gain"
}

// refusals accounts for every active host but h, if none would take VM v; else it returns nil.
func (k keeper) refusals(v, h int32) (others tally) {
	// VMs that must share a host can leave it together.
	rules := slices.DeleteFunc(slices.Clone(k.filled.problem.RulesOf(v)), func(i int32) bool {
		return k.Rules[i].Ties && k.Rules[i].Local
	})
	for _, use := range k.active {
		if use.Host == h {
			continue
		}
		found := k.filled.obstacle(v, use.Host, rules)
		if found.Kind == check.NoObstacle {
			return nil
		}
		others.add(found, 1)
	}
	return others
}
