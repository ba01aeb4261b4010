package instance

import (
	"cmp"
	"io"
	"net/netip"
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

// WriteJSON writes s in vmpack's JSON format, one entry to a line, as its sequences yield them.
// It does not validate s: Build does, and so does reading the result.
func (s *Spec) WriteJSON(w io.Writer) error {
	e := specEncoder{jsonstream.NewEncoder(w)}
	e.Object(jsonstream.Lines, func() {
		e.Key("version").Int(version)
		e.optional("name", s.Name)
		if len(s.Curves) > 0 {
			e.Key("power_curves").Object(jsonstream.Lines, func() {
				for _, curve := range s.Curves {
					e.curve(curve)
				}
			})
		}
		e.optionalAmounts("overcommit", s.Overcommit)
		if s.Timeline != nil {
			e.Key("timeline").Object(jsonstream.Inline, func() {
				e.Key("interval").Float(s.Timeline.Interval)
				e.Key("steps").Int(s.Timeline.Steps)
			})
		}
		jsonstream.WriteList(e.Key("hosts"), jsonstream.Lines, s.Hosts, e.host)
		jsonstream.WriteList(e.Key("vms"), jsonstream.Lines, s.VMs, e.vm)
		if s.Rules != nil {
			jsonstream.WriteList(e.Key("rules"), jsonstream.Lines, s.Rules, e.rule)
		}
		if len(s.Sites) > 0 {
			jsonstream.WriteList(e.Key("sites"), jsonstream.Lines, slices.Values(s.Sites), e.site)
		}
		if s.Graph != nil {
			e.Key("graph").Object(jsonstream.Lines, func() {
				e.names("switches", s.Graph.Switches)
				jsonstream.WriteList(e.Key("links"), jsonstream.Lines, s.Graph.Links, e.link)
			})
		}
		if s.Traffic != nil {
			jsonstream.WriteList(e.Key("traffic"), jsonstream.Lines, s.Traffic, e.flow)
		}
		e.objective(s.Objective)
		if s.MaxMigrations != nil {
			e.Key("max_migrations").Int(*s.MaxMigrations)
		}
		if s.Failover {
			e.Key("failover").Int(1)
		}
		e.workload(s)
	})
	return e.End()
}

type specEncoder struct{ *jsonstream.Encoder }

func (e specEncoder) curve(curve Curve) {
	e.Key(curve.Name).Object(jsonstream.Inline, func() {
		if len(curve.Points) == 2 {
			e.Key("idle").Float(curve.Points[0])
			e.Key("max").Float(curve.Points[1])
		} else {
			jsonstream.WriteList(e.Key("watts"), jsonstream.Inline, slices.Values(curve.Points), e.Float)
		}
		if curve.Exponent != 0 && curve.Exponent != 1 {
			e.Key("exponent").Float(curve.Exponent)
		}
	})
}

func (e specEncoder) host(host HostSpec) {
	e.Object(jsonstream.Inline, func() {
		e.identity(host.ID, host.Count)
		e.amounts("capacity", host.Capacity)
		e.optionalAmounts("overcommit", host.Overcommit)
		e.optional("power", host.Power)
		if host.Cost != nil {
			e.Key("cost").Float(*host.Cost)
		}
		e.unlessZero("cores", float64(host.Cores))
		e.unlessZero("boot_seconds", host.BootSeconds)
		if host.State != On {
			e.Key("state").String(host.State.String())
		}
		e.flag("always_on", host.AlwaysOn)
		writeMap(e, "labels", host.Labels, func(key, value string) { e.Key(key).String(value) })
		if len(host.Dormant) > 0 {
			e.names("dormant", host.Dormant)
		}
	})
}

func (e specEncoder) vm(vm VMSpec) {
	e.Object(jsonstream.Inline, func() {
		e.identity(vm.ID, vm.Count)
		e.amounts("demand", vm.Demand)
		e.optional("host", vm.Host)
		e.flag("pinned", vm.Pinned)
		if vm.IP.IsValid() {
			e.Key("ip").String(vm.IP.String())
		}
		writeMap(e, "requires", vm.Requires, e.names)
		writeMap(e, "avoids", vm.Avoids, e.names)
		e.unlessZero("price", vm.Price)
		e.life(vm)
	})
}

func (e specEncoder) life(vm VMSpec) {
	e.unlessZero("start", float64(vm.Start))
	e.unlessZero("lifetime", float64(vm.Lifetime))
	e.unlessZero("migration_seconds", vm.MigrationSeconds)
	if vm.Trace != nil {
		jsonstream.WriteList(e.Key("trace"), jsonstream.Inline, slices.Values(vm.Trace), e.Float)
	}
}

func (e specEncoder) rule(rule RuleSpec) {
	e.Object(jsonstream.Inline, func() {
		e.Key("kind").String(rule.Kind.String())
		e.optional("by", rule.By)
		if rule.Max != 0 {
			e.Key("max").Int(rule.Max)
		}
		e.names("vms", rule.VMs)
	})
}

func (e specEncoder) site(site SiteSpec) {
	e.Object(jsonstream.Inline, func() {
		e.Key("id").String(site.ID)
		jsonstream.WriteList(e.Key("networks"), jsonstream.Inline, slices.Values(site.Networks),
			func(network netip.Prefix) { e.String(network.String()) })
	})
}

func (e specEncoder) link(link LinkSpec) {
	e.Object(jsonstream.Inline, func() {
		e.ends(link.A, link.B)
		e.unlessZero("bandwidth", link.Bandwidth)
	})
}

func (e specEncoder) flow(flow FlowSpec) {
	e.Object(jsonstream.Inline, func() {
		e.ends(flow.A, flow.B)
		e.Key("rate").Float(flow.Rate)
	})
}

func (e specEncoder) objective(weights map[Term]float64) {
	writeMap(e, "objective", weights, func(term Term, weight float64) { e.Key(term.String()).Float(weight) })
}

func (e specEncoder) identity(id string, count *int) {
	e.Key("id").String(id)
	if count != nil {
		e.Key("count").Int(*count)
	}
}

func (e specEncoder) ends(a, b string) {
	e.Key("a").String(a)
	e.Key("b").String(b)
}

func (e specEncoder) amounts(key string, amounts Amounts) {
	e.Key(key).Object(jsonstream.Inline, func() {
		for _, amount := range amounts {
			e.Key(amount.Resource).Float(amount.Value)
		}
	})
}

func (e specEncoder) optionalAmounts(key string, amounts Amounts) {
	if len(amounts) > 0 {
		e.amounts(key, amounts)
	}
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

func (e specEncoder) flag(key string, set bool) {
	if set {
		e.Key(key).Bool(true)
	}
}

// writeMap writes a map in the order of its keys, unless it is empty.
func writeMap[K cmp.Ordered, V any](e specEncoder, field string, m map[K]V, write func(K, V)) {
	if len(m) == 0 {
		return
	}
	e.Key(field).Object(jsonstream.Inline, func() {
		for _, key := range sortedKeys(m) {
			write(key, m[key])
		}
	})
}
