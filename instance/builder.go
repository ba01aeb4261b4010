package instance

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Builder assembles an Instance from entries that come in any order. Every reader and generator
// goes through it, so all are held to the same checks and limits.
//
// The zero value is ready to use. The Add methods check what can be checked of one entry, and
// keep none of its slices and maps; Build checks the references among entries. A Builder is
// spent after Build or an error. Errors name the entry as the JSON format does, such as vms[3].
type Builder struct {
	Header

	hosts   hostEntries
	vms     vmEntries
	labels  labelEntries
	filters filterEntries
	rules   ruleEntries
	network networkEntries
	traffic trafficEntries
	tasks   taskEntries
}

// Build resolves all names and returns the finished instance.
func (b *Builder) Build() (*Instance, error) {
	in := &Instance{Name: b.Name, Objective: maps.Clone(b.Objective), Failover: b.Failover}
	steps := []func(*Instance) error{
		b.buildHosts, buildHostLabel, b.buildVMs, b.buildSites, b.buildDemands,
		b.buildFilters, b.buildRules, b.buildGraph, b.buildTraffic, b.buildTimeline, b.buildWorkload,
		checkObjective, b.limitMigrations,
	}
	for _, step := range steps {
		if err := step(in); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (b *Builder) checkCells() error {
	members := b.hosts.members() + b.vms.members()
	resources := max(len(b.hosts.capacity.resources), len(b.hosts.ratios.resources), len(b.vms.demand.resources))
	if resources > 0 && members > MaxCells/resources {
		return fmt.Errorf("%d VMs and hosts × %d resources are more than the limit of %d", members, resources, MaxCells)
	}
	return nil
}

func (b *Builder) limitMigrations(in *Instance) error {
	in.MaxMigrations = Unlimited
	if b.MaxMigrations != nil {
		in.MaxMigrations = *b.MaxMigrations
	}
	if in.MaxMigrations < 0 {
		return fmt.Errorf("max_migrations: must not be negative, but is %d", in.MaxMigrations)
	}
	return nil
}

func checkObjective(in *Instance) error {
	for _, term := range sortedKeys(in.Objective) {
		if err := in.CheckWeight(term, in.Objective[term]); err != nil {
			return at("objective", err)
		}
	}
	return nil
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K {
	if len(m) == 0 {
		return nil // without the allocations of an iterator, as most entries have no such map
	}
	return slices.Sorted(maps.Keys(m))
}
