package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve/result"
	"github.com/vmpack/vmpack/solve/simulate"
)

// Simulation writes the summary of a simulation, for standard error.
func Simulation(w io.Writer, r *simulate.Result) {
	p := newPage(w)
	p.line("%s: %s", name(r.Instance), describeSimulation(r))
	p.gap()
	for _, f := range simulationFigures(r) {
		p.row(f.Label, f.Value, f.Note)
	}
	for _, note := range r.Notes {
		p.gap()
		p.line("Note: %s", note)
	}
	if len(r.Unplaced) > 0 {
		p.gap()
		p.line("%s found no place in time:", prose.Plural(len(r.Unplaced), "VM"))
		for _, u := range first(r.Unplaced) {
			p.row(name(u.VM), describeWait(u))
		}
		p.more(maxRows, len(r.Unplaced))
	}
	_ = p.end()
}

func describeSimulation(r *simulate.Result) string {
	return fmt.Sprintf("%s simulated %s in %s, with the %s model",
		r.Policy, simulatedTime(r.Duration), duration(time.Duration(r.Seconds*1e9)), r.Model)
}

func describeWait(u simulate.Unplaced) string { return fmt.Sprintf("in step %d: %s", u.Step, u.Reason) }

func simulatedTime(seconds float64) string {
	if seconds >= 2*3600 {
		return fourDigits(seconds/3600) + " h"
	}
	return fourDigits(seconds) + " s"
}

// figure is one of the accounts of a simulation.
type figure struct{ Label, Value, Note string }

func simulationFigures(r *simulate.Result) []figure {
	energy := figure{"energy", fourDigits(r.Energy) + " kWh",
		fmt.Sprintf("lower bound %s, gap %s", fourDigits(r.LowerBound), gapPercent(result.Gap(r.Energy, r.LowerBound)))}
	if r.Energy < r.LowerBound*(1-1e-6) {
		energy.Note = fmt.Sprintf("serving all load takes at least %s", fourDigits(r.LowerBound))
	} else if r.LowerBound == 0 {
		energy.Note = ""
	}
	figures := []figure{
		energy,
		{"active hosts", fourDigits(r.MeanHosts),
			fmt.Sprintf("on average; %s, %s", prose.Plural(r.Wakes, "wake"), prose.Plural(r.Shutdowns, "shutdown"))},
		{"migrations", prose.Count(r.Migrations), ""},
	}
	if r.Tasks != nil {
		return append(figures, taskFigures(r)...)
	}
	figures = append(figures,
		figure{"overload", finePercent(r.Overload), "of active host time"},
		figure{"SLAV", fourDigits(r.SLAV), fmt.Sprintf("SLATAH %s, PDM %s", finePercent(r.SLATAH), finePercent(r.PDM))},
		figure{"ESV", fourDigits(r.ESV), ""})
	if r.Dropped > 0 {
		figures = append(figures, figure{"VMs deleted", prose.Count(r.Dropped), "by the model, for being idle"})
	}
	return figures
}

func taskFigures(r *simulate.Result) []figure {
	t := r.Tasks
	figures := []figure{
		{"tasks finished", prose.Count(t.Finished),
			fmt.Sprintf("%s unfinished, %s", prose.Count(t.Unfinished), prose.Plural(t.Restarts, "restart"))},
	}
	if t.Finished > 0 {
		figures = append(figures, figure{"mean response", fourDigits(t.MeanResponse) + " s",
			fmt.Sprintf("95th percentile %s s, worst %s s", fourDigits(t.P95Response), fourDigits(t.WorstResponse))})
	}
	if t.OnTime != nil {
		figures = append(figures, figure{"on time", finePercent(*t.OnTime), "of the tasks with a deadline"})
	}
	if t.Cost > 0 {
		figures = append(figures, figure{"cost", prose.Number(t.Cost),
			fmt.Sprintf("%s for VM time, %s for transfer", prose.Number(t.VMCost), prose.Number(t.TransferCost))})
	}
	if p := t.Prediction; p != nil {
		figures = append(figures, figure{"prediction error", finePercent(p.MeanError),
			fmt.Sprintf("on %s; worst %s", prose.Plural(p.Runs, "run"), finePercent(p.WorstError))})
	}
	return append(figures, figure{"SLA violation", finePercent(r.Withheld), "of the requested CPU was not given"})
}

func fourDigits(x float64) string {
	if x >= 1000 {
		return prose.Number(math.Round(x))
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

func finePercent(share float64) string { return fourDigits(100*share) + "%" }
