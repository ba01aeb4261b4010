package sweep

import (
	"slices"
	"strconv"

	"github.com/vmpack/vmpack/solve/simulate"
)

// simulations is the layout of a sweep over policies. A run's total is its energy in kWh.
var simulations = newLayout(slices.Concat([]column{
	simulated("unplaced", func(r *simulate.Result) float64 { return float64(len(r.Unplaced)) }),
	simulated("total", func(r *simulate.Result) float64 { return r.Energy }),
	simulated("lower_bound", func(r *simulate.Result) float64 { return r.LowerBound }),
	simulated("gap", func(r *simulate.Result) float64 { return (r.Energy - r.LowerBound) / max(r.Energy, 1e-300) }),
	simulated("energy_kwh", func(r *simulate.Result) float64 { return r.Energy }),
	simulated("migrations", func(r *simulate.Result) float64 { return float64(r.Migrations) }),
	simulated("overload", func(r *simulate.Result) float64 { return r.Overload }),
	simulated("slatah", func(r *simulate.Result) float64 { return r.SLATAH }),
	simulated("pdm", func(r *simulate.Result) float64 { return r.PDM }),
	simulated("slav", func(r *simulate.Result) float64 { return r.SLAV }),
	simulated("esv", func(r *simulate.Result) float64 { return r.ESV }),
	simulated("sla_violation", func(r *simulate.Result) float64 { return r.Withheld }),
	simulated("mean_hosts", func(r *simulate.Result) float64 { return r.MeanHosts }),
	simulated("wakes", func(r *simulate.Result) float64 { return float64(r.Wakes) }),
	simulated("shutdowns", func(r *simulate.Result) float64 { return float64(r.Shutdowns) }),
	simulated("simulated_seconds", func(r *simulate.Result) float64 { return r.Duration }),
}, []column{
	ofTasks("finished", func(t *simulate.TaskSummary) string { return strconv.Itoa(t.Finished) }),
	ofTasks("unfinished", func(t *simulate.TaskSummary) string { return strconv.Itoa(t.Unfinished) }),
	ofTasks("mean_response", func(t *simulate.TaskSummary) string { return number(t.MeanResponse) }),
	ofTasks("p95_response", func(t *simulate.TaskSummary) string { return number(t.P95Response) }),
	ofTasks("worst_response", func(t *simulate.TaskSummary) string { return number(t.WorstResponse) }),
	ofTasks("on_time", onTimeCell),
	ofTasks("cost", func(t *simulate.TaskSummary) string { return number(t.Cost) }),
	ofTasks("restarts", func(t *simulate.TaskSummary) string { return strconv.Itoa(t.Restarts) }),
	ofTasks("prediction_error", predictionCell),
	simulated("seconds", func(r *simulate.Result) float64 { return r.Seconds }),
}), []column{
	workersColumn, iterationsColumn,
	{"model", func(o *outcome) string { return o.plan.model.String() }},
	freshColumn, versionColumn,
}, "seconds", "total", "watts", "hosts", "migrations", "overload")

func simulated(name string, value func(*simulate.Result) float64) column {
	return column{name, func(o *outcome) string {
		if o.simulation == nil {
			return ""
		}
		return number(value(o.simulation))
	}}
}

func ofTasks(name string, cell func(*simulate.TaskSummary) string) column {
	return column{name, func(o *outcome) string {
		if o.simulation == nil || o.simulation.Tasks == nil {
			return ""
		}
		return cell(o.simulation.Tasks)
	}}
}

func onTimeCell(t *simulate.TaskSummary) string {
	if t.OnTime == nil {
		return ""
	}
	return number(*t.OnTime)
}

func predictionCell(t *simulate.TaskSummary) string {
	if t.Prediction == nil {
		return ""
	}
	return number(t.Prediction.MeanError)
}

// seriesCells returns, for each period, when it begins, the kWh until it ends, and its figures.
func seriesCells(r *simulate.Result) (points [][]string) {
	s, energy := r.Series, 0.0
	for i, watts := range s.Watts {
		start := float64(i) * s.Interval
		energy += watts * min(s.Interval, r.Duration-start) / 3.6e6
		points = append(points, []string{
			number(start), strconv.FormatFloat(energy, 'g', 7, 64), number(watts),
			number(s.Hosts[i]), strconv.Itoa(s.Migrations[i]), number(s.Overload[i]),
		})
	}
	return points
}
