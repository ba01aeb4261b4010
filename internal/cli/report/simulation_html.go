package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// mostSteps is the number of periods beyond which a chart shows the means of several.
const mostSteps = 600

// simulationView is all that simulation.html shows.
type simulationView struct {
	Name, Run, Parameters string
	Status                solve.Status
	Figures               []figure
	Notes                 []string
	Unplaced              excerpt[reason]
	Charts                []chart
}

// SimulationHTML is HTML for a simulation.
func SimulationHTML(w io.Writer, r *simulate.Result) error {
	view := simulationView{Name: r.Instance, Run: describeSimulation(r), Status: r.Status, Notes: r.Notes,
		Figures: simulationFigures(r), Charts: courseCharts(r.Series)}
	settings := []string{fmt.Sprintf("Seed %d", r.Seed)}
	for _, parameter := range slices.Sorted(maps.Keys(r.Parameters)) {
		settings = append(settings, fmt.Sprintf("%s=%v", parameter, r.Parameters[parameter]))
	}
	view.Parameters = strings.Join(settings, ", ")
	for _, u := range upTo(r.Unplaced, maxPageRows) {
		view.Unplaced.Rows = append(view.Unplaced.Rows, reason{name(u.VM), describeWait(u)})
	}
	view.Unplaced.More = len(r.Unplaced) - len(view.Unplaced.Rows)
	return pageTemplate.ExecuteTemplate(w, "simulation.html", view)
}

func courseCharts(s simulate.Series) []chart {
	if len(s.Watts) == 0 {
		return nil
	}
	migrations := lists.Map(s.Migrations, func(n int) float64 { return float64(n) })
	period := simulatedTime(s.Interval)
	charts := []chart{
		course("Power", "Watts, as the mean of each "+period+".",
			s.Interval, prose.Number, s.Watts, upTo(s.Bound, len(s.Watts))),
		course("Active hosts", "The mean of each "+period+".", s.Interval, prose.Number, s.Hosts, nil),
		course("Migrations", "Those that begin in each "+period+".", s.Interval, prose.Number, migrations, nil),
	}
	if slices.Max(s.Overload) > 0 {
		charts = append(charts, course("Overload",
			"The share of active hosts that are asked for more CPU than they have.",
			s.Interval, finePercent, s.Overload, nil))
	}
	return charts
}

// course charts values over time. The first placement can dwarf the rest of a day, so the
// axis leaves out peaks far above the 95th percentile.
func course(title, note string, interval float64, label func(float64) string, values, reference []float64) chart {
	sorted := slices.Sorted(slices.Values(values))
	top := sorted[len(sorted)-1]
	if usual := sorted[len(sorted)*95/100]; usual > 0 && top > 3*usual {
		note, top = fmt.Sprintf("%s The axis stops short of the peak, %s.", note, label(top)), 1.5*usual
	}
	unit, symbol, end := 1.0, " s", interval*float64(len(values))
	if end >= 2*3600 {
		unit, symbol = 3600, " h"
	}
	x, y := axis{0, end / unit}, axis{0, max(1.05*top, 1e-9)}
	if top <= 0 {
		y.high = 1
	}
	path := func(values []float64) string {
		var line staircase
		from := 0
		for run := range slices.Chunk(values, 1+len(values)/mostSteps) {
			line.step(x.at(float64(from)*interval/unit), y.at(floats.Sum(run)/float64(len(run))))
			from += len(run)
		}
		return line.end(100)
	}
	return chart{
		Title: title, Note: note, Main: path(values), Reference: path(reference),
		X: x.roundTicks(0, func(t float64) string { return prose.Number(t) + symbol }), Y: y.roundTicks(0, label),
	}
}
