package result

import (
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/explain"
)

// formatVersion is the version of the result format.
const formatVersion = 1

// WriteJSON streams the result to w, with each assignment, unplaced VM and host on a line of its own.
func (r *Result) WriteJSON(w io.Writer) error {
	out := resultWriter{jsonstream.NewEncoder(w), &r.Evaluation}
	out.Object(jsonstream.Lines, func() {
		out.Key("version").Int(formatVersion)
		out.Key("instance").String(r.Instance.Name)
		out.run(r)
		out.Key("status").String(string(r.Status))
		out.withheld(r.Withheld)
		out.declined(r.Declined)
		out.figures()
		out.advice()
		out.Key("assignment").Object(jsonstream.Lines, out.assignment)
		jsonstream.WriteList(out.Key("unplaced"), jsonstream.Lines, slices.Values(r.Unplaced), out.unplaced)
		jsonstream.WriteList(out.Key("hosts"), jsonstream.Lines, slices.Values(r.Hosts), out.host)
		out.plan()
		jsonstream.WriteList(out.Key("trace"), jsonstream.Lines, slices.Values(r.Trace), out.standing)
	})
	return out.End()
}

// WriteJSON writes the counts of faults and unplaced VMs, and the objective and metrics as a result holds them.
func (v *Verdict) WriteJSON(w io.Writer) error {
	out := resultWriter{jsonstream.NewEncoder(w), &v.Evaluation}
	out.Object(jsonstream.Lines, func() {
		out.Key("valid").Bool(v.Faults.Count == 0)
		out.Key("faults").Int(v.Faults.Count)
		out.Key("unplaced").Int(len(v.Unplaced))
		out.figures()
	})
	return out.End()
}

type resultWriter struct {
	*jsonstream.Encoder
	*Evaluation
}

func (w resultWriter) run(r *Result) {
	w.Key("algorithm").String(r.Algorithm)
	w.Key("parameters").Object(jsonstream.Inline, func() {
		for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
			switch value := r.Parameters[name].(type) {
			case int:
				w.Key(name).Int(value)
			case float64:
				w.Key(name).Float(value)
			case string:
				w.Key(name).String(value)
			}
		}
	})
	w.Key("seed").Int(r.Seed)
	w.Key("workers").Int(r.Workers)
	w.Key("iterations").Int(r.Iterations)
	w.Key("seconds").Float(seconds(r.Elapsed))
	w.Key("seconds_to_best").Float(seconds(r.FoundAfter))
	if r.Interrupted {
		w.Key("interrupted").Bool(true)
	}
}

func (w resultWriter) figures() {
	w.Key("objective").Object(jsonstream.Lines, w.objective)
	w.Key("metrics").Object(jsonstream.Lines, w.metrics)
}

func (w resultWriter) objective() {
	o := w.Objective
	w.Key("total").Float(o.Total)
	if o.Bounded {
		w.Key("lower_bound").Float(o.LowerBound)
		w.Key("gap").Float(o.Gap)
	}
	w.Key("terms").Object(jsonstream.Lines, func() {
		for term := range instance.TermCount {
			if w.Instance.CanPrice(term) {
				w.Key(term.String()).Object(jsonstream.Inline, func() {
					w.Key("value").Float(o.Terms[term])
					w.Key("weight").Float(o.Weights[term])
				})
			}
		}
	})
}

func (w resultWriter) metrics() {
	m := w.Metrics
	w.Key("balance").Float(m.Balance)
	w.Key("evenness").Float(m.Evenness)
	w.Key("waste").Float(m.Waste)
	w.Key("mean_utilization").Float(m.MeanUtilization)
	w.Key("utilization").Object(jsonstream.Inline, func() {
		for r, u := range m.Utilization {
			w.Key(w.Instance.Resources[r].Name).Float(u)
		}
	})
	w.Key("hosts_by_type").Object(jsonstream.Lines, func() {
		for t, hosts := range m.HostsByType {
			if hosts > 0 {
				w.Key(w.Instance.HostTypes[t].Name).Int(hosts)
			}
		}
	})
}

func (w resultWriter) assignment() {
	for vm, host := range w.Placements() {
		w.Key(vm).String(host)
	}
}

func (w resultWriter) unplaced(u explain.Unplaced) {
	w.Object(jsonstream.Inline, func() {
		w.Key("vm").String(w.Instance.VMs[u.VM].ID)
		w.Key("reason").String(u.Reason)
	})
}

func (w resultWriter) host(use check.HostUse) {
	w.Object(jsonstream.Inline, func() {
		w.Key("id").String(w.Instance.Hosts[use.Host].ID)
		w.Key("vms").Int(use.VMs)
		w.Key("utilization").Object(jsonstream.Inline, func() {
			for r, u := range use.OwnUtilization(w.Instance) {
				w.Key(w.Instance.Resources[r].Name).Float(rounded(u))
			}
		})
		if w.Instance.TypeOf(use.Host).Curve != nil {
			w.Key("watts").Float(rounded(use.Watts))
		}
	})
}

func (w resultWriter) standing(s Standing) {
	w.Object(jsonstream.Inline, func() {
		w.Key("seconds").Float(seconds(s.At))
		if s.Unplaced > 0 {
			w.Key("unplaced").Int(s.Unplaced)
		}
		w.Key("total").Float(s.Total)
		if s.Bound > 0 && w.Objective.Bounded {
			w.Key("lower_bound").Float(s.Bound)
		}
	})
}

func seconds(d time.Duration) float64 { return rounded(d.Seconds()) }

// rounded keeps six decimals, which is within the tolerance and spares the reader 195.10000000000002.
func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }
