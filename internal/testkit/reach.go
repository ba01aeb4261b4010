package testkit

import (
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// FewestMoves searches all safe single migrations from the current placement. It returns a function
// that gives the length of the shortest plan to an assignment, or false if there is none.
func FewestMoves(p *placement.Problem) func(assignment []int32) (moves int, reachable bool) {
	var current []int32
	for _, vm := range p.VMs {
		current = append(current, vm.Current)
	}
	distance := map[string]int{fmt.Sprint(current): 0}
	for queue := [][]int32{current}; len(queue) > 0; queue = queue[1:] {
		for v := range int32(len(p.VMs)) {
			for h := range int32(len(p.Hosts)) {
				if !mayMigrate(p, queue[0], v, h) {
					continue
				}
				next := slices.Clone(queue[0])
				next[v] = h
				if _, seen := distance[fmt.Sprint(next)]; !seen {
					distance[fmt.Sprint(next)] = distance[fmt.Sprint(queue[0])] + 1
					queue = append(queue, next)
				}
			}
		}
	}
	return func(assignment []int32) (int, bool) {
		end := slices.Clone(current)
		for v, h := range assignment {
			if h != instance.None && end[v] != instance.None {
				end[v] = h
			}
		}
		moves, reachable := distance[fmt.Sprint(end)]
		return moves, reachable
	}
}

func mayMigrate(p *placement.Problem, at []int32, v, h int32) bool {
	if at[v] == instance.None || at[v] == h || !p.Allows(v, h) {
		return false
	}
	load := slices.Clone(p.Demand(v))
	for u, there := range at {
		for r := range load {
			if there == h {
				load[r] += p.Demand(int32(u))[r]
			}
		}
	}
	for _, rule := range p.RulesOf(v) {
		r, domain := &p.Rules[rule], p.DomainOf(rule, h)
		if !r.InWaves || domain == instance.None || domain == p.DomainOf(rule, at[v]) {
			continue
		}
		used := p.Takes(r.Measure, v)
		for _, u := range p.Rules[rule].VMs {
			if at[u] != instance.None && p.DomainOf(rule, at[u]) == domain {
				used += p.Takes(r.Measure, u)
			}
		}
		if used > r.MaxIn(domain) {
			return false
		}
	}
	return placement.Within(load, p.TypeOf(h).Limit)
}
