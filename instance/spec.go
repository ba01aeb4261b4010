package instance

import (
	"errors"
	"iter"
	"net/netip"
	"slices"
)

// Spec describes an instance as its JSON file does: by names, with counted entries, unchecked.
// Its long lists are sequences, so that millions of VMs can be built or written as they are made;
// slices.Values turns a slice into one, and nil stands for a list that is left out.
// A sequence may reuse the slices and maps of one entry for the next.
type Spec struct {
	Header
	Hosts   iter.Seq[HostSpec]
	VMs     iter.Seq[VMSpec]
	Rules   iter.Seq[RuleSpec]
	Graph   *GraphSpec
	Traffic iter.Seq[FlowSpec]
	Tasks   iter.Seq[TaskSpec]
}

// Header holds the parts of an instance that stay small however large it is.
type Header struct {
	Name       string
	Curves     []Curve // an Exponent of 0 stands for 1
	Overcommit Amounts
	Sites      []SiteSpec
	Objective  map[Term]float64
	Execution  Execution
	Faults     []FaultSpec
	// MaxMigrations, if set, limits the moves of the migration plan.
	MaxMigrations *int
	// Failover asks that the VMs of any one failed host can restart on the others.
	Failover bool
	// Timeline, if set, lets the VMs have traces and lifetimes.
	Timeline *TimelineSpec
}

// TimelineSpec divides the time of a simulation into equal steps.
type TimelineSpec struct {
	Interval float64 `key:"interval,required"` // the seconds of one step
	Steps    int     `key:"steps,required"`
}

// Amount is a quantity, or a ratio, of one resource.
type Amount struct {
	Resource string
	Value    float64
}

// Amounts names each resource at most once.
type Amounts []Amount

// HostSpec describes one host or, with a Count, the hosts ID-1 to ID-Count.
type HostSpec struct {
	ID          string            `key:"id,required"`
	Count       *int              `key:"count,omitempty"`
	Capacity    Amounts           `key:"capacity,required"`
	Overcommit  Amounts           `key:"overcommit,omitempty"`
	Power       string            `key:"power,omitempty"` // the name of a curve
	Cost        *float64          `key:"cost,omitempty"`
	Cores       int               `key:"cores,positive,omitempty"` // 0 if unknown
	BootSeconds float64           `key:"boot_seconds,omitempty"`
	State       HostState         `key:"state,omitempty"`
	AlwaysOn    bool              `key:"always_on,omitempty"`
	Labels      map[string]string `key:"labels,omitempty"`
	Dormant     []string          `key:"dormant,omitempty"` // templates and powered-off VMs on it; not with a Count
	_           struct{}          `key:"meta"`
}

// VMSpec describes one VM or, with a Count, the VMs ID-1 to ID-Count.
type VMSpec struct {
	ID       string
	Count    *int
	Demand   Amounts
	Host     string // where it runs now, or empty
	Pinned   bool
	IP       netip.Addr
	Requires map[string][]string // label → values
	Avoids   map[string][]string
	Price    float64 // of a second of work on tasks

	// The rest needs a Timeline.
	Trace            []float64 // the percent of its cpu demand that it uses in each step; nil stands for 100 throughout
	Start            int       // the step in which it arrives
	Lifetime         int       // in steps; 0 stands for all that remain
	MigrationSeconds float64   // 0 stands for DefaultMigrationSeconds
}

// SiteSpec describes a site by the networks of the users near it.
type SiteSpec struct {
	ID       string         `key:"id,required"`
	Networks []netip.Prefix `key:"networks,required"`
}

// GraphSpec describes the network.
type GraphSpec struct {
	Switches []string           `key:"switches"`
	Links    iter.Seq[LinkSpec] `key:"links"`
}

// LinkSpec joins two hosts or switches. The id of a counted entry stands for all of its hosts.
type LinkSpec struct {
	A         string  `key:"a,required"`
	B         string  `key:"b,required"`
	Bandwidth float64 `key:"bandwidth,positive,omitempty"` // 0 stands for 1
}

// FlowSpec is undirected traffic between two single VMs.
type FlowSpec struct {
	A, B string
	Rate float64
}

// Build validates s and returns the instance that it describes.
func (s *Spec) Build() (*Instance, error) {
	b := Builder{Header: s.Header}
	b.traffic.present = s.Traffic != nil
	err := errors.Join(addAll(s.Hosts, b.AddHost), addAll(s.VMs, b.AddVM),
		addAll(s.Rules, b.AddRule), addAll(s.Traffic, b.AddFlow), addAll(s.Tasks, b.AddTask))
	if s.Graph != nil {
		b.network.present = true
		err = errors.Join(err, addAll(slices.Values(s.Graph.Switches), b.AddSwitch), addAll(s.Graph.Links, b.AddLink))
	}
	if err != nil {
		return nil, err
	}
	return b.Build()
}

func addAll[T any](entries iter.Seq[T], add func(T) error) error {
	if entries == nil {
		return nil
	}
	for entry := range entries {
		if err := add(entry); err != nil {
			return err
		}
	}
	return nil
}
