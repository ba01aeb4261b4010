package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

// placements is the layout of a sweep over algorithms.
var placements = newLayout(slices.Concat([]column{
	measured("unplaced", func(r *solve.Result) string { return strconv.Itoa(len(r.Unplaced)) }),
	measured("total", func(r *solve.Result) string { return number(r.Objective.Total) }),
	measured("lower_bound", func(r *solve.Result) string { return numberIf(r.Objective.Bounded, r.Objective.LowerBound) }),
	measured("gap", func(r *solve.Result) string { return numberIf(r.Objective.Bounded, r.Objective.Gap) }),
}, termColumns(), []column{
	measured("balance", func(r *solve.Result) string { return number(r.Metrics.Balance) }),
	measured("evenness", func(r *solve.Result) string { return number(r.Metrics.Evenness) }),
	measured("waste", func(r *solve.Result) string { return number(r.Metrics.Waste) }),
	measured("mean_utilization", func(r *solve.Result) string { return number(r.Metrics.MeanUtilization) }),
	measured("utilization_by_resource", utilizationCell),
	measured("hosts_by_type", hostsCell),
	measured("iterations", func(r *solve.Result) string { return strconv.Itoa(r.Iterations) }),
	measured("evaluations", func(r *solve.Result) string { return unlessZero(float64(r.Evaluations)) }),
	measured("seconds", func(r *solve.Result) string { return seconds(r.Elapsed) }),
	measured("seconds_to_best", func(r *solve.Result) string { return seconds(r.FoundAfter) }),
	{"front", frontCell},
}), []column{
	workersColumn,
	{"time_limit", func(o *outcome) string { return unlessZero(o.plan.suite.Time.Seconds()) }},
	iterationsColumn,
	{"evaluation_limit", func(o *outcome) string { return unlessZero(float64(o.plan.suite.Evaluations)) }},
	{"terms", termsCell},
	{"weights", func(o *outcome) string { return o.plan.weights }},
	freshColumn, versionColumn,
}, "seconds", "total", "lower_bound", "evaluations")

// improvementCells leaves out the time before all VMs are placed, when totals would look cheap.
func improvementCells(r *solve.Result) (points [][]string) {
	for _, s := range r.Trace {
		if s.Unplaced == 0 {
			points = append(points, []string{
				seconds(s.At), number(s.Total), unlessZero(s.Bound), unlessZero(float64(s.Evaluations)),
			})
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

// frontCell returns "1 9|2 5" for two points.
func frontCell(o *outcome) string {
	if o.front == nil {
		return ""
	}
	var points []string
	for _, point := range o.front.Points {
		var values []string
		for _, value := range point.Values {
			values = append(values, number(value))
		}
		points = append(points, strings.Join(values, " "))
	}
	return strings.Join(points, "|")
}

func termsCell(o *outcome) string {
	var names []string
	for _, term := range o.plan.suite.Terms {
		names = append(names, term.String())
	}
	return strings.Join(names, " ")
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

func seconds(d time.Duration) string { return number(float64(d) / float64(time.Second)) }
