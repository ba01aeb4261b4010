package instance

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/vmpack/vmpack/internal/suggest"
)

// limitRule caps, in each domain, the demand of the VMs for a resource or the watts of the active hosts.
var limitRule = ruleKind{
	name: "limit", optional: []string{"vms", "hosts", "resource", "term", "max", "share"},
	compile: compileLimit, check: checkLimitRule,
	example: func(e RuleExample) RuleSpec {
		switch amount := 0.5 + e.Rand.Float64(); e.Rand.IntN(3) {
		case 0:
			return RuleSpec{VMs: e.VMs, Resource: e.Resource, Max: new(math.Round(amount * e.Amount / 2))}
		case 1:
			if e.Watts > 0 {
				return RuleSpec{Term: Power.String(), Max: new(math.Round(amount * 1.5 * e.Watts))}
			}
		}
		return RuleSpec{Resource: e.Resource, Share: new(0.5 + e.Rand.Float64()/2)}
	},
}

func compileLimit(c *ruleCompiler, spec *RuleSpec, rule *Rule) error {
	switch {
	case (spec.Resource == "") == (spec.Term == ""):
		return errors.New(`a limit needs either a "resource" or "term": "power"`)
	case (spec.Share == nil) == (spec.Max == nil && spec.MaxOf == nil):
		return errors.New(`a limit needs either "max" or "share"`)
	}
	rule.Open, rule.Local = true, rule.Label == HostLabel
	if err := c.narrow(rule, spec.Hosts); err != nil {
		return err
	}
	measure := measureDemand
	if spec.Term != "" {
		measure = measureWatts
	}
	unit, err := measure(c.Instance, spec, rule)
	if err != nil {
		return err
	}
	if err := checkMaxima(c.Labels[rule.Label], spec); err != nil {
		return err
	}
	for _, most := range maxima(c.Instance, spec, rule) {
		rule.Maxes = append(rule.Maxes, int64(min(most/unit*tolerance, Uncapped)))
	}
	return checkAlwaysOn(c.Instance, rule)
}

// checkAlwaysOn refuses a limit on power that no placement can keep.
func checkAlwaysOn(in *Instance, rule *Rule) error {
	left := slices.Clone(rule.Maxes)
	for h := int32(0); rule.Measure.Of == Watts && int(h) < len(in.Hosts); h++ {
		domain := in.DomainOn(rule, h)
		if domain == None || !in.Hosts[h].AlwaysOn {
			continue
		}
		left[domain] -= rule.Measure.Units(in.TypeOf(h).Curve.Watts(0))
		if left[domain] < 0 {
			return fmt.Errorf("max: the always_on hosts up to %q draw more than that when they are empty", in.Hosts[h].ID)
		}
	}
	return nil
}

// measureDemand and measureWatts fill in the rule's measure, and return the amount that 1 stands for.
func measureDemand(in *Instance, spec *RuleSpec, rule *Rule) (unit float64, err error) {
	r := resourceNamed(in, spec.Resource)
	if r < 0 {
		var names []string
		for _, resource := range in.Resources {
			names = append(names, resource.Name)
		}
		return 0, at("resource", suggest.Unknown("resource", spec.Resource, names))
	}
	total := 0.0
	for _, v := range rule.VMs {
		total += float64(in.Demand(v)[r])
	}
	shift := bits.Len64(uint64(total / fullScale))
	rule.Measure, rule.InWaves = Measure{Of: Demand, Resource: r, Shift: uint8(shift)}, true
	return math.Ldexp(in.Resources[r].Unit, shift), nil
}

func measureWatts(in *Instance, spec *RuleSpec, rule *Rule) (unit float64, err error) {
	switch {
	case spec.Term != Power.String():
		return 0, fmt.Errorf(`term: must be "power", but is %.80q`, spec.Term)
	case !in.CanPrice(Power):
		return 0, fmt.Errorf("term: power cannot be limited: %s", in.lacks(Power))
	case spec.Share != nil:
		return 0, errors.New(`share: a limit on power needs "max", in watts`)
	case len(rule.VMs) < len(in.VMs):
		return 0, errors.New(`vms: a limit on power counts whole hosts; leave it out, and choose them with "hosts"`)
	}
	total := 1.0
	for _, t := range in.HostTypes {
		total += float64(t.Count) * t.Curve.Watts(1)
	}
	_, exponent := math.Frexp(total)
	rule.Measure = Measure{Of: Watts, PerWatt: fullScale / math.Ldexp(1, exponent)}
	return 1 / rule.Measure.PerWatt, nil
}

