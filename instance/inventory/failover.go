package inventory

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// decideFailover keeps failover for every cluster that survives the failure of any host today.
// An instance has it for all of its VMs but the pinned ones, so the other clusters are held in place.
func (inv *inventory) decideFailover(in *instance.Instance) error {
	running := lists.Filter(inv.clusters, func(c *cluster) bool {
		return slices.ContainsFunc(c.hosts, func(h *host) bool { return !allPinned(h.vms) })
	})
	if len(running) == 0 {
		return nil
	}
	problem, err := placement.NewProblem(in, nil)
	if err != nil {
		return err
	}
	exposed := lists.GroupBy(lists.Map(plan.Exposed(problem), func(h int32) *host { return inv.hosts[h] }),
		func(h *host) *cluster { return h.cluster })
	on := len(exposed) < len(running)
	inv.opts.Failover = &on
	for _, hosts := range exposed {
		c, outcome := hosts[0].cluster, "failover is off; -failover 1 asks for it all the same"
		if on {
			c.hold()
			outcome = "this cluster is pinned as it is, on hosts that are always_on; to consolidate it, import it alone with -cluster"
		}
		inv.notef("%sfound no way, within the limits above, to restart all VMs after a failure of %s, so %s",
			c.prefix(), list(hostIDs(hosts)), outcome)
	}
	if on {
		where := ""
		if len(exposed) > 0 {
			where = " in the other clusters"
		}
		inv.notef("failover is on%s: today the unpinned VMs of any one host can restart on the others; -failover 0 gives that up", where)
	}
	return nil
}

func (c *cluster) hold() {
	for _, h := range c.hosts {
		for _, v := range h.vms {
			v.Pinned = true
		}
		if h.State == instance.Drain && len(h.vms) > 0 {
			h.State = instance.Cordon
		}
		h.AlwaysOn = h.State != instance.Drain
	}
}
