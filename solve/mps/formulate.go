package mps

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// largestCoefficient keeps amounts such as bytes within the range that solvers scale well.
const largestCoefficient = 1e6

// formulation builds the program of a problem. Names count from 1, and hold none of the user's text.
type formulation struct {
	problem     *placement.Problem
	program     *Program
	assignments [][]*column // by VM and host; nil where the VM may not run
	uses        [][]*row    // by VM and host: the row that makes the host active for it
	active      []*column   // by host
}

func formulate(p *placement.Problem) (*Program, error) {
	f := formulation{problem: p, program: &Program{instance: p.Instance}}
	for v := range int32(len(p.VMs)) {
		if err := f.addVM(v); err != nil {
			return nil, err
		}
	}
	for h := range int32(len(p.Hosts)) {
		f.addHost(h)
	}
	for i, rule := range p.Rules {
		switch {
		case rule.Ties:
			f.addTie(i, rule)
		case rule.Slack > 0:
			f.addSpread(i, rule)
		default:
			f.addCap(i, rule)
		}
	}
	if p.Running() && p.MaxMigrations != instance.Unlimited {
		f.limitMigrations()
	}
	for h := int32(0); p.Failover && int(h) < len(p.Hosts); h++ {
		f.addFailure(h)
	}
	return f.program, nil
}

func (f *formulation) addVM(v int32) error {
	placed := f.program.row(equal, 1, "place%d", v+1)
	assignments := make([]*column, len(f.problem.Hosts))
	for h := range int32(len(f.problem.Hosts)) {
		if f.problem.Allows(v, h) {
			assignments[h] = f.program.column(binary, f.problem.AssignmentCost(v, h), "x%d_%d", v+1, h+1)
			assignments[h].add(placed, 1)
		}
	}
	if !slices.ContainsFunc(assignments, func(assignment *column) bool { return assignment != nil }) {
		return fmt.Errorf("the MPS export cannot express unplaced VMs, and no host can take VM %q", f.problem.VMs[v].ID)
	}
	f.assignments, f.uses = append(f.assignments, assignments), append(f.uses, make([]*row, len(f.problem.Hosts)))
	return nil
}

func (f *formulation) addHost(h int32) {
	idle := f.problem.RunningCost(f.problem.Hosts[h].Type, make([]int64, len(f.problem.Resources)))
	active := f.program.column(binary, idle, "y%d", h+1)
	f.active = append(f.active, active)
	if f.problem.Hosts[h].AlwaysOn {
		active.add(f.program.row(equal, 1, "on%d", h+1), 1)
	}
	for v, assignments := range f.assignments {
		if assignments[h] != nil {
			f.uses[v][h] = f.program.precede(active, assignments[h], "use%d_%d", v+1, h+1)
		}
	}
	for r, limit := range f.problem.TypeOf(h).Limit {
		if limit > 0 {
			f.addLimit(f.program.row(atMost, 0, "fit%d_%d", h+1, r+1), h, r, f.assignments)
		}
	}
	if f.problem.Weights[instance.Power] > 0 && f.problem.CPU != instance.None &&
		f.problem.TypeOf(h).Full[f.problem.CPU] > 0 {
		f.addPower(h)
	}
}

// addLimit makes a row keep host h within its limit of resource r, under the VMs that some tables of columns put on it.
func (f *formulation) addLimit(to *row, h int32, r int, tables ...[][]*column) {
	limit := float64(f.problem.TypeOf(h).Limit[r])
	unit := max(1, limit/largestCoefficient)
	for _, table := range tables {
		f.addLoad(to, table, h, r, unit)
	}
	f.active[h].add(to, -limit/unit)
}

// addLoad adds to a row what a table of columns by VM and host puts on host h of resource r, in the given unit.
func (f *formulation) addLoad(to *row, table [][]*column, h int32, r int, unit float64) {
	for v, columns := range table {
		columns[h].add(to, float64(f.problem.Demand(int32(v))[r])/unit)
	}
}

