package instance

import (
	"io"
	"iter"
	"net/netip"
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

// WriteJSON writes s in vmpack's JSON format, one entry to a line, as its sequences yield them.
// It does not validate s: Build does, and so does reading the result.
func (s *Spec) WriteJSON(w io.Writer) error {
	f := fileOf(&s.Header)
	f.Version, f.Overcommit, f.Graph, f.Faults = version, s.Overcommit, &s.Graph, s.Faults
	f.Hosts, f.VMs, f.Rules, f.Traffic, f.Tasks = s.Hosts, s.VMs, s.Rules, s.Traffic, s.Tasks
	if s.Failover {
		f.Failover = 1
	}
	e := newSpecEncoder(w)
	e.Value(jsonstream.Lines, f)
	return e.End()
}

type specEncoder struct{ *jsonstream.Encoder }

func newSpecEncoder(w io.Writer) specEncoder {
	e := specEncoder{jsonstream.NewEncoder(w)}
	jsonstream.WriteAs(e.Encoder, e.curves)
	jsonstream.WriteAs(e.Encoder, e.amounts)
	jsonstream.WriteAs(e.Encoder, func(state HostState) { e.String(state.String()) })
	jsonstream.WriteAs(e.Encoder, func(network netip.Prefix) { e.String(network.String()) })
	jsonstream.WriteAs(e.Encoder, func(labels map[string]string) { jsonstream.WriteMap(e.Encoder, labels) })
	jsonstream.WriteAs(e.Encoder, func(weights map[Term]float64) { jsonstream.WriteMap(e.Encoder, weights) })
	inLines(e, jsonstream.Writer[HostSpec](e.Encoder))
	inLines(e, jsonstream.Writer[LinkSpec](e.Encoder))
	inLines(e, jsonstream.Writer[TaskSpec](e.Encoder))
	inLines(e, e.vm)
	inLines(e, e.rule)
	inLines(e, e.flow)
	return e
}

// inLines has e write a sequence of T with a line for each.
func inLines[T any](e specEncoder, write func(T)) {
	jsonstream.WriteAs(e.Encoder, func(entries iter.Seq[T]) {
		jsonstream.WriteList(e.Encoder,
			jsonstream.Lines, entries, write)
	})
}

func (e specEncoder) curves(curves []Curve) {
	e.Object(jsonstream.Lines, func() {
		for _, curve := range curves {
			entry := curveEntry{Watts: curve.Points}
			if len(curve.Points) == 2 {
				entry = curveEntry{Idle: &curve.Points[0], Max: &curve.Points[1]}
			}
			if curve.Exponent != 1 {
				entry.Exponent = curve.Exponent
			}
			e.Key(curve.Name).Entry(entry)
		}
	})
}

func (e specEncoder) vm(vm VMSpec) {
	e.Object(jsonstream.Inline, func() {
		e.Key("id").String(vm.ID)
		if vm.Count != nil {
			e.Key("count").Int(*vm.Count)
		}
		e.Key("demand")
		e.amounts(vm.Demand)
		e.optional("host", vm.Host)
		if vm.Pinned {
			e.Key("pinned").Bool(true)
		}
		if vm.IP.IsValid() {
			e.Key("ip").String(vm.IP.String())
		}
		if len(vm.Requires) > 0 {
			jsonstream.WriteMap(e.Key("requires"), vm.Requires)
		}
		if len(vm.Avoids) > 0 {
			jsonstream.WriteMap(e.Key("avoids"), vm.Avoids)
		}
		e.unlessZero("price", vm.Price)
		e.unlessZero("start", float64(vm.Start))
		e.unlessZero("lifetime", float64(vm.Lifetime))
		e.unlessZero("migration_seconds", vm.MigrationSeconds)
		if vm.Trace != nil {
			jsonstream.WriteList(e.Key("trace"), jsonstream.Inline, slices.Values(vm.Trace), e.Float)
		}
	})
}

func (e specEncoder) flow(flow FlowSpec) {
	e.Object(jsonstream.Inline, func() {
		e.Key("a").String(flow.A)
		e.Key("b").String(flow.B)
		e.Key("rate").Float(flow.Rate)
	})
}

func (e specEncoder) amounts(amounts Amounts) {
	e.Object(jsonstream.Inline, func() {
		for _, amount := range amounts {
			e.Key(amount.Resource).Float(amount.Value)
		}
	})
}

func (e specEncoder) names(key string, names []string) {
	jsonstream.WriteList(e.Key(key), jsonstream.Inline, slices.Values(names), e.String)
}

func (e specEncoder) optional(key, text string) {
	if text != "" {
		e.Key(key).String(text)
	}
}

func (e specEncoder) unlessZero(key string, x float64) {
	if x != 0 {
		e.Key(key).Float(x)
	}
}
