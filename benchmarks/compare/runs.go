// Package compare turns runs of algorithms on instances into the tables, tests and figures of a paper.
//
//	runs := compare.NewRuns(compare.Options{})
//	err := runs.Read(file, "runs.csv")
//	comparison, err := runs.Compare(nil)
//	err = compare.WriteMarkdown(os.Stdout, comparison.Report())
//
// Tests across instances first reduce the seeds of an algorithm on each to their mean.
package compare

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/table"
)

// Options say what to compare. The zero value compares the totals of all runs.
type Options struct {
	Metric     string    // a numeric column, "hypervolume" or "igd+"; "total" if empty
	Better     Direction // of the metric
	Algorithms []string  // patterns in which * is any text; none keeps all
	Instances  []string  // likewise, for the name or the group
	Control    string    // if set, the algorithm that all others are tested against
	Rows       Rows
	Relative   bool    // test differences as shares of the larger value
	Alpha      float64 // the level of the tests; 0.05 if 0
}

// Direction says which values of a metric are the good ones.
type Direction string

// The directions.
const (
	Usual  Direction = "" // higher for HigherIsBetter, else lower
	Lower  Direction = "lower"
	Higher Direction = "higher"
)

// HigherIsBetter lists the columns of a sweep that are better when higher.
func HigherIsBetter() []string {
	return []string{"balance", "evenness", "mean_utilization", "lower_bound", "on_time", "finished", "hypervolume"}
}

// Rows says what a row of a table stands for.
type Rows string

// The kinds of row.
const (
	Fitting    Rows = "" // instances, or groups if the instances have them and fill more than a page
	ByInstance Rows = "instance"
	ByGroup    Rows = "group"
)

// mostAlgorithms bounds the number of pairs to test.
const mostAlgorithms = 500

// Runs collects the rows of any number of files.
type Runs struct {
	options                       Options
	keepsAlgorithm, keepsInstance filter
	algorithms                    []string
	algorithmIndex                map[string]int
	instances                     []*instance
	instanceNamed                 map[string]*instance
	seen                          map[runKey]table.Place
	unverified                    map[string]bool // by algorithm
	unmeasured                    int             // complete runs that have no value of the metric
}

type instance struct {
	name, group   string
	vms           float64 // NaN if unknown, as is any number in this package
	bound         float64 // the best lower bound of any run
	baseline      float64 // what gaps are measured from
	hash, problem fact
	terms         string  // of its fronts
	objectives    int     // the numbers in each of their points
	cells         []*cell // by algorithm; nil where it did not run
}

// fact is something about an instance that all runs which state it must agree on.
type fact struct {
	text  string
	place table.Place
}

func (f *fact) agrees(text string, at table.Place) bool {
	if f.text == "" {
		*f = fact{text, at}
	}
	return text == "" || text == f.text
}

type runKey struct {
	instance  *instance
	algorithm string
	seed      float64
}

// NewRuns returns an empty collection.
func NewRuns(options Options) *Runs {
	options.Metric = cmp.Or(columnName(options.Metric), "total")
	options.Alpha = cmp.Or(options.Alpha, 0.05)
	if options.Better == Usual && slices.Contains(HigherIsBetter(), options.Metric) {
		options.Better = Higher
	}
	options.Better = cmp.Or(options.Better, Lower)
	return &Runs{
		options: options, keepsAlgorithm: newFilter(options.Algorithms), keepsInstance: newFilter(options.Instances),
		algorithmIndex: map[string]int{}, instanceNamed: map[string]*instance{}, seen: map[runKey]table.Place{},
		unverified: map[string]bool{},
	}
}

// Read adds the runs of a CSV file that has the columns instance, algorithm and total.
// It refuses a run that it has seen before, and an instance whose hash or objective has changed.
func (r *Runs) Read(source io.Reader, name string) error {
	metric, ofFront := required(r.options.Metric), indicators[r.options.Metric] != nil
	if ofFront {
		metric = required("front")
	}
	return scan(source, name, "runs", runColumns(metric), func(row table.Row) error {
		return r.add(parseRun(row, metric, ofFront))
	})
}

func (r *Runs) add(run run) error {
	if !r.keepsAlgorithm.matches(run.algorithm) || !r.keepsInstance.matches(run.instance, run.group) {
		return nil
	}
	if run.outcome == complete && math.IsNaN(run.value) {
		r.unmeasured++
		return nil
	}
	in, algorithm := r.instance(run.instance), r.algorithm(run.algorithm)
	if algorithm == mostAlgorithms {
		return fmt.Errorf("there are more than %d algorithms; compare some of them at a time", mostAlgorithms)
	}
	if err := in.learn(run); err != nil {
		return err
	}
	key := runKey{in, r.algorithms[algorithm], run.seed}
	if first, doubled := r.seen[key]; doubled {
		return fmt.Errorf("this run of %q on %q doubles that in %v; remove one, or give it another seed or algorithm name", run.algorithm, in.name, first)
	}
	r.seen[key] = run.place
	if !run.verified {
		r.unverified[run.algorithm] = true
	}

	in.cells = append(in.cells, make([]*cell, max(0, algorithm+1-len(in.cells)))...)
	if in.cells[algorithm] == nil {
		in.cells[algorithm] = &cell{}
	}
	in.cells[algorithm].add(run)
	return nil
}

func (r *Runs) instance(name string) *instance {
	in := r.instanceNamed[name]
	if in == nil {
		in = &instance{name: name, vms: math.NaN(), bound: math.NaN()}
		r.instanceNamed[name], r.instances = in, append(r.instances, in)
	}
	return in
}

func (r *Runs) algorithm(name string) int {
	index, ok := r.algorithmIndex[name]
	if !ok {
		index = len(r.algorithms)
		r.algorithmIndex[name], r.algorithms = index, append(r.algorithms, name)
	}
	return index
}

// learn takes what a run says about its instance.
func (in *instance) learn(run run) error {
	if !in.hash.agrees(run.hash, run.place) {
		return fmt.Errorf("instance %q has the hash %q, but %q in %v; these are two instances, so rename one",
			in.name, run.hash, in.hash.text, in.hash.place)
	}
	if !in.problem.agrees(run.problem, run.place) {
		return fmt.Errorf("instance %q was solved with other -weight, -fresh, -terms or -model flags in %v; compare these runs apart",
			in.name, in.problem.place)
	}
	if run.front != nil {
		in.terms, in.objectives = cmp.Or(in.terms, run.terms), cmp.Or(in.objectives, len(run.front[0]))
		if len(run.front[0]) != in.objectives {
			return fmt.Errorf("this front on %q has %d terms, but an earlier one has %d",
				in.name, len(run.front[0]), in.objectives)
		}
	}
	in.group = cmp.Or(in.group, run.group)
	if math.IsNaN(in.vms) {
		in.vms = run.vms
	}
	if run.outcome == complete && (math.IsNaN(in.bound) || run.bound > in.bound) {
		in.bound = run.bound
	}
	return nil
}
