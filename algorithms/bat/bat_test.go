package bat

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/algorithms/internal/pricing/pricingtest"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

var approximately = cmpopts.EquateApprox(0, 1e-9)

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b []float64
		want float64
	}{
		{[]float64{1, 2, 3}, []float64{2, 4, 6}, 1},
		{[]float64{1, 2, 3}, []float64{3, 2, 1}, 0},
		{[]float64{1, 2, 3}, []float64{1, 3, 2}, 0.75}, // ρ = (1 + 0 + 0) ÷ (√2 × √2)
		{[]float64{1, 2}, []float64{9, 8.9}, 0},
		{[]float64{1, 2, 3}, []float64{0.1, 0.1, 0.1}, 0.5},
		{[]float64{1}, []float64{2}, 0.5},
	} {
		name := fmt.Sprint(c.a, c.b)
		toShape(c.a)
		toShape(c.b)
		if got := distance(c.a, c.b); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("distance of %s = %v, want %v", name, got, c.want)
		}
	}
}

// The centers of h-1 and h-2 lean to cpu and to net, and so do their loads; h-3 sleeps.
//
//	VM  demand     ρ with h-1  ρ with h-2  joins
//	a   (6, 2, 1)                          h-1, since no host is active
//	b   (5, 6, 7)  does not fit            h-2
//	c   (1, 2, 3)  −0.97       1           h-1
//	d   (2, 1, 0)  0.97        −1          h-2
//
// The K-means step then moves the centers to (3.5, 2, 2) and (3.5, 3.5, 3.5), in tenths of a host.
func TestWorkedExampleOfDecoding(t *testing.T) {
	in := testkit.Parse(t, `{
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10, "mem": 10, "net": 10}}],
		"vms": [{"id": "a", "demand": {"cpu": 6, "mem": 2, "net": 1}}, {"id": "b", "demand": {"cpu": 5, "mem": 6, "net": 7}},
		        {"id": "c", "demand": {"cpu": 1, "mem": 2, "net": 3}}, {"id": "d", "demand": {"cpu": 2, "mem": 1}}]}`)
	at := point{centers: []float64{0.3, 0.2, 0.1, 0.1, 0.2, 0.3, 1, 1, 1}, means: make([]float64, 9)}
	decode := solve.Algorithm{Solve: func(job *solve.Job) {
		newDecoder(job, newSpace(job.Problem, false)).evaluate(&at, []int32{0, 1, 2, 3})
	}}
	got := testkit.Named(in, testkit.Solve(t, in, decode, solve.Options{}).Assignment)

	if diff := cmp.Diff(map[string]string{"a": "h-1", "b": "h-2", "c": "h-1", "d": "h-2"}, got); diff != "" {
		t.Errorf("placement (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]float64{0.35, 0.2, 0.2, 0.35, 0.35, 0.35, 1, 1, 1}, at.means, approximately); diff != "" {
		t.Errorf("means (-want +got):\n%s", diff)
	}
	if want := (fitness{placement.Score{Total: 2}, 3.6 / 6}); at.fitness.Score != want.Score ||
		math.Abs(at.fitness.utilization-want.utilization) > 1e-9 {
		t.Errorf("fitness %v, want %v", at.fitness, want)
	}
}

// At frequency 0.5 the velocity (0.1, 0) gains half of position − best = (0.2, −0.4). Prey in
// generation 2 then leaves loudness 0.9 × 1 and pulse rate 0.5 × (1 − e^(−1.8)).
func TestWorkedExampleOfFlight(t *testing.T) {
	b := bat{point: point{centers: []float64{0.5, 0.2}}, velocity: []float64{0.1, 0}, loudness: 1}
	to := point{centers: make([]float64, 2)}
	b.fly(&to, &point{centers: []float64{0.3, 0.6}}, 0.5)
	b.settle(2, solve.Parameters{"alpha": 0.9, "gamma": 0.9, "pulse": 0.5})

	want := [][]float64{{0.2, -0.2}, {0.7, 0}, {0.9, 0.4173505559}}
	if diff := cmp.Diff(want, [][]float64{b.velocity, to.centers, {b.loudness, b.pulse}}, approximately); diff != "" {
		t.Errorf("velocity, position, and loudness and pulse rate (-want +got):\n%s", diff)
	}
}

// Power is the objective here, as a count of hosts hides all but the largest gains.
func TestFlightImprovesOnKMeans(t *testing.T) {
	with := func(settings map[string]string) (watts float64) {
		for seed := range 3 {
			in := testkit.Generated(t, "cloud", 400, seed, map[string]string{"sizes": "measured"})
			watts += testkit.Solve(t, in, Algorithm, solve.Options{Iterations: 20, Settings: settings}).Objective.Total
		}
		return watts
	}
	if flying, still := with(nil), with(map[string]string{"loudness": "0", "fmax": "0"}); flying >= still {
		t.Errorf("%g W with flight, %g without", flying, still)
	}
}

func BenchmarkEvaluations(b *testing.B) {
	const bats, rounds, generations = 20, 3, 20
	in := testkit.Instance(b, 1, testkit.Shape{VMs: 1000, Hosts: 300, Resources: 3, Without: testkit.Everything})
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			for b.Loop() {
				testkit.Solve(b, in, Algorithm, solve.Options{Iterations: generations, Workers: workers})
			}
			b.ReportMetric(float64(b.N*(1+bats*(rounds+1+2*generations)))/b.Elapsed().Seconds(), "evaluations/s")
		})
	}
}

