package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/benchmarks/compare"
)

const plain = "instance,algorithm,total\n"

// input is a comparison to make. Its files are called 1.csv, 2.csv and so on.
type input struct {
	files     []string
	reference string
	options   compare.Options
}

func files(contents ...string) input { return input{files: contents} }

func (in input) with(options compare.Options) input {
	in.options = options
	return in
}

func (in input) against(reference string) input {
	in.reference = reference
	return in
}

func (in input) compare() (_ *compare.Comparison, err error) {
	runs := compare.NewRuns(in.options)
	for i, content := range in.files {
		if err := runs.Read(strings.NewReader(content), fmt.Sprintf("%d.csv", i+1)); err != nil {
			return nil, err
		}
	}
	var reference *compare.Reference
	if in.reference != "" {
		reference, err = compare.ReadReference(strings.NewReader(in.reference), "ref.csv", "best_known")
		if err != nil {
			return nil, err
		}
	}
	return runs.Compare(reference)
}

func (in input) mustCompare(t testing.TB) *compare.Comparison {
	t.Helper()
	comparison, err := in.compare()
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

func (in input) expectRows(t *testing.T, table string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range in.mustCompare(t).Report(table).Tables[0].Rows {
		line := row.Label
		for _, entry := range row.Entries {
			line += " | " + entry.String()
			if entry.Best {
				line += "*"
			}
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("table %s (-want +got):\n%s", table, diff)
	}
}

// paired has a run of a and of b on an instance for each two totals.
func paired(totals ...float64) input {
	text := plain
	for i, total := range totals {
		text += fmt.Sprintf("i%d,%c,%g\n", i/2, 'a'+i%2, total)
	}
	return files(text)
}

func TestValues(t *testing.T) {
	in := files(`instance,group,algorithm,seed,total,lower_bound,seconds,balance
x,g,a,1,10,,1,0.5
x,g,a,2,14,,3,0.7
x,g,b,1,11,9,0.5,0.6
y,g,a,1,20,18,4,0.25
y,g,b,1,20,20,0.25,0.5
`)
	in.expectRows(t, "mean", "x | 12.00 ± 2.83 | 11.00*", "y | 20* | 20*")
	in.expectRows(t, "best", "x | 10* | 11", "y | 20* | 20*")
	in.expectRows(t, "gap", "x | 22.86 | 18.18*", "y | 0.00* | 0.00*")
	in.expectRows(t, "time", "x | 2 | 0.5*", "y | 4 | 0.25*")
	in.expectRows(t, "summary", "a | 1.75 | 1 | 11.43 | 3 | 3 | 0 | 0", "b | 1.25* | 2* | 9.09* | 0.375* | 2 | 0 | 0")
	in.with(compare.Options{Rows: compare.ByGroup}).expectRows(t, "mean", "g | 16.00 ± 5.66 | 15.50 ± 6.36*")
	in.with(compare.Options{Metric: "Balance"}).expectRows(t, "best", "x | 0.7000* | 0.6000", "y | 0.2500 | 0.5000*")
	in.with(compare.Options{Better: compare.Higher}).expectRows(t, "best", "x | 14* | 11", "y | 20* | 20*")
	in.with(compare.Options{Algorithms: []string{"b"}, Instances: []string{"*y"}}).expectRows(t, "mean", "y | 20")
}

func TestOrderIsByName(t *testing.T) {
	files(plain+"n100,p=0.5,1\nn50,p=0.25,2\nn100,p=0.25,3\nn50,p=0.5,4\n").expectRows(t,
		"mean", "n50 | 2* | 4", "n100 | 3 | 1*")
}

func TestNoiseTiesAndSmallLeadsShow(t *testing.T) {
	paired(0.30000000000000004, 0.3, 7306.28, 7306.281).expectRows(t,
		"mean", "i0 | 0.3000* | 0.3000*", "i1 | 7306.280* | 7306.281")
}

func TestIncompleteRunsNeverLookCheap(t *testing.T) {
	in := files(`instance,algorithm,seed,status,unplaced,total,seconds
x,dear,1,feasible,0,900,9
x,unlucky,1,optimal,0,5,1
x,unlucky,2,failed,,,0
x,near,1,partial,1,2,1
x,far,1,,7,1,1
x,silent,1,,,,0
`)
	order := []string{"dear", "unlucky", "near", "far", "silent"}
	in = in.with(compare.Options{Algorithms: order})
	in.expectRows(t, "best", "x | 900* | 1/2 failed | 1/1 partial | 1/1 partial | 1/1 failed")
	in.expectRows(t, "summary",
		"dear | 1.00* | 1* | 17900.00* | 9* | 1 | 0 | 0",
		"unlucky | 2.00 | 0 | 1/2 failed | 1/2 failed | 2 | 0 | 1",
		"near | 3.00 | 0 | 1/1 partial | 1/1 partial | 1 | 1 | 0",
		"far | 4.00 | 0 | 1/1 partial | 1/1 partial | 1 | 1 | 0",
		"silent | 5.00 | 0 | 1/1 failed | 1/1 failed | 1 | 0 | 1")
	in.with(compare.Options{Algorithms: order, Metric: "unplaced"}).expectRows(t,
		"mean", "x | 0* | 1/2 failed | 1 | 7 | 1/1 failed")
}

func TestSkippedInstancesNeverLookCheap(t *testing.T) {
	in := files(plain + "small,a,1\nlarge,a,100\nsmall,b,2\n")
	in.expectRows(t, "mean", "large | 100* | -", "small | 1* | 2")
	in.with(compare.Options{Rows: compare.ByGroup}).expectRows(t, "mean", "(none) | 50.50 ± 70.00* | ran on 1/2")
}

func TestPairs(t *testing.T) {
	paired(1, 2, 1, 3, 1, 4, 1, 5, 1, 6, 1, 7).expectRows(t, "pairs",
		"a vs b | 6 | 0 | 0 | 0.0312 | 0.0312 | 1.00 | better")
	paired(2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 5, 5).expectRows(t,
		"pairs", "a vs b | 0 | 1 | 6 | 0.0312 | 0.0312 | -0.96 | worse")
	paired(1, 2, 1, 2, 1, 2, 2, 1, 2, 1, 2, 1).expectRows(t, "pairs", "a vs b | 3 | 0 | 3 | 1 | 1 | 0.00 | not significant")
	// In floating point, 0.3 - 0.1 is less than 0.5 - 0.3.
	paired(0.1, 0.3, 0.5, 0.3).expectRows(t, "pairs", "a vs b | 1 | 0 | 1 | 1 | 1 | 0.00 | too little data")
	paired(1, 2, 1010, 1000).with(compare.Options{Relative: true}).expectRows(t,
		"pairs", "a vs b | 1 | 0 | 1 | 1 | 1 | 0.33 | too little data")
	files(plain+"x,a,\nx,b,1\ny,a,1\ny,b,1e9\n").expectRows(t, "pairs",
		"a vs b | 1 | 0 | 1 | 1 | 1 | -0.33 | too little data")
}

func TestSeedsAreNoEvidence(t *testing.T) {
	text := "instance,algorithm,seed,total\n"
	for seed := range 30 {
		text += fmt.Sprintf("x,a,%d,1\nx,b,%[1]d,2\n", seed)
	}
	files(text).expectRows(t, "pairs", "a vs b | 1 | 0 | 0 | 1 | 1 | 1.00 | too little data")
	files(text).expectRows(t, "friedman")
}

func TestGaps(t *testing.T) {
	paired(10, 12, 0, 3).expectRows(t, "gap", "i0 | 0.00* | 20.00", "i1 | - | -")
	files("instance,group,algorithm,total\nx,new,a,11\ndata/old/x.vbp,,a,11\ny,,a,9\nother/z,,a,5\n").
		against("file,best_known\nnew/x.vbp,10\nold/x.vbp,5.5\nsets\\y.JSON.zst,10\nnew/z.vmp,5\n").
		expectRows(t, "gap", "data/old/x.vbp | 100.00", "other/z | -", "y | -10.00", "x | 10.00")
}

func TestATotalBelowItsOwnBoundWinsNothing(t *testing.T) {
	in := files("instance,algorithm,total,lower_bound,migrations\nx,full,9,8,5\nx,overloading,7,8,1\n")
	in.expectRows(t, "mean", "x | 9* | 1/1 partial")
	in = in.with(compare.Options{Metric: "migrations"})
	in.expectRows(t, "mean", "x | 5 | 1*")
	in.expectRows(t, "gap", "x | 11.11* | -")
}

func TestWarnings(t *testing.T) {
	for want, in := range map[string]input{
		"Not every algorithm ran on 1 instance (y)":  files(plain + "x,a,1\nx,b,1\ny,a,1\n"),
		"A total is below another run's lower bound": files("instance,algorithm,total,lower_bound\nx,a,9,8\nx,b,7,\n"),
		"Runs with different parameters, limits":     files("instance,algorithm,seed,workers,total\nx,a,1,1,5\nx,a,2,8,5\n"),
		"The reference has no value for 1 instance":  paired(1, 1, 2, 2).against("instance,best_known\ni0,1\ni1,\n"),
		"Left out for having no power: 1 run":        files("instance,algorithm,total,power\nx,a,1,1\ny,a,1,\n").with(compare.Options{Metric: "power"}),
	} {
		if got := in.mustCompare(t).Report().Warnings; len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("warnings %q, want %q", got, want)
		}
	}
}
