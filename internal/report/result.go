package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

// Result writes the summary of a run. Like all that is meant for standard error, it has nowhere to report a failure.
func Result(w io.Writer, r *solve.Result) {
	p := newPage(w)
	p.headline(string(r.Status), &r.Evaluation)
	run := fmt.Sprintf("%s took %s", r.Algorithm, duration(r.Elapsed))
	if r.Interrupted {
		run = fmt.Sprintf("%s was interrupted after %s", r.Algorithm, duration(r.Elapsed))
	}
	if r.Iterations > 0 {
		run += fmt.Sprintf(" and %s; best after %s", plural(r.Iterations, "iteration"), duration(r.FoundAfter))
	}
	p.line("%s", run)
	p.evaluation(&r.Evaluation)
	_ = p.end()
}

// Verdict writes the faults that a check has found, or else the summary of the assignment.
func Verdict(w io.Writer, v *solve.Verdict) {
	p := newPage(w)
	if faults := v.Faults; faults.Count == 0 {
		p.headline("valid", &v.Evaluation)
		p.evaluation(&v.Evaluation)
	} else {
		p.line("%s: invalid, %s", name(v.Instance.Name), plural(faults.Count, "fault"))
		for _, fault := range faults.First {
			p.row(fault)
		}
		p.more(len(faults.First), faults.Count)
	}
	_ = p.end()
}

func (p page) headline(status string, e *solve.Evaluation) {
	in := e.Instance
	placed := plural(len(in.VMs), "VM")
	if len(e.Unplaced) > 0 {
		placed = count(len(in.VMs)-len(e.Unplaced)) + " of " + placed
	}
	p.line("%s: %s, %s placed, %s of %s active", name(in.Name), status, placed, count(len(e.Hosts)), plural(len(in.Hosts), "host"))
}

func (p page) evaluation(e *solve.Evaluation) {
	p.objective(e)
	if len(e.Hosts) > 0 {
		p.hostTypes(e)
		p.utilization(e)
	}
	if len(e.Unplaced) > 0 {
		p.unplaced(e)
	}
}

func (p page) objective(e *solve.Evaluation) {
	o := e.Objective
	p.gap()
	p.row("term", "value", "weight")
	for term := range instance.TermCount {
		if !e.Instance.CanPrice(term) {
			continue
		}
		value, weight := number(o.Terms[term]), "-"
		if term == instance.Power {
			value += " W"
		}
		if o.Weights[term] > 0 {
			weight = number(o.Weights[term])
		}
		p.row(term.String(), value, weight)
	}
	bound := ""
	if o.Bounded {
		bound = fmt.Sprintf("lower bound %s, gap %s", number(o.LowerBound), gapPercent(o.Gap))
	}
	p.row("total", number(o.Total), bound)
}

func (p page) hostTypes(e *solve.Evaluation) {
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
		p.row(name(types[t].Name), count(used[t])+" of "+count(types[t].Count))
	}
	p.more(maxRows, len(order))
}

func (p page) utilization(e *solve.Evaluation) {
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

// unplaced gives one row to each run of VMs with the same reason.
func (p page) unplaced(e *solve.Evaluation) {
	p.gap()
	p.row("unplaced", "reason")
	rest := e.Unplaced
	for row := 0; row < maxRows && len(rest) > 0; row++ {
		same := 1
		for same < len(rest) && rest[same].Reason == rest[0].Reason {
			same++
		}
		vms := name(e.Instance.VMs[rest[0].VM].ID)
		if same > 1 {
			vms += " and " + count(same-1) + " more"
		}
		p.row(vms, rest[0].Reason)
		rest = rest[same:]
	}
	p.more(0, len(rest))
}
