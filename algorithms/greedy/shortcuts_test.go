package greedy

import (
	"math"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/algorithms/internal/pricing/pricingtest"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

func TestDemandTreeFindsTheLargestDotProduct(t *testing.T) {
	for seed := range 40 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 10 + 7*seed, Hosts: 30, Without: testkit.Running})
		s := p.Start()
		waiting := newDemandTree(s, s.Unplaced())
		for step := range int32(2 * len(p.VMs)) {
			h := step % int32(len(p.Hosts))
			product := func(v int32) (sum float64) {
				if v == placement.None || !s.Fits(v, h) {
					return -1
				}
				for r, share := range p.PerMeanHost {
					sum += float64(p.Demand(v)[r]) * share * float64(s.Free(h)[r]) * share
				}
				return sum
			}
			want := -1.0
			for _, v := range s.Unplaced() {
				want = max(want, product(v))
			}
			waiting.findBestFor(h)
			v := waiting.take()
			if math.Abs(product(v)-want) > 1e-9 {
				t.Fatalf("seed %d: VM %d has product %g with host %d, but the largest is %g", seed, v, product(v), h, want)
			}
			if v != placement.None {
				s.Move(v, h)
			}
		}
	}
}

func TestFloorsMissNoHost(t *testing.T) {
	for name, rule := range map[string]func(*placement.State) *pricing.Rule{
		"mbfd": func(s *placement.State) *pricing.Rule {
			if !s.Problem.CanPrice(instance.Power) {
				return nil
			}
			return new(addedPower(s))
		},
		"mbfd without curves": func(s *placement.State) *pricing.Rule { return new(addedTotal(s)) },
		"ecrwm":               func(s *placement.State) *pricing.Rule { return new(powerAndWastage(s, 0.8)) },
		"ecrwm without power": func(s *placement.State) *pricing.Rule { return new(powerAndWastage(s, 0)) },
		"ruv": func(s *placement.State) *pricing.Rule {
			return new(unevenness(s, []float64{1, 3, 0, 1}[:len(s.Problem.Resources)]))
		},
	} {
		t.Run(name, func(t *testing.T) { pricingtest.AgreesWithAScan(t, rule) })
	}
}

func TestQueuesHoldEachVMOnceAndBarOnlyWhatItsFilterDoes(t *testing.T) {
	for seed := range 10 {
		p := testkit.Priced(t, testkit.Clustered(t, seed, 3,
			testkit.Shape{VMs: 200, Hosts: 12, Without: testkit.Running}, false))
		s, queues := p.Start(), 0
		var queued []int32
		for _, q := range newQueues(s) {
			queued, queues = append(queued, q.vms...), queues+1
			if slices.ContainsFunc(q.vms, func(v int32) bool {
				return q.sample != placement.None && p.VMs[v].Filter != p.VMs[q.sample].Filter ||
					q.rule != placement.None && !slices.Contains(p.RulesOf(v), q.rule)
			}) {
				t.Errorf("seed %d: the queue %v of VM %d and rule %d has a stranger", seed, q.vms, q.sample, q.rule)
			}
		}
		slices.Sort(queued)
		if !slices.Equal(queued, s.Unplaced()) || queues < 3 {
			t.Errorf("seed %d: %d queues hold %v", seed, queues, queued)
		}
	}
}
