package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
)

// Result writes the summary of a run. Like all that is meant for standard error, it has nowhere to report a failure.
func Result(w io.Writer, r *solve.Result) {
	p := newPage(w)
	p.headline(string(r.Status), &r.Evaluation)
	p.line("%s", describeRun(r))
	p.evaluation(&r.Evaluation)
	for _, notice := range notices(r) {
		p.gap()
		p.line("%s", notice)
	}
	_ = p.end()
}

// Verdict writes the faults that a check has found, or else the summary of the assignment.
func Verdict(w io.Writer, v *solve.Verdict) {
	p := newPage(w)
	if faults := v.Faults; faults.Count == 0 {
		p.headline("valid", &v.Evaluation)
		p.evaluation(&v.Evaluation)
	} else {
		p.line("%s: invalid, %s", name(v.Instance.Name), prose.Plural(faults.Count, "fault"))
		p.faults(faults, len(faults.First))
		if faults.Hint != "" {
			p.line("%s", faults.Hint)
		}
	}
	_ = p.end()
}

// faults lists so many faults at most.
func (p *page) faults(faults check.Faults, most int) {
	listed := upTo(faults.First, most)
	for _, fault := range listed {
		p.row(fault)
	}
	p.more(len(listed), faults.Count)
}

func (p *page) headline(status string, e *solve.Evaluation) {
	p.line("%s: %s, %s", name(e.Instance.Name), status, describePlacement(e))
}

func (p *page) evaluation(e *solve.Evaluation) {
	p.objective(e)
	p.withoutCPU(e.Instance)
	if len(e.Hosts) > 0 {
		p.hostTypes(e)
		p.utilization(e)
	}
	if e.Change != nil {
		p.change(e)
	}
	p.switches(e)
	if e.Change != nil && e.Change.Broken.Count > 0 {
		p.gap()
		p.broken(e.Change.Broken, maxRows)
	}
	p.reasons("nearly empty", "stays on because", keptOnReasons(e, maxRows))
	p.reasons("unplaced", "reason", unplacedReasons(e, maxRows))
}

func (p *page) objective(e *solve.Evaluation) {
	o := e.Objective
	p.gap()
	p.row("term", "value", "weight")
	for term := range instance.TermCount {
		if !e.Instance.CanPrice(term) {
			continue
		}
		p.row(term.String(), termValue(o, term), termWeight(o, term))
	}
	bound := ""
	if o.Bounded {
		bound = fmt.Sprintf("lower bound %s, gap %s", prose.Number(o.LowerBound), gapPercent(o.Gap))
	}
	p.row("total", prose.Number(o.Total), bound)
}

func (p *page) hostTypes(e *solve.Evaluation) {
	types, used := e.Instance.HostTypes, e.Metrics.HostsByType
	order := make([]int, len(types))
	for t := range order {
		order[t] = t
	}
	if len(order) > maxRows {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(used[b], used[a]) })
	}
	p.gap()
	p.row("host type", "active")
	for _, t := range first(order) {
		p.row(name(types[t].Name), prose.Count(used[t])+" of "+prose.Count(types[t].Count))
	}
	p.more(maxRows, len(order))
}

func (p *page) utilization(e *solve.Evaluation) {
	var parts []string
	for r, resource := range first(e.Instance.Resources) {
		parts = append(parts, name(resource.Name)+" "+percent(e.Metrics.Utilization[r]))
	}
	if len(e.Instance.Resources) > maxRows {
		parts = append(parts, "…")
	}
	p.gap()
	p.row(fmt.Sprintf("mean utilization %s: %s", percent(e.Metrics.MeanUtilization), strings.Join(parts, ", ")))
}

func (p *page) change(e *solve.Evaluation) {
	p.gap()
	p.row("", "before", "after", "change")
	for _, c := range comparisons(e) {
		p.row(c.Label, c.Before, c.After, c.Change)
	}
	p.gap()
	p.row(describePlan(e))
}

func (p *page) switches(e *solve.Evaluation) {
	lists := switchLists(e, maxRows)
	if len(lists) > 0 {
		p.gap()
	}
	for _, list := range lists {
		p.row(list.Title, list.Hosts)
	}
	p.reasons("to be switched off", "holds templates or powered-off VMs", dormantVMs(e, maxRows))
}

func (p *page) reasons(subject, heading string, list excerpt[reason]) {
	if len(list.Rows) == 0 {
		return
	}
	p.gap()
	p.row(subject, heading)
	for _, row := range list.Rows {
		p.row(row.Subject, row.Text)
	}
	p.more(0, list.More)
}
