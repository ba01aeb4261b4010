package check

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// CheckPlan verifies the waves and the restarts of a plan, each unless it is nil.
func (a *Audit) CheckPlan(p *placement.Problem, planned plan.Plan) {
	if planned.Waves != nil {
		a.checkWaves(p, planned.Waves)
	}
	if planned.Restarts != nil {
		a.checkRestarts(p, planned.Restarts)
	}
}

// replay is the running VMs while a plan is checked, or while a failure is.
type replay struct {
	*instance.Instance
	problem *placement.Problem
	at      []int32
	load    []int64            // hosts × resources
	crowd   map[[2]int32]int64 // per rule and domain
	binds   func(*instance.Rule) bool
}

// newReplay puts each VM on the host that where returns for it.
func (a *Audit) newReplay(p *placement.Problem, where func(v int32) int32, binds func(*instance.Rule) bool) *replay {
	r := &replay{Instance: a.Instance, problem: p, at: make([]int32, len(a.VMs)),
		load: make([]int64, len(a.load)), crowd: map[[2]int32]int64{}, binds: binds}
	for v := range int32(len(a.VMs)) {
		r.at[v] = where(v)
		if r.at[v] != instance.None {
			r.add(v, r.at[v], instance.None, 1)
		}
	}
	return r
}

// add counts VM v on host h, or with sign −1 no longer, but not again in a domain that its other host is in too.
func (r *replay) add(v, h, other, sign int32) {
	for k, amount := range r.Demand(v) {
		r.load[int(h)*len(r.Resources)+k] += int64(sign) * amount
	}
	for _, i := range r.problem.RulesOf(v) {
		if rule := &r.Rules[i]; r.enters(rule, other, h) {
			r.crowd[[2]int32{i, r.DomainOn(rule, h)}] += int64(sign) * r.Takes(rule.Measure, v)
		}
	}
}

func (r *replay) enters(rule *instance.Rule, from, to int32) bool {
	domain := r.DomainOn(rule, to)
	return r.binds(rule) && domain != instance.None && domain != r.DomainOn(rule, from)
}

// arrive adds VM v to host h beside its own, and returns what is wrong with that, or nothing.
// It takes the VM off again if so, since loads that grow unchecked would overflow.
func (r *replay) arrive(v, h int32) (fault string) {
	if found := obstacleTo(r.Instance, v, h); found.Kind != NoObstacle {
		return "that host is " + found.Describe(r.Instance)
	}
	r.add(v, h, r.at[v], 1)
	for k, limit := range r.TypeOf(h).Limit {
		if r.load[int(h)*len(r.Resources)+k] > limit {
			fault = "that takes the host over its limit of " + r.Resources[k].Name
		}
	}
	for _, i := range r.problem.RulesOf(v) {
		rule := &r.Rules[i]
		if domain := r.DomainOn(rule, h); r.enters(rule, r.at[v], h) && r.crowd[[2]int32{i, domain}] > rule.MaxIn(domain) {
			fault = fmt.Sprintf("that breaks rules[%d] (%v)", i, rule.Kind)
		}
	}
	if fault != "" {
		r.add(v, h, r.at[v], -1)
	}
	return fault
}

// checkWaves plays the migrations from the current placement, up to the first wave with a fault.
func (a *Audit) checkWaves(p *placement.Problem, waves [][]plan.Move) {
	r := a.newReplay(p, func(v int32) int32 { return a.VMs[v].Current }, func(rule *instance.Rule) bool {
		return rule.InWaves
	})
	lastWave, before := make([]int32, len(a.VMs)), a.Faults.Count
	for i, wave := range waves {
		for _, move := range wave {
			var fault string
			switch {
			case lastWave[move.VM] == int32(i+1):
				fault = "it moves twice in this wave"
			case move.From != r.at[move.VM]:
				fault = "it is not on that host then"
			case move.From == move.To:
				fault = "that is no move"
			default:
				fault = r.arrive(move.VM, move.To)
			}
			lastWave[move.VM] = int32(i + 1)
			if fault != "" {
				a.Faults.Addf("plan[%d]: VM %q cannot go from %q to %q: %s",
					i, a.VMs[move.VM].ID, a.Hosts[move.From].ID, a.Hosts[move.To].ID, fault)
			}
		}
		if a.Faults.Count > before {
			return
		}
		for _, move := range wave {
			r.add(move.VM, move.From, move.To, -1)
			r.at[move.VM] = move.To
		}
	}
	for v, h := range r.at {
		if want := a.RunsOn(int32(v)); h != instance.None && h != want {
			a.Faults.Addf("the plan leaves VM %q on %q, not on %q", a.VMs[v].ID, a.Hosts[h].ID, a.Hosts[want].ID)
		}
	}
	if moves := (plan.Plan{Waves: waves}).Moves(); moves > a.MaxMigrations {
		a.Faults.Addf("the plan has %d moves, but max_migrations is %d", moves, a.MaxMigrations)
	}
}

// checkRestarts fails each host in turn, and restarts its placed VMs as stated. Stranded VMs keep their room.
func (a *Audit) checkRestarts(p *placement.Problem, restarts []int32) {
	r := a.newReplay(p, a.RunsOn, func(rule *instance.Rule) bool { return rule.InRestarts })
	for failed, vms := range ByHost(a.Assignment, len(a.Hosts)) {
		var restarted []int32
		for _, v := range vms {
			switch to := restarts[v]; {
			case a.VMs[v].Pinned && to == instance.None:
			case to == instance.None || to == int32(failed):
				a.Faults.Addf("failover of %q: VM %q has no other host to restart on", a.Hosts[failed].ID, a.VMs[v].ID)
			default:
				if fault := r.arrive(v, to); fault == "" {
					restarted = append(restarted, v)
				} else {
					a.Faults.Addf("failover of %q: VM %q cannot restart on %q: %s",
						a.Hosts[failed].ID, a.VMs[v].ID, a.Hosts[to].ID, fault)
				}
			}
		}
		for _, v := range restarted {
			r.add(v, restarts[v], r.at[v], -1)
		}
	}
}

// ByHost lists the placed VMs of each host.
func ByHost(assignment []int32, hosts int) [][]int32 {
	vms := make([][]int32, hosts)
	for v, h := range assignment {
		if h != instance.None {
			vms[h] = append(vms[h], int32(v))
		}
	}
	return vms
}
