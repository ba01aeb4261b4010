package front_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/algorithms/aco"
	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/algorithms/nsga2"
	"github.com/vmpack/vmpack/benchmarks/front"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/plan"
)

func run(t *testing.T, in *instance.Instance, alg solve.Algorithm,
	search solve.Options, terms ...instance.Term) *front.Front {
	t.Helper()
	f, err := front.Run(t.Context(), in, alg, front.Options{Terms: terms, Search: search})
	testkit.Check(t, err)
	return f
}

// bruteForce returns the front of the placements of all VMs for which the planner finds the moves.
func bruteForce(t *testing.T, in *instance.Instance, terms []instance.Term) [][]float64 {
	t.Helper()
	var all [][]float64
	p := testkit.Priced(t, in)
	hasPlan := func(assignment []int32) bool {
		s := p.Start()
		s.Assign(assignment)
		return len(plan.Realize(s, 0, nil).Setbacks) == 0
	}
	testkit.OptimumAmong(in, func(assignment []int32) bool {
		verdict, err := solve.Check(in, assignment, nil)
		testkit.Check(t, err)
		if verdict.Faults.Count == 0 && len(verdict.Unplaced) == 0 && hasPlan(assignment) {
			values := verdict.Objective.Terms.Of(terms)
			for i, x := range values {
				values[i] = float64(float32(x)) // so that sums in another order tie
			}
			all = append(all, values)
		}
		return false
	})
	return pareto.NonDominated(all)
}

func TestTinyFrontsEqualBruteForce(t *testing.T) {
	choices := [][]instance.Term{
		{instance.Hosts, instance.Migrations}, {instance.Power, instance.Imbalance},
		{instance.Power, instance.Traffic, instance.Wastage},
	}
	points := 0
	for seed := range 90 {
		shape := testkit.Shape{
			VMs: 5, Hosts: 4, Always: testkit.Curves | testkit.Traffic, Without: testkit.Overfull | testkit.Lacking,
		}
		if seed%2 == 0 {
			shape.Without |= testkit.Constraints
		}
		in, terms := testkit.Instance(t, seed, shape), choices[seed%len(choices)]
		want := bruteForce(t, in, terms)
		if len(want) == 0 {
			continue
		}
		got := run(t, in, auto.Algorithm, solve.Options{Iterations: 1, Workers: 1}, terms...)
		if diff := cmp.Diff(want, got.Values(), cmpopts.EquateApprox(1e-6, 1e-12)); diff != "" || !got.Complete {
			t.Errorf("seed %d, %v (-want +got):\n%s", seed, terms, diff)
		}
		points += len(want)
	}
	if points < 100 {
		t.Errorf("only %d points were compared", points)
	}
}

// Three moves free a cheap host, and four a dear one.
func TestPointsThatNoWeightedSumReaches(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [
		{"id": "big", "capacity": {"cpu": 100}, "cost": 1, "always_on": true},
		{"id": "cheap", "capacity": {"cpu": 10}, "cost": 2}, {"id": "dear", "capacity": {"cpu": 10}, "cost": 50}], "vms": [
		{"id": "fixed", "count": 20, "demand": {"cpu": 1}, "host": "big", "pinned": true},
		{"id": "a", "count": 3, "demand": {"cpu": 1}, "host": "cheap"},
		{"id": "b", "count": 4, "demand": {"cpu": 1}, "host": "dear"}]}`)
	f := run(t, in, auto.Algorithm, solve.Options{Iterations: 3, Workers: 2}, instance.Migrations, instance.Cost)
	// The second point lies far above the line between its neighbors.
	if diff := cmp.Diff([][]float64{{0, 53}, {3, 51}, {4, 3}, {7, 1}}, f.Values()); diff != "" || f.Complete {
		t.Errorf("complete: %v\n%s", f.Complete, diff)
	}
}

func TestFrontsRepeatAndEveryPointHasAValidPlan(t *testing.T) {
	in := testkit.Generated(t, "cloud", 60, 1, map[string]string{"running": "1", "rules": "0.3"})
	for _, alg := range []solve.Algorithm{auto.Algorithm, nsga2.Algorithm, aco.Algorithm} {
		options := solve.Options{Iterations: 2, Workers: 2}
		f := run(t, in, alg, options, instance.Power, instance.Migrations)
		again := run(t, in, alg, options, instance.Power, instance.Migrations)
		same := func(a, b *front.Point) bool { return slices.Equal(a.Assignment, b.Assignment) }
		if !slices.EqualFunc(f.Points, again.Points, same) {
			t.Errorf("%s: a second run differs", alg.Name)
		}
		if n := len(f.Points); n < 2 || len(pareto.NonDominated(f.Values())) != n {
			t.Errorf("%s: %v is no front", alg.Name, f.Values())
		}
		for _, point := range f.Points {
			_, err := testkit.Judge(in, point.Assignment)
			testkit.Check(t, err)
			r := f.Result(point)
			testkit.Near(t, "power", point.Values[0], r.Objective.Terms[instance.Power])
			if float64(r.Plan.Moves()) < point.Values[1] {
				t.Errorf("%s: %d moves for %g migrations", alg.Name, r.Plan.Moves(), point.Values[1])
			}
		}
	}
}

func TestTheSearchBeatsNSGA2WhichBeatsItsFirstGeneration(t *testing.T) {
	in := testkit.Generated(t, "cloud", 200, 1, map[string]string{"running": "1"})
	volume := func(alg solve.Algorithm, options solve.Options) float64 {
		f := run(t, in, alg, options, instance.Power, instance.Migrations)
		current := f.Points[len(f.Points)-1] // without a move
		return pareto.Hypervolume(f.Values(), []float64{current.Values[0], 200})
	}
	ours := volume(auto.Algorithm, solve.Options{Iterations: 3, Workers: 2})
	evolved := volume(nsga2.Algorithm, solve.Options{Evaluations: 5000})
	random := volume(nsga2.Algorithm, solve.Options{Evaluations: 100})
	if ours <= evolved || evolved <= 1.05*random {
		t.Errorf("hypervolumes: auto %g, nsga2 %g, its first generation %g", ours, evolved, random)
	}
}
