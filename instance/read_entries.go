package instance

import (
	"net/netip"
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

func (d *document) vm() (vm VMSpec) {
	for o := d.Object(vmShape); o.Next(); {
		switch o.Field {
		case "id":
			vm.ID = d.ID()
		case "demand":
			vm.Demand = d.amounts()
		case "count":
			vm.Count = new(d.Int())
		case "host":
			vm.Host = d.ID()
		case "pinned":
			vm.Pinned = d.Bool()
		case "ip":
			vm.IP = parseString(d, netip.ParseAddr, "an IP address, such as 10.1.4.7")
		case "requires":
			vm.Requires = jsonstream.Map(d.Decoder, d.ids)
		case "avoids":
			vm.Avoids = jsonstream.Map(d.Decoder, d.ids)
		case "trace":
			vm.Trace = d.trace()
		case "price":
			vm.Price = d.Float()
		case "start":
			vm.Start = d.Int()
		case "lifetime":
			vm.Lifetime = int(d.Positive(float64(d.Int())))
		case "migration_seconds":
			vm.MigrationSeconds = d.Positive(d.Float())
		default:
			d.Skip()
		}
	}
	return vm
}

func (d *document) trace() []float64 {
	d.samples = d.samples[:0]
	for step := range d.Items() {
		d.samples = append(d.samples, d.Float())
		if step == MaxSteps {
			d.Failf("a trace has at most %d samples", MaxSteps)
		}
	}
	if len(d.samples) == 0 {
		d.Failf("is empty; leave the trace out for a VM that always uses its full demand")
	}
	return d.samples
}

// curveEntry is a Curve as a file gives it.
type curveEntry struct {
	Watts    []float64 `key:"watts,omitempty"`
	Idle     *float64  `key:"idle,omitempty"`
	Max      *float64  `key:"max,omitempty"`
	Exponent float64   `key:"exponent,positive,omitempty"`
}

func (d *document) curve() Curve {
	var c curveEntry
	d.Into(&c)
	switch {
	case c.Watts == nil && c.Idle != nil && c.Max != nil:
		c.Watts = []float64{*c.Idle, *c.Max}
	case c.Watts == nil || c.Idle != nil || c.Max != nil || c.Exponent != 0:
		d.Failf(`a curve has either "watts", or "idle" and "max" with an optional "exponent"`)
	}
	return Curve{Points: c.Watts, Exponent: c.Exponent}
}

func (d *document) randomFaults() *RandomFaults {
	const slowSpeed = 0.5 // what a slowdown leaves of a host's speed by default
	f := &RandomFaults{Speed: slowSpeed}
	d.Into(f)
	return f
}

func (d *document) flow() (flow FlowSpec) {
	for o := d.Object(flowShape); o.Next(); {
		switch o.Field {
		case "a":
			flow.A = d.ID()
		case "b":
			flow.B = d.ID()
		case "rate":
			flow.Rate = d.Float()
		}
	}
	return flow
}

// amounts returns a list that lasts until the next entry.
func (d *document) amounts() Amounts {
	start := len(d.scratch)
	for resource := range d.Keys() {
		d.scratch = append(d.scratch, Amount{resource, d.Float()})
		if err := checkLimit(len(d.scratch)-start, MaxResources, "resources"); err != nil {
			d.Failf("%w", err) // the Builder would see the list only when it is whole
		}
	}
	return slices.Clip(d.scratch[start:])
}

func (d *document) ids() []string { return jsonstream.List(d.Decoder, d.ID) }

func readEnum[E ~uint8](d *document, names []string, noun string) E {
	value, err := parseEnum[E](names, d.String(), noun)
	if err != nil {
		d.Failf("%w", err)
	}
	return value
}

func parseString[T any](d *document, parse func(string) (T, error), wanted string) T {
	text := d.String()
	value, err := parse(text)
	if err != nil {
		d.Failf("%.80q is not %s", text, wanted)
	}
	return value
}