// addPower spreads a host's CPU load over the pieces of its curve. A convex curve fills from the
// left by itself; any other needs a binary at each joint, which opens a piece once the last is full.
func (f *formulation) addPower(h int32) {
	points := f.problem.TypeOf(h).Curve.Points
	rises := make([]float64, len(points)-1)
	for k := range rises {
		rises[k] = points[k+1] - points[k]
	}
	load := f.program.row(equal, 0, "load%d", h+1)
	f.addLoad(load, f.assignments, h, f.problem.CPU, f.problem.TypeOf(h).Full[f.problem.CPU]/float64(len(rises)))
	convex := slices.IsSorted(rises)
	var previous *column
	for k, rise := range rises {
		piece := f.program.column(share, f.problem.Weights[instance.Power]*rise, "p%d_%d", h+1, k+1)
		piece.add(load, -1)
		if k > 0 && !convex {
			joint := f.program.column(binary, 0, "j%d_%d", h+1, k)
			f.program.precede(previous, joint, "full%d_%d", h+1, k)
			f.program.precede(joint, piece, "open%d_%d", h+1, k+1)
		}
		previous = piece
	}
}

func (f *formulation) addCap(i int, rule instance.Rule) {
	for _, domain := range f.domains(rule) {
		most := float64(rule.MaxIn(domain))
		if rule.MaxIn(domain) == instance.Uncapped {
			continue
		}
		unit := max(1, most/largestCoefficient)
		crowd := f.program.row(atMost, most/unit, "%v%d_%d", rule.Kind, i+1, domain+1)
		for _, v := range rule.VMs {
			f.addPresence(crowd, v, rule.Label, domain, float64(f.problem.Takes(rule.Measure, v))/unit)
		}
	}
}

// addSpread counts the domains that have a VM, as all further VMs there use up the slack.
func (f *formulation) addSpread(i int, rule instance.Rule) {
	enough := f.program.row(atMost, float64(rule.Slack)-float64(len(rule.VMs)), "%v%d", rule.Kind, i+1)
	for _, domain := range f.domains(rule) {
		used, held := f.program.column(share, 0, "u%d_%d", i+1, domain+1),
			f.program.row(atMost, 0, "held%d_%d", i+1, domain+1)
		used.add(enough, -1)
		used.add(held, 1)
		for _, v := range rule.VMs {
			f.addPresence(held, v, rule.Label, domain, -1)
		}
	}
}

// addTie has each VM in a domain exactly if the one before it is.
func (f *formulation) addTie(i int, rule instance.Rule) {
	for _, domain := range f.domains(rule) {
		for k := 1; k < len(rule.VMs); k++ {
			same := f.program.row(equal, 0, "with%d_%d_%d", i+1, domain+1, rule.VMs[k]+1)
			f.addPresence(same, rule.VMs[k], rule.Label, domain, 1)
			f.addPresence(same, rule.VMs[k-1], rule.Label, domain, -1)
		}
	}
}

// domains returns the values of a rule's label that some host has.
func (f *formulation) domains(rule instance.Rule) []int32 {
	held := map[int32]bool{}
	for _, domain := range f.problem.Labels[rule.Label].Domain {
		held[domain] = true
	}
	delete(held, instance.None)
	return slices.Sorted(maps.Keys(held))
}

// addPresence adds to a row whether VM v runs in a domain, times sign.
func (f *formulation) addPresence(to *row, v, label, domain int32, sign float64) {
	for _, h := range f.problem.HostsIn(label, domain) {
		f.assignments[v][h].add(to, sign)
	}
}

func (f *formulation) limitMigrations() {
	moves := f.program.row(atMost, float64(f.problem.MaxMigrations), "moves")
	for v, vm := range f.problem.VMs {
		for h, assignment := range f.assignments[v] {
			if vm.Current != instance.None && vm.Current != int32(h) {
				assignment.add(moves, 1)
			}
		}
	}
}
