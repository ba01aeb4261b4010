package ga

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// withBreeder calls test in a run on hosts of 10 and VMs of 6, 4, 5, 3 and 2.
func withBreeder(t *testing.T, test func(b *breeder)) {
	t.Helper()
	in := testkit.Parse(t, `{
		"hosts": [{"id": "h", "count": 4, "capacity": {"cpu": 10}}],
		"vms": [{"id": "6", "demand": {"cpu": 6}}, {"id": "4", "demand": {"cpu": 4}}, {"id": "5", "demand": {"cpu": 5}},
		        {"id": "3", "demand": {"cpu": 3}}, {"id": "2", "demand": {"cpu": 2}}]}`)
	algorithm := Algorithm
	algorithm.Solve = func(job *solve.Job) {
		b := newNursery(job).breeders[0]
		b.reset(job.Rand(0))
		test(b)
	}
	testkit.Solve(t, in, algorithm, solve.Options{Settings: map[string]string{"dissolve": "1"}})
}

// The parent is {6, 3} {4} {5, 2}. The donor's group {6, 4} dissolves the first two, and first fit adds the 3 to {5, 2}.
func TestCrossoverInjectsGroupsAndPutsBackWhatIsMissing(t *testing.T) {
	withBreeder(t, func(b *breeder) {
		parent := &individual{hosts: []int32{0, 1, 2, 0, 2}, groups: []int32{0, 1, 2}}
		donor := &individual{hosts: []int32{3, 3, 0, 1, 1}, groups: []int32{3}}
		child := b.cross(parent, donor)
		if diff := cmp.Diff([]int32{3, 3, 2, 2, 2}, child.hosts); diff != "" {
			t.Errorf("hosts (-want +got):\n%s", diff)
		}
		if groups := slices.Sorted(slices.Values(child.groups)); !slices.Equal(groups, []int32{2, 3}) {
			t.Errorf("groups %v, want 2 and 3", groups)
		}
	})
}

// Of {6} {4, 3} {5} {2} the last is the emptiest. That leaves fills of 0.8, 0.7 and 0.5.
func TestMutationDissolvesTheEmptiestGroup(t *testing.T) {
	withBreeder(t, func(b *breeder) {
		child := b.mutate(&individual{hosts: []int32{0, 1, 2, 1, 3}, groups: []int32{0, 1, 2, 3}})
		if diff := cmp.Diff([]int32{0, 1, 2, 1, 0}, child.hosts); diff != "" {
			t.Errorf("hosts (-want +got):\n%s", diff)
		}
		if want := (0.64 + 0.49 + 0.25) / 3; math.Abs(child.packing-want) > 1e-12 {
			t.Errorf("packing %g, want %g", child.packing, want)
		}
	})
}

func TestChildrenReplaceTheWorstButNeverTheBest(t *testing.T) {
	of := func(totals ...float64) (p population) {
		for _, total := range totals {
			p = append(p, &individual{score: placement.Score{Total: total}})
		}
		return p
	}
	for _, c := range []struct{ children, want population }{
		{of(9), of(1, 2, 9)},
		{of(7, 8, 9), of(1, 7, 8)},
		{of(), of(1, 2, 3)},
	} {
		if diff := cmp.Diff(c.want, of(1, 2, 3).replaceWorst(c.children, 3),
			cmp.AllowUnexported(individual{})); diff != "" {
			t.Errorf("population (-want +got):\n%s", diff)
		}
	}
}