func resourceNamed(in *Instance, name string) int {
	return slices.IndexFunc(in.Resources, func(r Resource) bool { return r.Name == name })
}

func checkMaxima(label Label, spec *RuleSpec) error {
	if spec.Max != nil {
		return at("max", checkNumber(*spec.Max))
	}
	if spec.Share != nil {
		return at("share", checkNumber(*spec.Share))
	}
	known := map[string]bool{}
	for _, value := range label.Values {
		known[value] = true
	}
	for _, value := range sortedKeys(spec.MaxOf) {
		if !known[value] {
			return fmt.Errorf("max: no host has the value %.80q of the label %q%s",
				value, label.Key, suggest.Hint(value, label.Values))
		}
		if err := checkNumber(spec.MaxOf[value]); err != nil {
			return at("max."+value, err)
		}
	}
	return nil
}

// maxima returns the limit of each domain, in the user's units.
func maxima(in *Instance, spec *RuleSpec, rule *Rule) []float64 {
	label := in.Labels[rule.Label]
	most := make([]float64, len(label.Values))
	for domain, value := range label.Values {
		if own, given := spec.MaxOf[value]; given {
			most[domain] = own
		} else if spec.MaxOf != nil {
			most[domain] = math.Inf(1)
		} else if spec.Max != nil {
			most[domain] = *spec.Max
		}
	}
	for h, r := 0, resourceNamed(in, spec.Resource); spec.Share != nil && h < len(in.Hosts); h++ {
		if domain := label.Domain[h]; domain != None {
			most[domain] += *spec.Share * in.TypeOf(int32(h)).Capacity[r]
		}
	}
	return most
}

func checkLimitRule(c *ruleCheck, spec *RuleSpec, rule *Rule) {
	const rounding = 1 + 1e-10 // of sums of floats
	most, unit := maxima(c.Instance, spec, rule), spec.Resource
	hold := func(domain, _ int32, t domainTally) {
		if t.exceeds(most[domain] * rounding) {
			c.brokenf("%s takes %.12g %s, over its limit of %.12g",
				c.place(rule, domain), t.placed+t.stranded, unit, most[domain])
		}
	}
	if r := resourceNamed(c.Instance, spec.Resource); spec.Term == "" {
		c.eachDomain(rule, func(v int32) float64 { return c.Amount(v, r) }, hold)
		return
	}
	unit = "watts"
	for domain, t := range wattsByDomain(c, rule) {
		hold(int32(domain), None, t)
	}
}

// wattsByDomain leaves out the domains that hold no placed VM and no host on standby, as no placement can help them.
func wattsByDomain(c *ruleCheck, rule *Rule) []domainTally {
	loads, on := make([]domainTally, len(c.Hosts)), make([]bool, len(c.Hosts))
	tallies := make([]domainTally, len(c.Labels[rule.Label].Values))
	used := make([]bool, len(tallies))
	for v := range int32(len(c.VMs)) {
		h, cpu := c.runsOn(v), 0.0
		domain := c.DomainOn(rule, h)
		if domain == None {
			continue
		}
		if c.CPU != None {
			cpu = float64(c.Demand(v)[c.CPU])
		}
		on[h] = true
		if c.assignment[v] == None {
			loads[h].stranded += cpu
			continue
		}
		loads[h].placed += cpu
		used[domain], tallies[domain].arrivals = true, tallies[domain].arrivals || h != c.VMs[v].Current
	}
	for h := range int32(len(c.Hosts)) {
		domain, t, standby := c.DomainOn(rule, h), c.TypeOf(h), c.standby != nil && c.standby[h] && !on[h]
		if domain == None || (!on[h] && !standby && !c.Hosts[h].AlwaysOn) {
			continue
		}
		perCPU := 0.0
		if c.CPU != None && t.Full[c.CPU] > 0 {
			perCPU = 1 / t.Full[c.CPU]
		}
		watts := t.Curve.Watts(loads[h].placed * perCPU)
		tallies[domain].placed += watts
		tallies[domain].stranded += t.Curve.Watts((loads[h].placed+loads[h].stranded)*perCPU) - watts
		used[domain] = used[domain] || (standby && !c.Hosts[h].AlwaysOn)
	}
	for domain := range tallies {
		if !used[domain] {
			tallies[domain] = domainTally{}
		}
	}
	return tallies
}
