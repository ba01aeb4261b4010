package instance

import (
	"fmt"
	"slices"
)

// Term is one part of the objective.
type Term uint8

// The terms of the objective, each in its natural unit.
const (
	Power      Term = iota // watts of the active hosts
	Hosts                  // number of active hosts
	Cost                   // summed cost of the active hosts
	Wastage                // resources stranded on the active hosts
	Imbalance              // variance of utilization
	Traffic                // rate × hops
	Remote                 // VMs outside their nearest site
	Migrations             // VMs that leave their current host
	TermCount              // the number of terms
)

var termNames = [TermCount]string{"power", "hosts", "cost", "wastage", "imbalance", "traffic", "remote", "migrations"}

func (t Term) String() string { return enumName(termNames[:], t) }

// ParseTerm returns the term with the given name.
func ParseTerm(name string) (Term, error) { return parseEnum[Term](termNames[:], name, "term") }

// CanPrice reports whether the instance has the data that a term needs. Migrations need none:
// without a current placement they are 0, so that Fresh leaves an objective valid.
func (in *Instance) CanPrice(t Term) bool { return t < TermCount && in.lacks(t) == "" }

// CheckWeight returns an error that says why, if t cannot have the given weight.
func (in *Instance) CheckWeight(t Term, weight float64) error {
	if t >= TermCount {
		return fmt.Errorf("unknown term %d", t)
	}
	if missing := in.lacks(t); missing != "" && weight > 0 {
		return fmt.Errorf("%v cannot be weighed: %s", t, missing)
	}
	return at("the weight of "+t.String(), checkNumber(weight))
}

// lacks says what keeps a term from being priced, or nothing.
func (in *Instance) lacks(t Term) string {
	hostWithout := func(field string, isWithout func(HostType) bool) string {
		hostType := slices.IndexFunc(in.HostTypes, isWithout)
		if hostType < 0 {
			return ""
		}
		h := slices.IndexFunc(in.Hosts, func(host Host) bool { return int(host.Type) == hostType })
		return fmt.Sprintf("host %q has no %q", in.Hosts[h].ID, field)
	}
	switch {
	case t == Power:
		return hostWithout("power", func(t HostType) bool { return t.Curve == nil })
	case t == Cost:
		return hostWithout("cost", func(t HostType) bool { return !t.HasCost })
	case t == Traffic && in.Traffic == nil:
		return `the instance has no "traffic"`
	case t == Remote && len(in.Sites) == 0:
		return `the instance has no "sites"`
	}
	return ""
}

// Terms holds one number for each term: its value or its weight.
type Terms [TermCount]float64

// Of returns the values of some terms.
func (t Terms) Of(terms []Term) []float64 {
	values := make([]float64, len(terms))
	for i, term := range terms {
		values[i] = t[term]
	}
	return values
}

// Dot returns the sum of the values t under the given weights.
func (t Terms) Dot(weights Terms) float64 {
	total := 0.0
	for term, value := range t {
		total += value * weights[term]
	}
	return total
}
