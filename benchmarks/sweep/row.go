package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/csvtext"
	"github.com/vmpack/vmpack/solve"
)

// failed is the status of a run that gave no result.
const failed = "failed"

// outcome is a finished run, with either a result or an error.
type outcome struct {
	run
	plan     *Plan
	instance *instance.Instance // nil if it could not be loaded
	result   *solve.Result
	err      error
}

// column is one of the file of runs. A cell that does not apply is empty.
type column struct {
	name string
	cell func(*outcome) string
}

// commonColumns are the same in all rows of a file, and depend on the plan alone.
var commonColumns = []column{
	{"workers", func(o *outcome) string { return strconv.Itoa(o.plan.suite.Workers) }},
	{"time_limit", func(o *outcome) string { return unlessZero(o.plan.suite.Time.Seconds()) }},
	{"iteration_limit", func(o *outcome) string { return unlessZero(float64(o.plan.suite.Iterations)) }},
	{"weights", func(o *outcome) string { return o.plan.weights }},
	{"fresh", func(o *outcome) string { return strconv.FormatBool(o.plan.suite.Fresh) }},
	{"version", func(o *outcome) string { return text(o.plan.version) }},
}

var columns = slices.Concat([]column{
	{"instance", func(o *outcome) string { return text(o.source.name) }},
	{"algorithm", func(o *outcome) string { return text(o.variant.label) }},
	{"seed", func(o *outcome) string { return strconv.Itoa(o.seed) }},
	{"group", func(o *outcome) string { return text(o.source.group) }},
	{"vms", vmsCell},
	{"status", statusCell},
	measured("unplaced", func(r *solve.Result) string { return strconv.Itoa(len(r.Unplaced)) }),
	measured("total", func(r *solve.Result) string { return number(r.Objective.Total) }),
	measured("lower_bound", func(r *solve.Result) string { return numberIf(r.Objective.Bounded, r.Objective.LowerBound) }),
	measured("gap", func(r *solve.Result) string { return numberIf(r.Objective.Bounded, r.Objective.Gap) }),
}, termColumns(), []column{
	measured("balance", func(r *solve.Result) string { return number(r.Metrics.Balance) }),
	measured("waste", func(r *solve.Result) string { return number(r.Metrics.Waste) }),
	measured("mean_utilization", func(r *solve.Result) string { return number(r.Metrics.MeanUtilization) }),
	measured("utilization_by_resource", utilizationCell),
	measured("hosts_by_type", hostsCell),
	measured("iterations", func(r *solve.Result) string { return strconv.Itoa(r.Iterations) }),
	measured("seconds", func(r *solve.Result) string { return seconds(r.Elapsed) }),
	measured("seconds_to_best", func(r *solve.Result) string { return seconds(r.FoundAfter) }),
	{"parameters", func(o *outcome) string { return o.variant.parameters }},
	{"instance_hash", func(o *outcome) string { return o.source.hash() }},
}, commonColumns, []column{
	{"error", errorCell},
})

// Both files start with the columns of a runID.
var (
	runsHeader   = names(columns)
	tracesHeader = []string{"instance", "algorithm", "seed", "seconds", "total", "lower_bound"}
)

func names(columns []column) (list []string) {
	for _, c := range columns {
		list = append(list, c.name)
	}
	return list
}

// row is a line of either file.
type row []string

func (r row) id() runID { return runID{csvtext.Unescape(r[0]), csvtext.Unescape(r[1]), r[2]} }

// cell is for a row of the file of runs.
func (r row) cell(name string) string { return r[slices.Index(runsHeader, name)] }

func (o *outcome) row() row {
	cells := make(row, len(columns))
	for i, c := range columns {
		cells[i] = c.cell(o)
	}
	return cells
}

// trace leaves out the time before all VMs are placed, when totals would look cheap.
func (o *outcome) trace() (points []row) {
	if o.result == nil {
		return nil
	}
	id := o.id()
	for _, s := range o.result.Trace {
		if s.Unplaced == 0 {
			points = append(points, row{text(id.instance), text(id.algorithm), id.seed, seconds(s.At), number(s.Total), unlessZero(s.Bound)})
		}
	}
	return points
}

// measured returns a column that is empty for a failed run.
func measured(name string, cell func(*solve.Result) string) column {
	return column{name, func(o *outcome) string {
		if o.result == nil {
			return ""
		}
		return cell(o.result)
	}}
}

func termColumns() (terms []column) {
	for term := range instance.TermCount {
		terms = append(terms, measured(term.String(), func(r *solve.Result) string {
			return numberIf(r.Instance.CanPrice(term), r.Objective.Terms[term])
		}))
	}
	return terms
}

func vmsCell(o *outcome) string {
	if o.instance == nil {
		return ""
	}
	return strconv.Itoa(len(o.instance.VMs))
}

func statusCell(o *outcome) string {
	if o.result == nil {
		return failed
	}
	return string(o.result.Status)
}

func errorCell(o *outcome) string {
	if o.err == nil {
		return ""
	}
	return text(o.err.Error())
}

func utilizationCell(r *solve.Result) string {
	var list []string
	for i, share := range r.Metrics.Utilization {
		list = append(list, r.Instance.Resources[i].Name+"="+number(share))
	}
	return text(strings.Join(list, " "))
}

func hostsCell(r *solve.Result) string {
	var list []string
	for i, active := range r.Metrics.HostsByType {
		if active > 0 {
			list = append(list, fmt.Sprintf("%s=%d", r.Instance.HostTypes[i].Name, active))
		}
	}
	return text(strings.Join(list, " "))
}

func text(s string) string { return csvtext.Escape(oneLine(s)) }

// oneLine keeps each row on one line, which is how a row that was cut off is known.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ").Replace

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func numberIf(known bool, x float64) string {
	if !known {
		return ""
	}
	return number(x)
}

func unlessZero(x float64) string { return numberIf(x != 0, x) }

func seconds(d time.Duration) string { return number(float64(d) / float64(time.Second)) }
