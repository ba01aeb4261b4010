package result

import (
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// ReadClaim reads a result for an instance, plain or compressed, from the content of the file with the given name.
func ReadClaim(r io.Reader, name string, in *instance.Instance) (*Claim, error) {
	return readClaim(r, name, in, nil)
}

// Read is ReadClaim and Verify for a result that is to be shown, so a fault is an error.
// The evaluation is recomputed. What only the run can know is taken from the file, where it is
// stated: its settings but for the parameters, its times, its bound and why it left VMs unplaced.
func Read(r io.Reader, name string, in *instance.Instance, weights map[instance.Term]float64) (*Result, error) {
	result := &Result{}
	claim, err := readClaim(r, name, in, result)
	if err != nil {
		return nil, err
	}
	problem, err := claim.problem(weights)
	if err != nil {
		return nil, err
	}
	verdict := claim.verify(problem)
	if err := verdict.Faults.Err(); err != nil {
		return nil, fmt.Errorf("%s fails its check: %w", name, err)
	}
	result.Evaluation, result.Status = verdict.Evaluation, Feasible
	for i, u := range result.Unplaced {
		if reason := claim.reasons[u.VM]; reason != "" && !u.CannotFit {
			result.Unplaced[i].Reason = reason
		}
	}
	if bound := claim.figures.Objective.LowerBound; len(result.Unplaced) > 0 {
		result.Status = Partial
	} else if bound != nil {
		result.SetBound(max(0, min(*bound, result.Objective.Total)), problem.Resolution())
	}
	return result, nil
}

// readClaim also fills in what the file states of its run, unless run is nil.
func readClaim(r io.Reader, name string, in *instance.Instance, run *Result) (*Claim, error) {
	return infile.Read(r, name, func(text io.Reader, name string) (*Claim, error) {
		d := newReader(text, name, in)
		f := file{
			Version: func() { d.Version(formatVersion) }, figures: unstatedFigures(),
			Assignment: d.assignment, Unplaced: d.unplacedList, Hosts: d.hostList, Plan: d.waves, Failover: d.restarts,
		}
		if run != nil {
			f.bindRun(run)
			d.reasons = map[int32]string{}
		}
		d.Into(&f)
		d.status, d.figures = f.Status, f.figures
		if err := d.End(); err != nil {
			return nil, err
		}
		return d.Claim, nil
	})
}

// unstated returns so many numbers that are left out.
func unstated(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

func unstatedFigures() (f figures) {
	m, nan := &f.Metrics, math.NaN()
	f.Objective.Total, m.Balance, m.Evenness, m.Waste, m.MeanUtilization = nan, nan, nan, nan, nan
	return f
}

type reader struct {
	*jsonstream.Decoder
	*Claim
	vmIDs, hostIDs *directory
}

func newReader(text io.Reader, name string, in *instance.Instance) reader {
	d := jsonstream.NewDecoder(text, name)
	d.Open = true // another solver may add fields
	r := reader{
		d, &Claim{Instance: in, Assignment: slices.Repeat([]int32{instance.None}, len(in.VMs))},
		newDirectory(d, "VM", len(in.VMs), func(v int32) string { return in.VMs[v].ID }),
		newDirectory(d, "host", len(in.Hosts), func(h int32) string { return in.Hosts[h].ID }),
	}
	resources := newDirectory(d, "resource", len(in.Resources), func(i int32) string { return in.Resources[i].Name })
	types := newDirectory(d, "host type", len(in.HostTypes), func(t int32) string { return in.HostTypes[t].Name })
	active := make([]bool, len(in.Hosts))
	jsonstream.ReadAs(d, func() vmID { return vmID(r.vmIDs.find(d.ID())) })
	jsonstream.ReadAs(d, func() unplacedID { return unplacedID(r.vmIDs.findOnce(d.ID(), r.unplaced)) })
	jsonstream.ReadAs(d, func() hostID { return hostID(r.hostIDs.find(d.ID())) })
	jsonstream.ReadAs(d, func() activeID { return activeID(r.hostIDs.findOnce(d.ID(), active)) })
	jsonstream.ReadAs(d, func() byResource { return r.numbers(resources) })
	jsonstream.ReadAs(d, func() byHostType { return r.numbers(types) })
	jsonstream.ReadAs(d, r.terms)
	jsonstream.ReadAs(d, r.knownStatus)
	jsonstream.ReadAs(d, r.duration)
	jsonstream.ReadAs(d, r.standing)
	jsonstream.ReadAs(d, r.reason)
	return r
}

func (r reader) numbers(names *directory) []float64 {
	numbers := unstated(names.size)
	for i := range names.keys() {
		numbers[i] = r.Float()
	}
	return numbers
}

// terms takes a term that is left out to have no weight.
func (r reader) terms() byTerm {
	terms := slices.Repeat(byTerm{{Value: math.NaN()}}, int(instance.TermCount))
	names := newDirectory(r.Decoder, "term", len(terms), func(t int32) string { return instance.Term(t).String() })
	for term := range names.keys() {
		terms[term].Weight = math.NaN()
		r.Into(&terms[term])
	}
	return terms
}

func (r reader) knownStatus() Status {
	status := Status(r.String())
	if !slices.Contains([]Status{Optimal, Feasible, Partial}, status) {
		r.Failf("unknown status %.80q; choose from optimal, feasible, partial", status)
	}
	return status
}

func (r reader) duration() time.Duration {
	const longest = 1e9 // seconds, of which a Duration holds 9e9
	seconds := r.Float()
	if seconds < 0 || seconds > longest {
		r.Failf("a run cannot take %g seconds", seconds)
	}
	return time.Duration(seconds * float64(time.Second))
}

func (r reader) standing() Standing {
	var t traceEntry
	r.Into(&t)
	return Standing{Score: placement.Score{Unplaced: t.Unplaced, Total: t.Total}, Bound: t.Bound, At: t.At}
}

func (r reader) assignment() {
	for v := range r.vmIDs.keys() {
		r.Assignment[v] = r.hostIDs.find(r.ID())
	}
}

func (r reader) unplacedList() {
	r.unplaced = make([]bool, len(r.Instance.VMs))
	read := jsonstream.Reader[unplacedEntry](r.Decoder)
	for range r.Items() {
		if entry := read(); entry.Reason != "" {
			r.reasons[int32(entry.VM)] = string(entry.Reason)
		}
	}
}

func (r reader) reason() reason {
	if r.reasons == nil {
		r.Skip()
		return ""
	}
	return reason(r.String())
}

func (r reader) hostList() {
	for i := range r.Items() {
		r.hosts = append(r.hosts, hostEntry{VMs: math.NaN()})
		r.Into(&r.hosts[i])
	}
}

func (r reader) waves() {
	r.plan.Waves = [][]plan.Move{}
	read := jsonstream.Reader[moveEntry](r.Decoder)
	for range r.Items() {
		var wave []plan.Move
		for range r.Items() {
			m := read()
			wave = append(wave, plan.Move{VM: int32(m.VM), From: int32(m.From), To: int32(m.To)})
		}
		r.plan.Waves = append(r.plan.Waves, wave)
	}
}

func (r reader) restarts() {
	r.plan.Restarts = slices.Repeat([]int32{instance.None}, len(r.Instance.VMs))
	r.failsWith = slices.Clone(r.plan.Restarts)
	seen := make([]bool, len(r.Instance.VMs))
	for failed := range r.hostIDs.keys() {
		for key := range r.Keys() {
			if v := r.vmIDs.findOnce(key, seen); v != instance.None {
				r.failsWith[v], r.plan.Restarts[v] = failed, r.hostIDs.find(r.ID())
			}
		}
	}
}
