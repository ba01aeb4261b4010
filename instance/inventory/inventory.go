// Package inventory turns the export of a running cluster into an instance: [RVTools] for vSphere,
// [Proxmox], and [CSV] for any two tables of hosts and VMs.
//
// The defaults are careful, and they admit the placement of today. Whatever an importer decides or
// leaves out is told in [Import.Notes]; what is ambiguous is an error. Both name the flags of
// "vmpack import", which are the fields of [Options].
package inventory

import (
	"io"

	"github.com/vmpack/vmpack/instance"
)

// File is the content of a file, and the name that messages call it.
type File struct {
	io.Reader
	Name string
}

// Options are what all importers take. The zero value gives the defaults of the command.
type Options struct {
	Decimal       rune      // '.' or ','; 0 leaves it to the numbers of each table
	Clusters      []string  // the only ones to import; nil for all
	HostMap       []Mapping // for the hosts of VMs that match no host by themselves
	SkipUnmatched bool      // leave out the VMs that still match none, instead of failing

	Ratios   map[string]float64 // by resource: allowed load ÷ capacity
	Headroom map[string]float64 // by resource: the share of that load to keep free

	Rules          []instance.RuleSpec // beside those of the export
	Pins           []string            // VMs that must not move
	MoveContainers bool                // although that restarts them

	Curves []instance.Curve // each named after a host or a model
	Watts  []float64        // the points of the curve for all other hosts

	MaxMigrations *int
	// Failover asks for failover or gives it up. Without it, failover is kept for the clusters
	// whose current placement survives the failure of any host.
	Failover *bool
}

// Import is a valid instance, with what a person should know about its making.
type Import struct {
	Spec  *instance.Spec
	Notes []string
}

// The resources and labels that importers give a meaning.
const (
	cpu  = "cpu"  // real use where there is also vcpu; else allocated vCPUs
	vcpu = "vcpu" // allocated vCPUs, against cores
	mem  = "mem"

	clusterLabel = "cluster"
	modelLabel   = "model"
	hostLabel    = "host" // every host has it, with its id
)

// inventory is an export, whatever its format. Each step of finish settles one part of it.
type inventory struct {
	opts      Options
	name      string
	resources []string
	core      string // what a unit of vcpu capacity is called
	hosts     []*host
	listed    []*vm // all of the export
	vms       []*vm // after assemble, the running and new ones that are imported
	clusters  []*cluster
	rules     []rule
	notes     []string
	scanned   []string // the places of the tables that were read
}

type host struct {
	instance.HostSpec // its Capacity has every resource of the inventory, in order

	threads float64  // the most vCPUs of one VM, if the export tells
	cpuUse  *float64 // of the whole host, if the export tells
	counted int      // its VMs, if the table of hosts tells
	cluster *cluster
	vms     []*vm
}

type vm struct {
	instance.VMSpec // its Demand has every resource of the inventory, in order

	name, key   string // the key tells VMs of one name apart
	hostName    string // as the table of VMs spells it
	clusterName string
	isNew       bool // it runs nowhere yet
	dormant     bool
	host        *host
}

type cluster struct {
	name  string // empty if the export knows no clusters
	hosts []*host
}

// finish takes an inventory whose VMs are on their hosts through the steps that all formats share.
func (inv *inventory) finish() (*Import, error) {
	for _, step := range []func() error{inv.mergeRules, inv.setLimits, inv.setPower} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	in, err := inv.spec().Build()
	if err == nil && inv.opts.Failover == nil {
		err = inv.decideFailover(in)
	}
	if err != nil {
		return nil, err
	}
	return &Import{inv.spec(), inv.notes}, nil
}
