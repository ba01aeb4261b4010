// Package pricingtest holds rules to the promises of their floors.
package pricingtest

import (
	"math"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

// AgreesWithAScan fails the test unless an index finds the hosts that pricing all of them finds, on random
// instances and on generated fleets, while VMs come and some go again. The rule may be
// nil for a state that it does not suit.
func AgreesWithAScan(t *testing.T, rule func(*placement.State) *pricing.Rule) {
	t.Helper()
	problems := []*placement.Problem{
		testkit.Priced(t, testkit.Generated(t, "cloud", 2500, 1,
			map[string]string{"running": "0.5", "drain": "0.1", "rules": "0.3"})),
		testkit.Priced(t, testkit.Generated(t, "cloud", 2500, 2, map[string]string{"sizes": "measured", "running": "0.3"})),
	}
	for seed := range 60 {
		problems = append(problems, testkit.Problem(t, seed, testkit.Shape{VMs: 30 + 6*seed, Hosts: 5 + 3*seed}))
	}
	for seed := range 4 {
		problems = append(problems, testkit.Priced(t,
			testkit.Clustered(t, seed, 3, testkit.Shape{VMs: 400, Hosts: 240, Always: testkit.Curves}, false)))
	}
	tried := 0
	for _, p := range problems {
		if s := p.Start(); rule(s) != nil {
			compare(t, s, *rule(s))
			tried++
		}
	}
	if tried < 10 {
		t.Errorf("the rule suits only %d instances", tried)
	}
}

func compare(t *testing.T, s *placement.State, rule pricing.Rule) {
	t.Helper()
	p := s.Problem
	index := pricing.NewIndex(s, p.AllHosts(), rule)
	for _, v := range s.Unplaced() {
		got := index.Cheapest(v)
		if want := scan(s, rule, v, p.AllHosts()); got != want {
			t.Fatalf("%s: VM %d takes host %d, and by a scan host %d", p.Name, v, got, want)
		}
		if got, want := index.Active(v), scan(s, rule, v, slices.Clone(s.Active())); got != want {
			t.Fatalf("%s: VM %d takes the active host %d, and by a scan host %d", p.Name, v, got, want)
		}
		if got == placement.None {
			continue
		}
		s.Move(v, got)
		index.Update(got)
		index.Update(p.VMs[v].Current)
		if v%4 == 0 {
			s.Remove(v)
			index.Update(got)
		}
	}
}

func scan(s *placement.State, rule pricing.Rule, v int32, hosts []int32) int32 {
	best, least := int32(placement.None), []float64{math.Inf(1)}
	for _, h := range hosts {
		if !s.Fits(v, h) {
			continue
		}
		mark := s.Mark()
		s.Move(v, h)
		load := slices.Clone(s.Load(h))
		s.Undo(mark)
		key := []float64{rule.Grade(rule.Price(v, h, load)), 0, 1, float64(h)}
		if rule.Tie != nil {
			key[1] = rule.Tie(h)
		}
		if s.IsActive(h) {
			key[2] = 0
		}
		if slices.Compare(key, least) < 0 {
			best, least = h, key
		}
	}
	return best
}
