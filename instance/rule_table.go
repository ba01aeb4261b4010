package instance

import "math"

// Rule is a row of the table that every kind of rule compiles to. It either ties its VMs to one domain of a label,
// or caps what they take in each. Taking a VM away never breaks a rule.
type Rule struct {
	Kind  RuleKind
	Label int32
	VMs   []int32 // each at most once
	// Open lets hosts without the label take the VMs, uncounted.
	Open bool
	// Local promises that the rule holds if it does on each host by itself.
	Local bool

	// Ties makes the placed VMs share one domain. The fields below are then unused.
	Ties bool

	Measure Measure
	Max     int64   // per domain
	Maxes   []int64 // in its place, one for each domain
	// PlacedOnly leaves stranded VMs out. Else arrivals must keep off what those take.
	PlacedOnly bool
	// Slack is by how much all domains together may pass their Max. It needs PlacedOnly, and no watts.
	Slack int64
	// InWaves makes it hold in every wave of a plan, and InRestarts after a failure. The
	// latter needs a Local rule that counts VMs.
	InWaves, InRestarts bool

	// Fields holds the rule's own fields as they were given, without its VMs; nil if it has none.
	Fields *RuleSpec
}

// Uncapped is the Max of a domain that has no limit.
const Uncapped = 1 << 62

// Measure is what a rule adds up. The zero value counts VMs.
type Measure struct {
	Of       Quantity
	Resource int
	Shift    uint8   // bits by which a demand is made coarser, so that the sum over a domain fits an int64
	PerWatt  float64 // units
}

// Quantity tells measures apart.
type Quantity uint8

// The quantities.
const (
	Count  Quantity = iota // of VMs
	Demand                 // for a resource
	Watts                  // of the active hosts; the rule must have all VMs
)

// MaxIn returns the cap on a domain.
func (r *Rule) MaxIn(domain int32) int64 {
	if r.Maxes != nil {
		return r.Maxes[domain]
	}
	return r.Max
}

// Separates reports whether the rule caps the number of its VMs in every domain at Max, and does nothing else.
func (r *Rule) Separates() bool { return r.Spreads() && r.Slack == 0 }

// Spreads is Separates, with or without slack.
func (r *Rule) Spreads() bool { return !r.Ties && !r.Open && r.Measure.Of == Count && r.Maxes == nil }

// Takes returns what VM v adds to a measure other than watts.
func (in *Instance) Takes(m Measure, v int32) int64 {
	if m.Of == Count {
		return 1
	}
	return (in.Demand(v)[m.Resource] + 1<<m.Shift - 1) >> m.Shift
}

// Units returns watts in the measure's units.
func (m Measure) Units(watts float64) int64 { return int64(math.Ceil(watts * m.PerWatt)) }
