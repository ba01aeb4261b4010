package compare_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/plotter"

	"github.com/vmpack/vmpack/benchmarks/compare"
	"github.com/vmpack/vmpack/benchmarks/figures"
)

type lines map[string]plotter.XYs

func expectChart(t *testing.T, all []compare.Figure, name string, want lines) {
	t.Helper()
	got := lines{}
	for _, figure := range all {
		if figure.Name == name {
			for _, series := range figure.Drawing.(figures.Chart).Series {
				got[series.Label] = series.Points
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("figure %s (-want +got):\n%s", name, diff)
	}
}

func TestChartsLeaveOutPartialRuns(t *testing.T) {
	all := files("instance,vms,algorithm,total,unplaced\nx,10,a,4,0\nx,10,b,6,0\ny,20,a,8,0\ny,20,b,1,3\n").mustCompare(t).Figures()
	expectChart(t, all, "profile", lines{"a": {{X: 1, Y: 1}}, "b": {{X: 1}, {X: 1.5, Y: 0.5}}})
	expectChart(t, all, "size-mean", lines{"a": {{X: 10, Y: 4}, {X: 20, Y: 8}}, "b": {{X: 10, Y: 6}}})
}

func TestConvergenceIsTheMedianOfTheSeeds(t *testing.T) {
	comparison := files("instance,algorithm,total,lower_bound\n../x,a,5,4\n../x,failed,,\n").mustCompare(t)
	all, err := comparison.Convergence(strings.NewReader(`instance,algorithm,seed,seconds,total
../x,a,1,4,5
../x,a,1,1,9
../x,a,2,2,8
../x,a,3,3,7
../x,failed,1,1,2
unknown,a,1,1,1
`), "traces.csv")
	if err != nil {
		t.Fatal(err)
	}
	expectChart(t, all, "convergence-01--x",
		lines{"a": {{X: 2, Y: 9}, {X: 3, Y: 8}, {X: 4, Y: 7}}, "lower bound": {{X: 2, Y: 4}}})
}
