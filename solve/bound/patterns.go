package bound

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/internal/lp"
	"github.com/vmpack/vmpack/solve/placement"
)

// Pattern is one way to fill a host of a class.
type Pattern struct {
	Class int
	Sizes []lp.Entry // how many VMs of each Size, by ascending index
	Cost  float64

	key string
}

// Patterns is the LP of Gilmore and Gomory, whose columns are generated as they are needed:
//
//	minimize   Σ cost(pattern) · hosts(pattern) + Σ closing(tier) · closed(tier)
//	subject to the patterns hold every size as often as there are VMs of it
//	           a class's patterns and closed hosts add up to its hosts
//
// Take and Release fix whole hosts, after which the LP is that of the remaining VMs.
type Patterns struct {
	*Relaxation
	Sizes []Size

	sizeOf   []int32
	program  *lp.Program
	first    int        // the column of patterns[0]; those before it are shortfalls and closed hosts
	patterns []*Pattern // per column from first
	shelved  []*Pattern // no longer columns, as they hold VMs that are taken
	released bool       // since the last solve
	known    map[string]bool
	needed   []int     // per size: VMs not yet in a taken pattern
	taken    []int     // per class: hosts
	active   []span    // per class: how many of its hosts may be active
	spent    float64   // on those hosts
	jitter   []float64 // per size: lowers its row a little, against degeneracy
	load     []int64   // scratch
	pricer   *pricer
}

const (
	mostSizes          = 1500
	mostPatternClasses = 500
	// shortfallCost is what leaving a VM out costs, in the dearest hosts; it keeps the LP feasible.
	shortfallCost = 4
)

// NewPatterns returns nil if there are too many different VMs or host types for the LP, or nothing to pack.
func (r *Relaxation) NewPatterns() *Patterns {
	sizes, sizeOf := r.sizes(mostSizes)
	if sizes == nil || len(r.Classes) == 0 || len(r.Limits) == 0 || len(r.Classes) > mostPatternClasses {
		return nil
	}
	m := &Patterns{
		Relaxation: r, Sizes: sizes, sizeOf: sizeOf, known: map[string]bool{}, taken: make([]int, len(r.Classes)),
		load: make([]int64, len(r.Limits)), program: lp.New(make([]lp.Range, len(sizes)+len(r.Classes))),
	}
	dearest := 1.0
	for _, class := range r.Classes {
		dearest = max(dearest, class.peak()/r.costScale)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for i, size := range sizes {
		m.needed, m.jitter = append(m.needed, len(size.VMs)), append(m.jitter, 1e-6*rng.Float64())
		m.program.AddColumn(shortfallCost*dearest, lp.AtLeast(0), []lp.Entry{{Index: int32(i), Value: 1}})
	}
	for c := range r.Classes {
		r.addClosing(m.program, c, len(sizes)+c, -1)
		m.active = append(m.active, span{0, len(r.Classes[c].Hosts)})
	}
	m.first = m.program.Columns()
	for c := range r.Classes {
		m.add(m.newPattern(c, nil))
	}
	m.pricer = newPricer(m)
	return m
}

// newPattern takes the size of each VM on the host.
func (m *Patterns) newPattern(class int, sizes []int32) *Pattern {
	pattern := &Pattern{Class: class, Cost: m.cost(class, sizes)}
	for _, i := range slices.Sorted(slices.Values(sizes)) {
		if n := len(pattern.Sizes); n == 0 || pattern.Sizes[n-1].Index != i {
			pattern.Sizes = append(pattern.Sizes, lp.Entry{Index: i})
		}
		pattern.Sizes[len(pattern.Sizes)-1].Value++
	}
	return pattern
}

func (m *Patterns) cost(class int, sizes []int32) float64 {
	if m.Flat {
		return m.Classes[class].idle()
	}
	clear(m.load)
	for _, i := range sizes {
		for k, amount := range m.Sizes[i].Demand {
			m.load[k] += amount
		}
	}
	return m.Problem.RunningCost(m.Classes[class].Type, m.load)
}

func (p *Pattern) encode() string {
	key := binary.AppendUvarint(nil, uint64(p.Class))
	for _, e := range p.Sizes {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(e.Index)), uint64(e.Value))
	}
	return string(key)
}