func TestFloorMissesNoHost(t *testing.T) {
	pricingtest.AgreesWithAScan(t, func(s *placement.State) *pricing.Rule {
		d, random := decoder{space: newSpace(s.Problem, false), state: s}, rand.New(rand.NewPCG(1, 1))
		d.center = make([]float64, len(d.capacity))
		for i := range d.center {
			d.center[i] = random.NormFloat64() / 3
		}
		return new(d.nearness())
	})
}

func TestTheLargestHostWakes(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "small", "count": 4, "capacity": {"cpu": 2}}, {"id": "large", "capacity": {"cpu": 8}}],
		"vms": [{"id": "v", "count": 4, "demand": {"cpu": 2}}]}`)
	if total := testkit.Solve(t, in, Algorithm, solve.Options{Iterations: 1}).Objective.Total; total != 1 {
		t.Errorf("%g hosts, want 1", total)
	}
}

// The position leans h-1 to cpu and h-2 to mem, but their loads lean further the other way.
func TestACenterFollowsTheLoadOfItsHost(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10, "mem": 10}}], "vms": [
		{"id": "a", "demand": {"cpu": 1, "mem": 6}}, {"id": "b", "demand": {"cpu": 7, "mem": 5}},
		{"id": "c", "demand": {"cpu": 2, "mem": 1}}]}`)
	at := point{centers: []float64{0.2, 0.1, 0.1, 0.2}, means: make([]float64, 4)}
	decode := solve.Algorithm{Solve: func(job *solve.Job) {
		newDecoder(job, newSpace(job.Problem, false)).evaluate(&at, []int32{0, 1, 2})
	}}
	if got := testkit.Named(in, testkit.Solve(t, in, decode, solve.Options{}).Assignment); got["c"] != got["a"] {
		t.Errorf("c does not join a: %v", got)
	}
}

func TestPositionsBeatBestFitOnRandomOrders(t *testing.T) {
	in := testkit.Generated(t, "planted", 200, 1, nil)
	hosts := func(search string) float64 {
		options := solve.Options{Iterations: 5, Settings: map[string]string{"search": search}}
		return testkit.Solve(t, in, Algorithm, options).Objective.Total
	}
	if bats, positions, orders := hosts("bats"), hosts("positions"), hosts("orders"); max(bats, positions) >= orders {
		t.Errorf("%g hosts with bats, %g with random positions and %g with random orders", bats, positions, orders)
	}
}
