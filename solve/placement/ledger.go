package placement

import (
	"maps"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// Ledger is room and counts that VMs take for a while, by themselves or beside a State: on both hosts of a migration,
// or where they restart. It may hold a VM more than once.
type Ledger struct {
	problem *Problem
	beside  *State // or nil
	binds   func(*instance.Rule) bool
	load    []int64          // hosts × resources
	used    map[uint64]int64 // per rule and domain
}

// NewMigrationLedger returns an empty ledger for the rules that hold during migrations. The state may be nil.
func NewMigrationLedger(p *Problem, beside *State) *Ledger {
	return newLedger(p, beside, func(r *instance.Rule) bool { return r.InWaves })
}

// NewRestartLedger returns an empty ledger for the rules that hold after a failure.
func NewRestartLedger(beside *State) *Ledger {
	return newLedger(beside.Problem, beside, func(r *instance.Rule) bool { return r.InRestarts })
}

func newLedger(p *Problem, beside *State, binds func(*instance.Rule) bool) *Ledger {
	return &Ledger{p, beside, binds, make([]int64, len(p.Hosts)*p.resources), map[uint64]int64{}}
}

// Clone returns an independent copy, beside the same state.
func (l *Ledger) Clone() *Ledger {
	return &Ledger{l.problem, l.beside, l.binds, slices.Clone(l.load), maps.Clone(l.used)}
}

// Add enters VM v on host h (sign 1) or takes it off (−1). A domain that also has its other host, if any, counts it once.
func (l *Ledger) Add(v, h, other int32, sign int64) {
	p, load := l.problem, l.Load(h)
	for r, amount := range p.Demand(v) {
		load[r] += sign * amount
	}
	for _, rule := range p.RulesOf(v) {
		if !l.Enters(rule, other, h) {
			continue
		}
		key := domainKey(rule, p.DomainOf(rule, h))
		l.used[key] += sign * p.Takes(p.Rules[rule].Measure, v)
		if l.used[key] == 0 {
			delete(l.used, key)
		}
	}
}

// Load returns a view of what the ledger's VMs take on host h.
func (l *Ledger) Load(h int32) []int64 {
	return l.load[int(h)*l.problem.resources:][:l.problem.resources]
}

// Room returns what host h has left of resource r.
func (l *Ledger) Room(h int32, r int) int64 { return l.limits(h)[r] - l.Load(h)[r] }

func (l *Ledger) limits(h int32) []int64 {
	if l.beside != nil {
		return l.beside.Free(h)
	}
	return l.problem.TypeOf(h).Limit
}

// Enters reports whether going from one host, or None, to another enters a domain in which a rule binds.
func (l *Ledger) Enters(rule, from, to int32) bool {
	p := l.problem
	if !l.binds(&p.Rules[rule]) {
		return false
	}
	domain := p.DomainOf(rule, to)
	return domain != None && (from == None || p.DomainOf(rule, from) != domain)
}

// Takes reports whether host h has the room for VM v, and the rules allow it to come from another host, or None.
func (l *Ledger) Takes(v, from, h int32) bool {
	load, limits := l.Load(h), l.limits(h)
	for r, amount := range l.problem.Demand(v) {
		if load[r]+amount > limits[r] {
			return false
		}
	}
	return l.BarringRule(v, from, h) == None
}

// BarringRule returns a rule that keeps VM v from coming to host h from another, or None.
func (l *Ledger) BarringRule(v, from, h int32) int32 {
	p := l.problem
	for _, rule := range p.RulesOf(v) {
		if !l.Enters(rule, from, h) {
			continue
		}
		domain := p.DomainOf(rule, h)
		used := l.used[domainKey(rule, domain)] + p.Takes(p.Rules[rule].Measure, v)
		if l.beside != nil {
			used += l.beside.Used(rule, h)
		}
		if used > p.Rules[rule].MaxIn(domain) {
			return rule
		}
	}
	return None
}
