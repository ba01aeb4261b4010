package testkit

import (
	"math"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/solve/placement"
)

// LeastTotal returns the least total of a placement of all VMs that has a plan within max_migrations and, where the
// instance asks for them, restarts; +Inf without one. It tries everything, so it suits about 5 VMs on 4 hosts.
func LeastTotal(p *placement.Problem) float64 {
	least, fewestMoves := math.Inf(1), FewestMoves(p)
	eachChoice(len(p.VMs), len(p.Hosts), func(assignment []int32) {
		score, err := Judge(p.Instance, assignment)
		if err != nil || score.Total >= least {
			return
		}
		if moves, reachable := fewestMoves(assignment); reachable && moves <= p.MaxMigrations {
			least = min(least, score.Total+leastStandby(p, assignment))
		}
	})
	return least
}

// eachChoice visits every way to choose one of some hosts for each of some VMs.
func eachChoice(vms, hosts int, visit func([]int32)) {
	choice := make([]int32, vms)
	for code := range int(math.Pow(float64(hosts), float64(vms))) {
		for v := range choice {
			choice[v], code = int32(code%hosts), code/hosts
		}
		visit(choice)
	}
}

// leastStandby returns the least cost of empty hosts that restarts need; +Inf if there are no restarts.
func leastStandby(p *placement.Problem, assignment []int32) float64 {
	if !p.Failover {
		return 0
	}
	least := math.Inf(1)
	eachChoice(len(p.VMs), len(p.Hosts), func(restarts []int32) {
		cost, standby := 0.0, make([]bool, len(p.Hosts))
		for h, host := range p.Hosts {
			if !host.AlwaysOn && slices.Contains(restarts, int32(h)) && !slices.Contains(assignment, int32(h)) {
				standby[h] = true
				cost += p.RunningCost(host.Type, make([]int64, len(p.Resources)))
			}
		}
		if cost < least && Survives(p, assignment, restarts) {
			broken := false
			p.CheckRules(assignment, standby, func(string, ...any) { broken = true })
			if !broken {
				least = cost
			}
		}
	})
	return least
}

// Survives reports whether the restarts hold for every failure. That of a pinned VM must be its own host.
func Survives(p *placement.Problem, assignment, restarts []int32) bool {
	for v, to := range restarts {
		if p.VMs[v].Pinned != (to == assignment[v]) || !p.Allows(int32(v), to) {
			return false
		}
		after := func(u int32) bool {
			return assignment[u] == to || (assignment[u] == assignment[v] && restarts[u] == to)
		}
		for r, room := range p.TypeOf(to).Limit {
			for u := range int32(len(p.VMs)) {
				if after(u) {
					room -= p.Demand(u)[r]
				}
			}
			if room < 0 {
				return false
			}
		}
		for _, rule := range p.Rules {
			mates := slices.DeleteFunc(slices.Clone(rule.VMs), func(u int32) bool { return !after(u) })
			if rule.InRestarts && len(mates) > int(rule.Max) {
				return false
			}
		}
	}
	return true
}

// Limited returns a tiny random problem with failover, a limit on migrations, or both.
func Limited(tb testing.TB, seed int) *placement.Problem {
	tb.Helper()
	shape := Shape{VMs: 3 + seed%2, Hosts: 3 + seed/2%2, Without: Overfull}
	if seed%3 > 0 {
		shape.Always = Running
	}
	if seed%5 < 3 {
		shape.Without |= Filters | HostStates | Sites | Traffic | Weights
	}
	spec := Spec(seed, shape)
	spec.Failover = seed%3 < 2
	if seed%3 > 0 {
		spec.MaxMigrations = new(seed / 3 % 4)
	}
	in, err := spec.Build()
	Check(tb, err)
	return Priced(tb, in)
}
