package instance

import (
	"io"
	"iter"
	"net/netip"
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

var (
	vmShape = &jsonstream.Shape{Required: 2, Fields: []string{
		"id", "demand", "count", "host", "pinned", "ip", "requires", "avoids", "meta",
		"trace", "start", "lifetime", "migration_seconds", "price",
	}}

	graphShape = &jsonstream.Shape{Required: 1, Fields: []string{"links", "switches"}}
	flowShape  = &jsonstream.Shape{Required: 3, Fields: []string{"a", "b", "rate"}}
)

// Read reads an instance in vmpack's JSON format from UTF-8 text, which errors call name.
// Package formats also reads compressed files, other encodings and other formats.
func Read(r io.Reader, name string) (*Instance, error) {
	return newDocument(r, name).build(name)
}

// ReadSpec is Read for a caller who will change the instance. It keeps every entry in memory.
func ReadSpec(r io.Reader, name string) (*Spec, error) {
	doc := newDocument(r, name)
	doc.keeps = true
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
	scratch Amounts   // the amounts of the entry at hand
	samples []float64 // and its trace
}

func newDocument(r io.Reader, name string) *document {
	d := &document{Decoder: jsonstream.NewDecoder(r, name)}
	jsonstream.ReadAs(d.Decoder, d.amounts)
	jsonstream.ReadAs(d.Decoder, func() map[string]string { return jsonstream.Map(d.Decoder, d.ID) })
	jsonstream.ReadAs(d.Decoder, func() HostState { return readEnum[HostState](d, stateNames, "state") })
	jsonstream.ReadAs(d.Decoder, func() netip.Prefix {
		return parseString(d, netip.ParsePrefix, "a network, such as 10.1.0.0/16")
	})
	jsonstream.ReadAs(d.Decoder, d.randomFaults)
	jsonstream.ReadAs(d.Decoder, d.curves)
	jsonstream.ReadAs(d.Decoder, d.objective)
	return d
}

func (d *document) instance() {
	b := &d.builder
	f := fileOf(&b.Header)
	f.Version = func() { d.Version(version) }
	f.Overcommit = func() { b.Overcommit = slices.Clone(d.amounts()) }
	f.Hosts = func() { d.spec.Hosts = addEach(d, jsonstream.Reader[HostSpec](d.Decoder), b.AddHost) }
	f.VMs = func() { d.spec.VMs = addEach(d, d.vm, b.AddVM) }
	f.Rules = func() { d.spec.Rules = addEach(d, d.rule, b.AddRule) }
	f.Traffic = func() { b.traffic.present, d.spec.Traffic = true, addEach(d, d.flow, b.AddFlow) }
	f.Faults = func() { addEach(d, jsonstream.Reader[FaultSpec](d.Decoder), d.addFault) }
	f.Graph, f.Tasks, f.Failover = d.graph, d.tasks, d.failover
	d.Into(&f)
}

func (d *document) failover() {
	failures := d.Int()
	if failures != 0 && failures != 1 {
		d.Failf("must be 0 or 1, the number of host failures to survive, not %d", failures)
	}
	d.builder.Failover = failures == 1
}

func addEach[T any](d *document, read func() T, add func(T) error) iter.Seq[T] {
	var kept []T
	for range d.Items() {
		d.scratch = d.scratch[:0]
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
			d.spec.Graph.Links = addEach(d, jsonstream.Reader[LinkSpec](d.Decoder), d.builder.AddLink)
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

// tasks lets a spec share the builder's list, since there can be millions.
func (d *document) tasks() {
	keeps := d.keeps
	d.keeps = false
	addEach(d, jsonstream.Reader[TaskSpec](d.Decoder), d.builder.AddTask)
	d.keeps, d.spec.Tasks = keeps, d.builder.tasks.specs
}

func (d *document) addFault(fault FaultSpec) error {
	d.builder.Faults = append(d.builder.Faults, fault)
	return at("faults", checkLimit(len(d.builder.Faults), maxFaults, "faults"))
}
