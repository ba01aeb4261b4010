package result

import (
	"io"
	"math"
	"slices"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/explain"
	"github.com/vmpack/vmpack/solve/plan"
)

// WriteJSON streams the result to w, with each assignment, unplaced VM and host on a line of its own.
func (r *Result) WriteJSON(w io.Writer) error {
	out := newWriter(w, &r.Evaluation)
	f := file{
		Version: formatVersion, Instance: r.Instance.Name, Status: r.Status, figures: r.figures(),
		Parameters: func() { jsonstream.WriteMap(out.Encoder, r.Parameters) },
		Assignment: out.assignment, Unplaced: out.unplaced, Hosts: out.hosts,
	}
	f.bindRun(r)
	if r.Change != nil {
		f.Change, f.Plan = out.change(), out.waves
	}
	if r.Plan.Restarts != nil {
		f.Standby, f.Failover = lines(out, r.Standby(), out.hostID), out.restarts
	}
	if len(r.KeptOn) > 0 {
		f.KeptOn = lines(out, r.KeptOn,
			func(k explain.KeptOn) { out.Entry(hostNote{Host: hostID(k.Host), Reason: k.Reason}) })
	}
	out.Value(jsonstream.Lines, f)
	return out.End()
}

// WriteJSON writes the counts of faults and unplaced VMs, and the objective and metrics as a result holds them.
func (v *Verdict) WriteJSON(w io.Writer) error {
	out := newWriter(w, &v.Evaluation)
	out.Value(jsonstream.Lines, struct {
		Valid    bool `key:"valid"`
		Faults   int  `key:"faults"`
		Unplaced int  `key:"unplaced"`
		figures
	}{v.Faults.Count == 0, v.Faults.Count, len(v.Unplaced), v.figures()})
	return out.End()
}

func (e *Evaluation) figures() (f figures) {
	o, m := &f.Objective, &f.Metrics
	o.Total = e.Objective.Total
	if e.Objective.Bounded {
		o.LowerBound, o.Gap = &e.Objective.LowerBound, &e.Objective.Gap
	}
	for term, value := range e.Objective.Terms {
		o.Terms = append(o.Terms, termEntry{value, e.Objective.Weights[term]})
	}
	m.Balance, m.Evenness, m.Waste = e.Metrics.Balance, e.Metrics.Evenness, e.Metrics.Waste
	m.MeanUtilization, m.Utilization = e.Metrics.MeanUtilization, e.Metrics.Utilization
	for _, hosts := range e.Metrics.HostsByType {
		m.HostsByType = append(m.HostsByType, float64(hosts))
	}
	return f
}

type writer struct {
	*jsonstream.Encoder
	*Evaluation
}

func newWriter(to io.Writer, e *Evaluation) writer {
	w, in := writer{jsonstream.NewEncoder(to), e}, e.Instance
	jsonstream.WriteAs(w.Encoder, func(v vmID) { w.String(in.VMs[v].ID) })
	jsonstream.WriteAs(w.Encoder, func(v unplacedID) { w.String(in.VMs[v].ID) })
	jsonstream.WriteAs(w.Encoder, func(h hostID) { w.String(in.Hosts[h].ID) })
	jsonstream.WriteAs(w.Encoder, func(h activeID) { w.String(in.Hosts[h].ID) })
	jsonstream.WriteAs(w.Encoder, func(d time.Duration) { w.Float(rounded(d.Seconds())) })
	jsonstream.WriteAs(w.Encoder, w.standing)
	jsonstream.WriteAs(w.Encoder, w.terms)
	jsonstream.WriteAs(w.Encoder, w.utilization)
	jsonstream.WriteAs(w.Encoder, w.hostsByType)
	return w
}

// lines returns a slot that writes a list with a line for each item.
func lines[T any](w writer, items []T, write func(T)) func() {
	return func() { jsonstream.WriteList(w.Encoder, jsonstream.Lines, slices.Values(items), write) }
}

func (w writer) terms(terms byTerm) {
	w.Object(jsonstream.Lines, func() {
		for term := range instance.TermCount {
			if w.Instance.CanPrice(term) {
				w.Key(term.String()).Entry(terms[term])
			}
		}
	})
}

func (w writer) utilization(shares byResource) {
	w.Object(jsonstream.Inline, func() {
		for r, share := range shares {
			if !math.IsNaN(share) {
				w.Key(w.Instance.Resources[r].Name).Float(share)
			}
		}
	})
}

func (w writer) hostsByType(counts byHostType) {
	w.Object(jsonstream.Lines, func() {
		for t, hosts := range counts {
			if hosts > 0 {
				w.Key(w.Instance.HostTypes[t].Name).Float(hosts)
			}
		}
	})
}

func (w writer) assignment() {
	w.Object(jsonstream.Lines, func() {
		for vm, host := range w.Placements() {
			w.Key(vm).String(host)
		}
	})
}

func (w writer) hostID(h int32) { w.Entry(hostID(h)) }

func (w writer) unplaced() {
	write := jsonstream.Writer[unplacedEntry](w.Encoder)
	lines(w, w.Unplaced, func(u explain.Unplaced) { write(unplacedEntry{unplacedID(u.VM), reason(u.Reason)}) })()
}

func (w writer) hosts() {
	write := jsonstream.Writer[hostEntry](w.Encoder)
	lines(w, w.Hosts, func(use check.HostUse) {
		entry := hostEntry{ID: activeID(use.Host), VMs: float64(use.VMs), Utilization: unstated(len(use.Utilization))}
		for r, u := range use.OwnUtilization(w.Instance) {
			entry.Utilization[r] = rounded(u)
		}
		if w.Instance.TypeOf(use.Host).Curve != nil {
			entry.Watts = new(rounded(use.Watts))
		}
		write(entry)
	})()
}

func (w writer) waves() {
	write := jsonstream.Writer[moveEntry](w.Encoder)
	move := func(m plan.Move) { write(moveEntry{vmID(m.VM), hostID(m.From), hostID(m.To)}) }
	lines(w, w.Plan.Waves, func(wave []plan.Move) { lines(w, wave, move)() })()
}

func (w writer) restarts() {
	in := w.Instance
	w.Object(jsonstream.Lines, func() {
		for h, vms := range check.ByHost(w.Assignment, len(in.Hosts)) {
			if len(vms) == 0 {
				continue
			}
			w.Key(in.Hosts[h].ID).Object(jsonstream.Inline, func() {
				for _, v := range vms {
					if to := w.Plan.Restarts[v]; to != instance.None {
						w.Key(in.VMs[v].ID).String(in.Hosts[to].ID)
					}
				}
			})
		}
	})
}

func (w writer) standing(s Standing) {
	if !w.Objective.Bounded {
		s.Bound = 0
	}
	w.Entry(traceEntry{s.At, s.Unplaced, s.Total, s.Bound})
}

// rounded keeps six decimals, which is within the tolerance and spares the reader 195.10000000000002.
func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }
