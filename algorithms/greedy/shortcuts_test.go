package greedy

import (
	"math"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

func TestSurveyMissesNoPrice(t *testing.T) {
	for seed := range 200 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 40, Hosts: 25, Without: testkit.Traffic})
		s := p.Start()
		hosts := newSurvey(s)
		s.Fill(s.Unplaced(), hosts.chooser(func(v int32) int32 {
			added := func(h int32) float64 { return s.Delta(v, h) }
			fitting := slices.DeleteFunc(p.AllHosts(), func(h int32) bool { return !s.Fits(v, h) })
			got, want := cheapest(hosts.all(v), added, nil), cheapest(slices.Values(fitting), added, nil)
			if got != want && (got == placement.None || math.Abs(added(got)-added(want)) > 1e-6) {
				t.Fatalf("seed %d: the survey finds host %d for VM %d, and a scan host %d", seed, got, v, want)
			}
			return got
		}))
	}
}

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

func TestRankingsChooseAsScansDo(t *testing.T) {
	p := testkit.Priced(t, testkit.Generated(t, "traces", 2000, 1, map[string]string{"steps": "1"}))
	s := p.Start()
	hosts, scans := newSurvey(s), 0
	added := func(v, h int32) float64 { return addedWatts(s, h, hosts.loadWith(v, h)) }
	scan := func(v int32) int32 { return cheapest(hosts.all(v), func(h int32) float64 { return added(v, h) }, nil) }
	for v := range int32(len(p.Hosts)) {
		s.Move(v, v) // so that scans are long
		hosts.chooser(nil).Changed(v)
	}
	chooser := hosts.ranked(placement.None, func(v, h int32) float64 { return grade(added(v, h), 1e8, 0) }, func(v int32) int32 {
		scans++
		return scan(v)
	})
	pick := chooser.Pick
	chooser.Pick = func(v int32) int32 {
		got := pick(v)
		if want := scan(v); got != want {
			t.Fatalf("VM %d goes to host %d, and by a scan to host %d", v, got, want)
		}
		return got
	}
	waiting := s.Unplaced()
	if s.Fill(waiting, chooser); scans > len(waiting)/4 {
		t.Errorf("%d of %d VMs took a scan", scans, len(waiting))
	}
}
