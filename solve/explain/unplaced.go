// Package explain says, for people, why a VM is unplaced and why a nearly empty host stays on.
package explain

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

const (
	cannotFit = "cannot fit: "
	notFound  = "no place was found"
)

// UnplacedVMs lists the unplaced VMs, each with its reason.
func UnplacedVMs(p *placement.Problem, a *check.Audit, interrupted bool) []Unplaced {
	assignment, count := a.Assignment, 0
	for _, h := range assignment {
		if h == instance.None {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	e := newExplainer(p, newOccupancy(p, a), interrupted)
	list := make([]Unplaced, 0, count)
	for v := range int32(len(assignment)) {
		if assignment[v] != instance.None {
			continue
		}
		var entry Unplaced
		if last := len(list) - 1; last >= 0 && alike(p, list[last].VM, v) {
			entry = list[last]
		} else if reason := e.whyNoHost(v); reason != "" {
			entry.Reason, entry.CannotFit = reason, true
		} else {
			entry.Reason = e.whyNotFound(v)
		}
		entry.VM = v
		list = append(list, entry)
	}
	return list
}

// alike reports whether two VMs are sure to have the same reason, as those of a counted entry are.
func alike(p *placement.Problem, v, w int32) bool {
	a, b := p.VMs[v], p.VMs[w]
	if a.Current != b.Current || a.Pinned != b.Pinned || a.Filter != b.Filter ||
		!slices.Equal(p.Demand(v), p.Demand(w)) || !slices.Equal(p.RulesOf(v), p.RulesOf(w)) {
		return false
	}
	for r := range p.Resources {
		if p.Amount(v, r) != p.Amount(w, r) { // oversized demands are cut short
			return false
		}
	}
	return true
}

type explainer struct {
	*instance.Instance
	problem     *placement.Problem
	interrupted bool
	capacity    []float64 // per resource: the most that any host has
	largest     []int64   // and the most that any host gives to one VM
	census      *census
	filled      *occupancy

	lastTally  tally // with its text, since neighbors tend to have the same
	lastReason string
}

func newExplainer(p *placement.Problem, filled *occupancy, interrupted bool) *explainer {
	e := &explainer{
		Instance: p.Instance, problem: p, interrupted: interrupted, census: newCensus(p), filled: filled,
		capacity: make([]float64, len(p.Resources)), largest: make([]int64, len(p.Resources)),
	}
	for _, t := range p.HostTypes {
		for r := range p.Resources {
			e.capacity[r], e.largest[r] = max(e.capacity[r], t.Capacity[r]), max(e.largest[r], t.Largest[r])
		}
	}
	return e
}

// whyNoHost says what keeps VM v off every host even when it is alone, or nothing.
func (e *explainer) whyNoHost(v int32) string {
	vm := e.VMs[v]
	if len(e.Hosts) == 0 {
		return cannotFit + "there are no hosts"
	}
	if found := check.SizeObstacle(e.Demand(v), e.largest); found.Kind != check.NoObstacle {
		return e.tooLarge(v, int(found.Index))
	}
	if vm.Current != instance.None {
		found := check.ObstacleAlone(e.problem, v, vm.Current)
		if found.Kind == check.NoObstacle {
			return ""
		}
		if vm.Pinned {
			return fmt.Sprintf("%spinned to host %q, which is %s",
				cannotFit, e.Hosts[vm.Current].ID, found.Describe(e.Instance))
		}
	}
	hosts := e.census.exclusions(v)
	if len(hosts) == 0 {
		return ""
	}
	if !slices.Equal(hosts, e.lastTally) {
		e.lastTally, e.lastReason = append(e.lastTally[:0], hosts...), cannotFit+hosts.describe(e.Instance, "host")
	}
	return e.lastReason
}

func (e *explainer) tooLarge(v int32, r int) string {
	amount, remark := e.Amount(v, r), ""
	if amount <= e.capacity[r] {
		remark = ", less its headroom"
	}
	return cannotFit + "needs " + formatAmount(amount) + " " + e.Resources[r].Name +
		"; the largest host has " + formatAmount(e.capacity[r]) + remark
}

// formatAmount shows a billionth too much, but not the rounding of a conversion from units.
func formatAmount(amount float64) string { return strconv.FormatFloat(amount, 'g', 13, 64) }

// whyNotFound is the reason of a VM that another assignment might place.
func (e *explainer) whyNotFound(v int32) string {
	const beside = notFound + " beside the other VMs"
	vm, rules := e.VMs[v], e.problem.RulesOf(v)
	switch {
	case e.interrupted:
		return notFound + " before the run was interrupted"
	case e.filled.exhausted():
		return beside
	case vm.Pinned:
		return beside + ": the host that it is pinned to is " + e.filled.obstacle(v, vm.Current, rules).Describe(e.Instance)
	}
	var hosts tally
	for h := range int32(len(e.Hosts)) {
		hosts.add(e.filled.obstacle(v, h, rules), 1)
	}
	reason := beside + ": " + hosts.describe(e.Instance, "host")
	if limit := HardLimit(e.problem); limit != "" &&
		slices.ContainsFunc(hosts, func(x excluded) bool { return x.by.Kind == check.NoObstacle }) {
		reason += "; " + limit + " may stand in the way"
	}
	return reason
}

// HardLimit names what the instance asks for that an algorithm has to search within, if anything.
func HardLimit(p *placement.Problem) string {
	switch {
	case p.Failover:
		return "failover"
	case p.Running() && p.MaxMigrations != instance.Unlimited:
		return "max_migrations"
	}
	return ""
}

// Unplaced is a VM without a place. If it is running, it stays where it is.
type Unplaced struct {
	VM        int32 // index into Instance.VMs
	CannotFit bool  // no host would take it even alone, so no search can place it
	Reason    string
}
