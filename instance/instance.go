// Package instance describes a placement problem: hosts, VMs, rules, network and objective.
//
// An Instance is validated once, when it is read or built, and is then frozen: workers share it
// without locks, so nothing may change its fields or the slices behind them.
// Hosts and VMs are known by their index in Hosts and VMs.
package instance

import (
	"cmp"
	"math"
	"net/netip"
	"slices"

	"github.com/vmpack/vmpack/instance/topology"
)

// None stands where an index is absent: no host, no site, no such label.
const None = -1

// Unlimited is the MaxMigrations of an instance that sets none.
const Unlimited = math.MaxInt

// Instance is a validated placement problem with its counted entries expanded.
type Instance struct {
	Name      string
	Resources []Resource
	CPU       int // index of the resource "cpu", which drives power, or None
	HostTypes []HostType
	Hosts     []Host
	VMs       []VM
	Demands   []int64     // VMs × Resources, in each resource's Unit; see Demand
	Oversized []Oversized // by resource, then by VM; see Amount
	Labels    []Label     // Labels[HostLabel] gives every host a value of its own
	Filters   []Filter
	Rules     []Rule
	Sites     []Site
	Graph     *topology.Graph  // nil without a graph; node h is host h, and the switches follow
	Traffic   []Flow           // nil if the instance says nothing of traffic
	Timeline  *Timeline        // nil if the instance says nothing of time
	Workload  *Workload        // nil if it says nothing of tasks or faults
	Objective map[Term]float64 // the weights that the user stated; empty for the default

	MaxMigrations int  // the most moves in a plan, or Unlimited
	Failover      bool // whether the VMs of any one failed host must be able to restart on the others

	DormantVMs map[int32][]string // by host; see Dormant
}

// Resource is one dimension of capacity and demand.
type Resource struct {
	Name string
	// Unit is the amount, in the user's units, that the integer 1 stands for.
	// Fit is decided on those integers, so it never depends on the order of a sum.
	Unit float64
}

// HostType is what interchangeable hosts share. Its slices have one element per resource.
type HostType struct {
	Name     string
	Count    int       // hosts of this type
	Capacity []float64 // as the user gave it
	Ratios   []float64 // of overcommit
	Full     []float64 // the load at 100 % utilization, in Units; 0 for a resource that the type lacks
	Limit    []int64   // the most that its VMs may take together, in Units
	Largest  []int64   // the most that one VM may take, in Units; at most Limit
	Curve    *Curve    // nil without one
	Cost     float64
	HasCost  bool

	Cores       int     // among which its cpu is divided; 0 if unknown
	BootSeconds float64 // that it takes to switch on
}

// measure states the limits of resource r in the unit of a scale.
func (t *HostType) measure(r int, s scale) {
	capacity, ratio := t.Capacity[r], t.Ratios[r]
	t.Full[r] = capacity * max(1, ratio) / s.unit
	t.Limit[r] = s.capacity(capacity * ratio)
	t.Largest[r] = min(s.capacity(capacity), t.Limit[r])
}

// HostState says which VMs a host may hold.
type HostState uint8

// The states of a host.
const (
	On     HostState = iota // takes any VM
	Cordon                  // takes no VM that is not on it now
	Drain                   // must end empty
)

var stateNames = []string{On: "on", Cordon: "cordon", Drain: "drain"}

func (s HostState) String() string { return enumName(stateNames, s) }

// Host is one machine.
type Host struct {
	ID       string
	Type     int32 // index into HostTypes
	Site     int32 // index into Sites, or None
	State    HostState
	AlwaysOn bool
}

// VM is one virtual machine.
type VM struct {
	ID      string
	Current int32 // the host that it runs on now, or None
	Site    int32 // its nearest site, or None without an address or without sites
	Filter  int32 // index into Filters, or None
	Pinned  bool  // true only with a Current host
}

// Demand returns what VM v asks of each resource, in Units.
func (in *Instance) Demand(v int32) []int64 {
	n := len(in.Resources)
	return in.Demands[int(v)*n : (int(v)+1)*n : (int(v)+1)*n]
}

// Oversized is a demand of VMs that are not running, and that no host could take even when empty.
// Their Demand is above every host's Largest, but may be far below the truth.
type Oversized struct {
	Resource    int
	First, Last int32 // VMs
	Amount      float64
}

// Amount returns what VM v asks of resource r in the user's units, for messages and reports.
func (in *Instance) Amount(v int32, r int) float64 {
	i, _ := slices.BinarySearchFunc(in.Oversized, v, func(o Oversized, v int32) int {
		return cmp.Or(cmp.Compare(o.Resource, r), cmp.Compare(o.Last, v))
	})
	if i < len(in.Oversized) && in.Oversized[i].Resource == r && in.Oversized[i].First <= v {
		return in.Oversized[i].Amount
	}
	return float64(in.Demand(v)[r]) * in.Resources[r].Unit
}

// Fresh returns the instance without current hosts and pins. It shares everything else with in.
func (in *Instance) Fresh() *Instance {
	fresh := *in
	fresh.VMs = slices.Clone(in.VMs)
	for v := range fresh.VMs {
		fresh.VMs[v].Current, fresh.VMs[v].Pinned = None, false
	}
	return &fresh
}

// TypeOf returns the type of host h.
func (in *Instance) TypeOf(h int32) *HostType { return &in.HostTypes[in.Hosts[h].Type] }

// Dormant returns the names of the templates and powered-off VMs that sit on host h.
// They take no room, but are out of reach once the host is switched off.
func (in *Instance) Dormant(h int32) []string { return in.DormantVMs[h] }

// Site is a location that VMs like to be near to.
type Site struct {
	ID       string
	Networks []netip.Prefix // of the users near it
}

// Flow is undirected traffic between two different VMs.
type Flow struct {
	A, B int32
	Rate float64
}

// Hops returns the links on the shortest path between two hosts; without a graph, 1 unless they are the same.
func (in *Instance) Hops(a, b int32) int {
	switch {
	case a == b:
		return 0
	case in.Graph == nil:
		return 1
	}
	return in.Graph.Hops(a, b)
}
