package instance

import (
	"io"
	"iter"
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

// version is that of the JSON format.
const version = 1

var (
	instanceShape = &jsonstream.Shape{Required: 2, Fields: []string{
		"hosts", "vms", "version", "name", "power_curves", "overcommit", "rules", "sites",
		"graph", "traffic", "objective", "max_migrations", "failover", "timeline",
		"tasks", "faults", "execution", "meta", "$schema",
	}}
	hostShape = &jsonstream.Shape{Required: 2, Fields: []string{
		"id", "capacity", "count", "power", "cost", "labels", "overcommit", "state", "always_on", "dormant", "meta",
		"cores", "boot_seconds",
	}}
	vmShape = &jsonstream.Shape{Required: 2, Fields: []string{
		"id", "demand", "count", "host", "pinned", "ip", "requires", "avoids", "meta",
		"trace", "start", "lifetime", "migration_seconds", "price",
	}}
	timelineShape = &jsonstream.Shape{Required: 2, Fields: []string{"interval", "steps"}}

	curveShape = &jsonstream.Shape{Fields: []string{"watts", "idle", "max", "exponent"}}
	ruleShape  = &jsonstream.Shape{Required: 2, Fields: []string{"kind", "vms", "by", "max"}}
	siteShape  = &jsonstream.Shape{Required: 2, Fields: []string{"id", "networks"}}
	graphShape = &jsonstream.Shape{Required: 1, Fields: []string{"links", "switches"}}
	linkShape  = &jsonstream.Shape{Required: 2, Fields: []string{"a", "b", "bandwidth"}}
	flowShape  = &jsonstream.Shape{Required: 3, Fields: []string{"a", "b", "rate"}}
)

// Read reads an instance in vmpack's JSON format from UTF-8 text, which errors call name.
// Package formats also reads compressed files, other encodings and other formats.
func Read(r io.Reader, name string) (*Instance, error) {
	doc := document{Decoder: jsonstream.NewDecoder(r, name)}
	return doc.build(name)
}

// ReadSpec is Read for a caller who will change the instance. It keeps every entry in memory.
func ReadSpec(r io.Reader, name string) (*Spec, error) {
	doc := document{Decoder: jsonstream.NewDecoder(r, name), keeps: true}
	if _, err := doc.build(name); err != nil {
		return nil, err
	}
	doc.spec.Header = doc.builder.Header
	return &doc.spec, nil
}

func (d *document) build(name string) (*Instance, error) {
	d.instance()
	if err := d.End(); err != nil {
		return nil, err
	}
	in, err := d.builder.Build()
	return in, at(name, err)
}

// document passes each entry of a JSON instance to a Builder as soon as it is read.
type document struct {
	*jsonstream.Decoder
	builder Builder
	keeps   bool // whether to keep the entries in spec too
	spec    Spec
	scratch Amounts   // the capacity or demand of the entry at hand
	samples []float64 // and its trace
}

func (d *document) instance() {
	b := &d.builder
	for o := d.Object(instanceShape); o.Next(); {
		switch o.Field {
		case "version":
			if v := d.Float(); v != version {
				d.Failf("this vmpack reads version %d, not %g", version, v)
			}
		case "name":
			b.Name = d.ID()
		case "power_curves":
			b.Curves = d.curves()
		case "overcommit":
			b.Overcommit = d.amounts(nil)
		case "hosts":
			d.spec.Hosts = addEach(d, d.host, b.AddHost)
		case "vms":
			d.spec.VMs = addEach(d, d.vm, b.AddVM)
		case "rules":
			d.spec.Rules = addEach(d, d.rule, b.AddRule)
		case "sites":
			b.Sites = jsonstream.List(d.Decoder, d.site)
		case "graph":
			d.graph()
		case "traffic":
			b.traffic.present = true
			d.spec.Traffic = addEach(d, d.flow, b.AddFlow)
		case "objective":
			b.Objective = d.objective()
		case "timeline":
			b.Timeline = d.timeline()
		case "tasks":
			d.tasks()
		case "faults":
			addEach(d, d.fault, d.addFault)
		case "execution":
			b.Execution = d.execution()
		case "max_migrations":
			b.MaxMigrations = new(d.Int())
		case "failover":
			failures := d.Int()
			if b.Failover = failures == 1; failures != 0 && failures != 1 {
				d.Failf("must be 0 or 1, the number of host failures to survive, not %d", failures)
			}
		default:
			d.Skip()
		}
	}
}

func addEach[T any](d *document, read func() T, add func(T) error) iter.Seq[T] {
	var kept []T
	for range d.Items() {
		entry := read()
		if d.Err() == nil {
			d.Check(add(entry))
		}
		if d.keeps {
			kept, d.scratch, d.samples = append(kept, entry), nil, nil
		}
	}
	return slices.Values(kept)
}

func (d *document) graph() {
	d.builder.network.present, d.spec.Graph = true, &GraphSpec{}
	for o := d.Object(graphShape); o.Next(); {
		if o.Field == "links" {
			d.spec.Graph.Links = addEach(d, d.link, d.builder.AddLink)
		} else {
			d.spec.Graph.Switches = slices.Collect(addEach(d, d.ID, d.builder.AddSwitch))
		}
	}
}

func (d *document) curves() (curves []Curve) {
	byName := jsonstream.Map(d.Decoder, d.curve)
	for _, name := range sortedKeys(byName) {
		curve := byName[name]
		curve.Name = name
		curves = append(curves, curve)
	}
	return curves
}

func (d *document) objective() map[Term]float64 {
	weights := map[Term]float64{}
	for name := range d.Keys() {
		term, err := ParseTerm(name)
		if err != nil {
			d.Failf("%w", err)
		}
		if _, repeated := weights[term]; repeated {
			d.Failf("field %q is repeated", name)
		}
		weights[term] = d.Float()
	}
	return weights
}
