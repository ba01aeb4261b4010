package testkit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// Tight returns a small, full cluster with rules and filters, most often with failover, running VMs and a move limit.
// It is built around a placement of all VMs that has restarts and a plan, so a partial result is a wrong one.
// Its objective is one that package mps can export.
func Tight(seed, vms int) *instance.Spec {
	t := &tight{draft: draft{Rand: rand.New(rand.NewPCG(uint64(seed), 0x716874)), features: Curves | Costs}}
	t.spec.Name, t.spec.Failover = fmt.Sprint("tight-", seed), t.chance(0.6)
	t.resources = []string{"cpu", "mem", "net"}[:oneOf(&t.draft, 1, 2, 2, 3)]
	t.addFleet(3 + t.IntN(3+vms/10))
	t.plantVMs(vms)
	t.plantFilters()
	t.plantRules()
	if t.chance(0.7) {
		t.plantHistory()
	}
	term := oneOf(&t.draft, instance.Hosts, instance.Cost, instance.Power, instance.Power)
	t.spec.Objective = map[instance.Term]float64{term: 1}
	if term != instance.Hosts && t.chance(0.25) {
		t.spec.Objective[instance.Migrations] = oneOf(&t.draft, 0.0, 2, 10)
	}
	t.spec.Hosts, t.spec.VMs, t.spec.Rules = slices.Values(t.hosts), slices.Values(t.vms), slices.Values(t.rules)
	return &t.spec
}

// tight is a draft with the placement that is planted in it.
type tight struct {
	draft
	rules       []instance.RuleSpec
	members     [][]int // per rule
	at, restart []int   // per VM; the restart is its own host if it has none
}

func (t *tight) addFleet(hosts int) {
	types := make([]instance.HostSpec, 1+t.IntN(3))
	for i := range types {
		types[i] = t.hostType(i)
		t.spec.Curves[i].Exponent = 1
		t.spec.Curves[i].Points[0] += 20
		for k := range t.spec.Curves[i].Points[1:] {
			t.spec.Curves[i].Points[k+1] += 20
		}
		for r := range types[i].Capacity {
			types[i].Capacity[r].Value *= 8
		}
	}
	racks := 2 + t.IntN(2)
	for h := range hosts {
		host := oneOf(&t.draft, types...)
		host.ID, host.AlwaysOn = fmt.Sprint("h", h), t.chance(0.04)
		host.Labels = map[string]string{"rack": fmt.Sprint("rack", t.IntN(racks))}
		t.hosts = append(t.hosts, host)
	}
}

// plantVMs draws VMs that take a good part of the fleet, and shrinks each until it has a host and a restart.
func (t *tight) plantVMs(vms int) {
	fill, hosts := 0.45+0.6*t.Float64(), float64(len(t.hosts))
	if t.spec.Failover {
		hosts--
	}
	for scale := 2 * fill * 8 * meanCapacity * hosts / float64(vms); len(t.vms) < vms; {
		vm := instance.VMSpec{ID: fmt.Sprint("v", len(t.vms)), Demand: t.demand(scale / 2)}
		for r := range vm.Demand {
			vm.Demand[r].Value = math.Floor(vm.Demand[r].Value)
		}
		if !t.plant(vm) {
			scale *= 0.8
		}
	}
}

func (t *tight) plant(vm instance.VMSpec) bool {
	v := len(t.vms)
	t.vms, t.at, t.restart = append(t.vms, vm), append(t.at, 0), append(t.restart, 0)
	for range 4 * len(t.hosts) {
		t.at[v], t.restart[v] = t.IntN(len(t.hosts)), t.IntN(len(t.hosts))
		if !t.spec.Failover {
			t.restart[v] = t.at[v]
		}
		if t.spec.Failover == (t.restart[v] != t.at[v]) && t.holds() {
			return true
		}
	}
	t.vms, t.at, t.restart = t.vms[:v], t.at[:v], t.restart[:v]
	return false
}

// holds reports whether the planted placement keeps limits and rules, also after each failure.
func (t *tight) holds() bool {
	for failed := range t.hosts {
		after := slices.Clone(t.at)
		for v, h := range t.at {
			if h == failed {
				after[v] = t.restart[v]
			}
		}
		for h := range t.hosts {
			if !t.keeps(after, h, false) || (h == failed && !t.keeps(t.at, h, true)) {
				return false
			}
		}
	}
	return true
}

