package report

import (
	"embed"
	"html/template"
	"io"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
)

// What keeps the page small, however large the fleet.
const (
	maxPageRows  = 40 // of a table, and names in a list
	maxPageMoves = 500
	maxPageWaves = 50
	// Each wave shows so many moves even after earlier ones have used up maxPageMoves.
	leastWaveMoves = 10
)

//go:embed page.html page.css simulation.html
var pageFiles embed.FS

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"count": prose.Count, "plural": prose.Plural, "name": name, "harmless": prose.Harmless,
}).ParseFS(pageFiles, "*"))

// HTML writes a result as one page that needs no script and no other file.
func HTML(w io.Writer, r *solve.Result) error {
	e := &r.Evaluation
	view := pageView{
		Name: e.Instance.Name, Status: r.Status, Placement: describePlacement(e), Running: e.Change != nil,
		Figures: comparisons(e), Total: prose.Number(e.Objective.Total),
		Switches: switchLists(e, maxPageRows), Dormant: dormantVMs(e, maxPageRows),
		Profiles: profiles(e), Hosts: hostTable(e), Terms: termRows(e), Convergence: convergence(r),
		Unplaced: unplacedReasons(e, maxPageRows), KeptOn: keptOnReasons(e, maxPageRows),
		Protected: e.Plan.Restarts != nil,
	}
	if r.Algorithm != "" {
		view.Run = describeRun(r)
	}
	if o := e.Objective; o.Bounded {
		view.Bound, view.Gap = prose.Number(o.LowerBound), gapPercent(o.Gap)
	}
	view.Notices = notices(r)
	if c := e.Change; c != nil {
		view.TotalBefore = prose.Number(c.Before.Total)
		view.Broken = excerpt[string]{c.Broken.First, c.Broken.Count - len(c.Broken.First)}
		view.Plan = planOf(e)
	}
	return pageTemplate.Execute(w, view)
}

// pageView is all that page.html shows.
type pageView struct {
	Name, Placement, Run string
	Notices              []string
	Status               solve.Status
	Running, Protected   bool

	Figures                        []comparison
	TotalBefore, Total, Bound, Gap string
	Terms                          []termRow
	Convergence                    *chart

	Profiles []chart
	Hosts    *hostsView
	Switches []switchList
	Plan     planView

	Broken                    excerpt[string]
	Unplaced, KeptOn, Dormant excerpt[reason]
}

type termRow struct {
	Name, Before, After, Weight string
	Priced, Share               string // value × weight, and its percentage of the total; empty without a weight
}

func termRows(e *solve.Evaluation) (rows []termRow) {
	o := e.Objective
	for term := range instance.TermCount {
		if !e.Instance.CanPrice(term) {
			continue
		}
		row := termRow{Name: term.String(), After: termValue(o, term), Weight: termWeight(o, term)}
		if e.Change != nil {
			row.Before = termValue(e.Change.Before, term)
		}
		if priced := o.Terms[term] * o.Weights[term]; o.Weights[term] > 0 && o.Total > 0 {
			row.Priced, row.Share = prose.Number(priced), percent(priced/o.Total)
		}
		rows = append(rows, row)
	}
	return rows
}

type planView struct {
	Summary string
	Moves   int
	Waves   excerpt[waveView]
	Count   int // of waves
}

type waveView struct {
	Number, Size int
	excerpt[moveView]
}

type moveView struct {
	VM, From, To string
	Parking      bool
}

func planOf(e *solve.Evaluation) planView {
	in, shown := e.Instance, upTo(e.Plan.Waves, maxPageWaves)
	waves := make([]waveView, len(shown))
	for i, wave := range shown {
		waves[i] = waveView{Number: i + 1, Size: len(wave), excerpt: excerpt[moveView]{More: len(wave)}}
	}
	listed := 0
	for step := range e.Steps() {
		if step.Wave > len(waves) {
			break
		}
		if wave := &waves[step.Wave-1]; listed < maxPageMoves || len(wave.Rows) < leastWaveMoves {
			wave.Rows = append(wave.Rows,
				moveView{in.VMs[step.VM].ID, in.Hosts[step.From].ID, in.Hosts[step.To].ID, step.Parking})
			wave.More--
			listed++
		}
	}
	return planView{
		Summary: describePlan(e), Moves: e.Plan.Moves(), Count: len(e.Plan.Waves),
		Waves: excerpt[waveView]{waves, len(e.Plan.Waves) - len(waves)},
	}
}
