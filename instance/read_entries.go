package instance

import (
	"net/netip"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

func (d *document) host() (host HostSpec) {
	for o := d.Object(hostShape); o.Next(); {
		switch o.Field {
		case "id":
			host.ID = d.ID()
		case "capacity":
			d.scratch = d.amounts(d.scratch[:0])
			host.Capacity = d.scratch
		case "count":
			host.Count = new(d.Int())
		case "power":
			host.Power = d.ID()
		case "cost":
			host.Cost = new(d.Float())
		case "labels":
			host.Labels = jsonstream.Map(d.Decoder, d.ID)
		case "overcommit":
			host.Overcommit = d.amounts(nil)
		case "state":
			host.State = readEnum[HostState](d, stateNames, "state")
		case "always_on":
			host.AlwaysOn = d.Bool()
		case "cores":
			host.Cores = int(d.positive(float64(d.Int())))
		case "boot_seconds":
			host.BootSeconds = d.Float()
		case "dormant":
			host.Dormant = d.ids()
		default:
			d.Skip()
		}
	}
	return host
}

func (d *document) vm() (vm VMSpec) {
	for o := d.Object(vmShape); o.Next(); {
		switch o.Field {
		case "id":
			vm.ID = d.ID()
		case "demand":
			d.scratch = d.amounts(d.scratch[:0])
			vm.Demand = d.scratch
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
			vm.Lifetime = int(d.positive(float64(d.Int())))
		case "migration_seconds":
			vm.MigrationSeconds = d.positive(d.Float())
		default:
			d.Skip()
		}
	}
	return vm
}

func (d *document) trace() []float64 {
	d.samples = d.samples[:0]
	for step := range d.Items() {
		if d.samples = append(d.samples, d.Float()); step == MaxSteps {
			d.Failf("a trace has at most %d samples", MaxSteps)
		}
	}
	if len(d.samples) == 0 {
		d.Failf("is empty; leave the trace out for a VM that always uses its full demand")
	}
	return d.samples
}

func (d *document) timeline() *TimelineSpec {
	var timeline TimelineSpec
	for o := d.Object(timelineShape); o.Next(); {
		if o.Field == "interval" {
			timeline.Interval = d.Float()
		} else {
			timeline.Steps = d.Int()
		}
	}
	return &timeline
}

func (d *document) curve() (curve Curve) {
	var idle, peak *float64
	for o := d.Object(curveShape); o.Next(); {
		switch o.Field {
		case "watts":
			curve.Points = jsonstream.List(d.Decoder, d.Float)
		case "idle":
			idle = new(d.Float())
		case "max":
			peak = new(d.Float())
		case "exponent":
			curve.Exponent = d.positive(d.Float())
		}
	}
	switch {
	case curve.Points == nil && idle != nil && peak != nil:
		curve.Points = []float64{*idle, *peak}
	case curve.Points == nil || idle != nil || peak != nil || curve.Exponent != 0:
		d.Failf(`a curve has either "watts", or "idle" and "max" with an optional "exponent"`)
	}
	return curve
}

func (d *document) rule() (rule RuleSpec) {
	for o := d.Object(ruleShape); o.Next(); {
		switch o.Field {
		case "kind":
			rule.Kind = readEnum[RuleKind](d, kindNames, "kind")
		case "vms":
			rule.VMs = d.ids()
		case "by":
			rule.By = d.String()
		case "max":
			rule.Max = int(d.positive(float64(d.Int())))
		}
	}
	return rule
}

func (d *document) site() (site SiteSpec) {
	for o := d.Object(siteShape); o.Next(); {
		if o.Field == "id" {
			site.ID = d.ID()
		} else {
			site.Networks = jsonstream.List(d.Decoder, d.network)
		}
	}
	return site
}

func (d *document) network() netip.Prefix {
	return parseString(d, netip.ParsePrefix, "a network, such as 10.1.0.0/16")
}

func (d *document) link() (link LinkSpec) {
	for o := d.Object(linkShape); o.Next(); {
		switch o.Field {
		case "a":
			link.A = d.ID()
		case "b":
			link.B = d.ID()
		case "bandwidth":
			link.Bandwidth = d.positive(d.Float())
		}
	}
	return link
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

func (d *document) amounts(list Amounts) Amounts {
	for resource := range d.Keys() {
		list = append(list, Amount{resource, d.Float()})
		if err := checkLimit(len(list), MaxResources, "resources"); err != nil {
			d.Failf("%w", err) // the Builder would see the list only when it is whole
		}
	}
	return list
}

func (d *document) ids() []string { return jsonstream.List(d.Decoder, d.ID) }

// positive guards the fields whose 0 in a spec stands for "left out".
func (d *document) positive(x float64) float64 {
	if x <= 0 {
		d.Failf("must be above 0, not %g", x)
	}
	return x
}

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