// keeps reports whether host h is within its limits and its apart rules, with or without those by rack.
func (t *tight) keeps(at []int, h int, byRack bool) bool {
	for r, room := range t.hosts[h].Capacity {
		for v, vm := range t.vms {
			if at[v] == h {
				room.Value -= vm.Demand[r].Value
			}
		}
		if room.Value < 0 {
			return false
		}
	}
	for i, rule := range t.rules {
		crowd := 0
		for _, v := range t.members[i] {
			if at[v] >= 0 && t.domain(rule.By, at[v]) == t.domain(rule.By, h) {
				crowd++
			}
		}
		if rule.Kind == instance.Apart && (byRack || rule.By == "host") && float64(crowd) > *rule.Max {
			return false
		}
	}
	return true
}

func (t *tight) domain(label string, h int) string {
	if label == "host" {
		return t.hosts[h].ID
	}
	return t.hosts[h].Labels[label]
}

func (t *tight) plantFilters() {
	share := oneOf(&t.draft, 0, 0.1, 0.3)
	for v := range t.vms {
		label, other := oneOf(&t.draft, "host", "rack"), t.IntN(len(t.hosts))
		values := []string{t.domain(label, t.at[v]), t.domain(label, t.restart[v]), t.domain(label, other)}
		switch {
		case !t.chance(share):
		case slices.Contains(values[:2], values[2]) || t.chance(0.5):
			t.vms[v].Requires = map[string][]string{label: values}
		default:
			t.vms[v].Avoids = map[string][]string{label: values[2:]}
		}
	}
}

// plantRules grows each rule by the VMs that the planted placement lets it take.
func (t *tight) plantRules() {
	for i := range 1 + t.IntN(2+len(t.vms)/5) {
		rule := instance.RuleSpec{Kind: oneOf(&t.draft, instance.Apart, instance.Apart, instance.Together)}
		rule.By = oneOf(&t.draft, "host", "host", "rack")
		if rule.Kind == instance.Apart {
			rule.Max = new(oneOf(&t.draft, 1.0, 1, 1, 2))
		}
		t.rules, t.members = append(t.rules, rule), append(t.members, nil)
		for _, v := range t.Perm(len(t.vms))[:min(len(t.vms), 10)] {
			t.members[i] = append(t.members[i], v)
			together := t.domain(rule.By, t.at[v]) == t.domain(rule.By, t.at[t.members[i][0]])
			if len(t.members[i]) > 2+i%3 || (rule.Kind == instance.Together && !together) || !t.holds() {
				t.members[i] = t.members[i][:len(t.members[i])-1]
			} else {
				t.rules[i].VMs = append(t.rules[i].VMs, t.vms[v].ID)
			}
		}
	}
}

// plantHistory plays a plan backwards. A VM leaves only a host that is in order, so each move forwards is safe.
func (t *tight) plantHistory() {
	const unborn = -1
	at, moves := slices.Clone(t.at), 0
	newShare, movedShare := oneOf(&t.draft, 0, 0, 0.2), oneOf(&t.draft, 0.1, 0.2, 0.5)
	for v := range at {
		if t.chance(newShare) {
			at[v] = unborn
		}
	}
	drained := t.IntN(2 * len(t.hosts))
	for _, v := range t.Perm(len(at)) {
		if at[v] == unborn {
			continue
		}
		if from := t.IntN(len(t.hosts)); from != at[v] && t.chance(movedShare) && t.keeps(at, at[v], true) {
			at[v] = from
			moves++
		}
		t.vms[v].Host, t.vms[v].Pinned = t.hosts[at[v]].ID, at[v] == t.at[v] && t.chance(0.04)
	}
	if drained < len(t.hosts) && !slices.Contains(t.at, drained) && !slices.Contains(t.restart, drained) {
		t.hosts[drained].State, t.hosts[drained].AlwaysOn = instance.Drain, false
	}
	if t.chance(0.7) {
		t.spec.MaxMigrations = new(moves + t.IntN(1+len(at)/4))
	}
}
