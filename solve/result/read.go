package result

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
)

// Every shape is open: fields that tell of the run, or that another solver adds, cannot be verified.
var (
	resultShape    = openShape(1, "assignment", "version", "status", "objective", "metrics", "unplaced", "hosts", "plan", "failover")
	objectiveShape = openShape(0, "total", "lower_bound", "gap", "terms")
	termShape      = openShape(0, "value", "weight")
	metricsShape   = openShape(0, "balance", "evenness", "waste", "mean_utilization", "utilization", "hosts_by_type")
	unplacedShape  = openShape(1, "vm", "reason")
	hostShape      = openShape(1, "id", "vms", "utilization", "watts")
)

func openShape(required int, fields ...string) *jsonstream.Shape {
	return &jsonstream.Shape{Fields: fields, Required: required, Open: true}
}

// ReadClaim reads a result for an instance, plain or compressed, from the content of the file with the given name.
func ReadClaim(r io.Reader, name string, in *instance.Instance) (*Claim, error) {
	return readClaim(r, name, in, nil)
}

// readClaim also fills run, unless that is nil.
func readClaim(r io.Reader, name string, in *instance.Instance, run *runClaim) (*Claim, error) {
	text, err := infile.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	d := jsonstream.NewDecoder(text, name)
	reader := claimReader{
		Decoder: d, run: run,
		Claim: &Claim{Instance: in, Assignment: slices.Repeat([]int32{instance.None}, len(in.VMs))},

		vmIDs:     newDirectory(d, "VM", in.VMs, func(vm instance.VM) string { return vm.ID }),
		hostIDs:   newDirectory(d, "host", in.Hosts, func(host instance.Host) string { return host.ID }),
		resources: newDirectory(d, "resource", in.Resources, func(r instance.Resource) string { return r.Name }),
		types:     newDirectory(d, "host type", in.HostTypes, func(t instance.HostType) string { return t.Name }),
	}
	reader.result()
	if err := d.End(); err != nil {
		return nil, err
	}
	return reader.Claim, nil
}

type claimReader struct {
	*jsonstream.Decoder
	*Claim
	run                              *runClaim
	vmIDs, hostIDs, resources, types *directory
}

func (r claimReader) result() {
	shape := resultShape
	if r.run != nil {
		shape = resultAndRunShape
	}
	for o := r.Object(shape); o.Next(); {
		switch o.Field {
		case "version":
			if version := r.Int(); version != formatVersion {
				r.Failf("this vmpack reads version %d, not %d", formatVersion, version)
			}
		case "status":
			if r.status = Status(r.String()); !slices.Contains([]Status{Optimal, Feasible, Partial}, r.status) {
				r.Failf("unknown status %.80q; choose from optimal, feasible, partial", r.status)
			}
		case "assignment":
			for v := range r.keys(r.vmIDs) {
				r.Assignment[v] = r.hostIDs.find(r.ID())
			}
		case "objective":
			r.objective()
		case "metrics":
			r.metrics()
		case "unplaced":
			r.unplacedList()
		case "hosts":
			r.hostList()
		case "plan":
			r.waves()
		case "failover":
			r.restarts()
		default:
			r.runField(o.Field)
		}
	}
}

// keys reads an object whose keys are names in a directory, each at most once, and yields their indices.
func (r claimReader) keys(names *directory) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		seen := make([]bool, names.size)
		for key := range r.Keys() {
			if i, ok := names.findOnce(key, seen); !ok || !yield(i) {
				return
			}
		}
	}
}

// figure reads a number that Verify is to compare with the actual one.
func (r claimReader) figure(path string, actual func(*Evaluation) float64) {
	r.figures = append(r.figures, figure{path, r.Float(), actual})
}

func (r claimReader) objective() {
	for o := r.Object(objectiveShape); o.Next(); {
		switch o.Field {
		case "total":
			r.figure("the total", func(e *Evaluation) float64 { return e.Objective.Total })
		case "lower_bound":
			r.bound = new(r.Float())
		case "gap":
			r.gap = new(r.Float())
		case "terms":
			r.terms()
		}
	}
}

func (r claimReader) terms() {
	var terms []instance.Term
	for term := range instance.TermCount {
		terms = append(terms, term)
	}
	r.weights = &instance.Terms{} // a term that is left out is claimed to have no weight
	for term := range r.keys(newDirectory(r.Decoder, "term", terms, instance.Term.String)) {
		r.weights[term] = math.NaN()
		for o := r.Object(termShape); o.Next(); {
			if o.Field == "weight" {
				r.weights[term] = r.Float()
			} else {
				r.figure("the term "+terms[term].String(), func(e *Evaluation) float64 { return e.Objective.Terms[term] })
			}
		}
	}
}

func (r claimReader) metrics() {
	for o := r.Object(metricsShape); o.Next(); {
		switch path := "metrics." + o.Field; o.Field {
		case "balance":
			r.figure(path, func(e *Evaluation) float64 { return e.Metrics.Balance })
		case "evenness":
			r.figure(path, func(e *Evaluation) float64 { return e.Metrics.Evenness })
		case "waste":
			r.figure(path, func(e *Evaluation) float64 { return e.Metrics.Waste })
		case "mean_utilization":
			r.figure(path, func(e *Evaluation) float64 { return e.Metrics.MeanUtilization })
		case "utilization":
			for i := range r.keys(r.resources) {
				r.figure(path+"."+r.resources.name(i), func(e *Evaluation) float64 { return e.Metrics.Utilization[i] })
			}
		case "hosts_by_type":
			for i := range r.keys(r.types) {
				r.figure(path+"."+r.types.name(i), func(e *Evaluation) float64 { return float64(e.Metrics.HostsByType[i]) })
			}
		}
	}
}

func (r claimReader) unplacedList() {
	r.unplaced = make([]bool, len(r.Instance.VMs))
	for range r.Items() {
		var vm int32
		var reason string
		for o := r.Object(unplacedShape); o.Next(); {
			switch {
			case o.Field == "vm":
				vm, _ = r.vmIDs.findOnce(r.ID(), r.unplaced)
			case r.run != nil:
				reason = r.String()
			default:
				r.Skip()
			}
		}
		if reason != "" {
			r.run.reasons[vm] = reason
		}
	}
}

func (r claimReader) hostList() {
	seen := make([]bool, len(r.Instance.Hosts))
	for range r.Items() {
		host := hostClaim{vms: math.NaN(), watts: math.NaN()}
		for o := r.Object(hostShape); o.Next(); {
			switch o.Field {
			case "id":
				host.host, _ = r.hostIDs.findOnce(r.ID(), seen)
			case "vms":
				host.vms = r.Float()
			case "watts":
				host.watts = r.Float()
			case "utilization":
				host.utilization = slices.Repeat([]float64{math.NaN()}, len(r.Instance.Resources))
				for i := range r.keys(r.resources) {
					host.utilization[i] = r.Float()
				}
			}
		}
		r.hosts = append(r.hosts, host)
	}
}