// add makes a pattern a column, and reports false if it is one already.
func (m *Patterns) add(p *Pattern) bool {
	if p.key == "" {
		p.key = p.encode()
	}
	if m.known[p.key] {
		return false
	}
	m.known[p.key], m.patterns = true, append(m.patterns, p)
	entries := append(slices.Clip(p.Sizes), lp.Entry{Index: int32(len(m.Sizes) + p.Class), Value: 1})
	m.program.AddColumn(p.Cost/m.costScale, lp.AtLeast(0), entries)
	return true
}

// Learn adds the patterns of a placement's hosts, or of a sample of them.
func (m *Patterns) Learn(s *placement.State) {
	var sizes []int32
	stride := 1 + len(s.Active())/(4*len(m.Sizes)+4*len(m.Classes))
	for c, class := range m.Classes {
		for i := 0; i < len(class.Hosts); i += stride {
			if h := class.Hosts[i]; len(s.VMsOn(h)) > 0 && !s.HasStranded(h) {
				sizes = sizes[:0]
				for _, v := range s.VMsOn(h) {
					sizes = append(sizes, m.sizeOf[v])
				}
				m.add(m.newPattern(c, sizes))
			}
		}
	}
}

// Use is a pattern and the hosts, not always whole, that the LP fills with it.
type Use struct {
	*Pattern
	Hosts float64
}

// Solution returns the patterns of the last solve that hold a needed VM, most used first.
func (m *Patterns) Solution() []Use {
	var uses []Use
	for i, p := range m.patterns {
		if hosts := m.program.Value(m.first + i); hosts > 1e-4 && m.Spare(p.Class) > 0 &&
			slices.ContainsFunc(p.Sizes, func(e lp.Entry) bool { return m.needed[e.Index] > 0 }) {
			uses = append(uses, Use{p, hosts})
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Compare(b.Hosts, a.Hosts) })
	return uses
}

// Spare returns the hosts of a class that may still be taken.
func (m *Patterns) Spare(class int) int { return m.active[class].high - m.taken[class] }

// Wanted reports whether all the VMs of a pattern, and a host for it, are still to be had.
func (m *Patterns) Wanted(p *Pattern) bool {
	return m.Spare(p.Class) > 0 && !slices.ContainsFunc(p.Sizes, func(e lp.Entry) bool {
		return m.needed[e.Index] < int(e.Value)
	})
}

// Take fixes hosts with a pattern. It returns the pattern without the VMs that were no longer needed,
// and lowers hosts to as many as there are VMs and spare hosts for, but not under one.
func (m *Patterns) Take(p *Pattern, hosts int) (*Pattern, int) {
	var sizes []int32
	hosts = min(hosts, m.Spare(p.Class))
	for _, e := range p.Sizes {
		if copies := min(int(e.Value), m.needed[e.Index]); copies > 0 {
			sizes = append(sizes, slices.Repeat([]int32{e.Index}, copies)...)
			hosts = min(hosts, m.needed[e.Index]/copies)
		}
	}
	if len(sizes) == 0 {
		return p, 0
	}
	p = m.newPattern(p.Class, sizes)
	m.Release(p, -hosts)
	return p, hosts
}

// Release undoes a Take, given what that returned.
func (m *Patterns) Release(p *Pattern, hosts int) {
	m.released = m.released || hosts > 0
	m.taken[p.Class] -= hosts
	m.spent -= float64(hosts) * p.Cost
	for _, e := range p.Sizes {
		m.needed[e.Index] += hosts * int(e.Value)
	}
}
