package simulate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

const none = instance.None

// fleet is where the VMs are, for both kinds of workload. It keeps every rule and every resource but
// cpu, of which a host can be asked for more than it has.
type fleet struct {
	ctx         context.Context
	in          *instance.Instance
	behavior    Behavior
	opts        Options
	random      *rand.Rand // the policy's
	machines    []Machine  // per host type
	nominal     []float64  // per VM
	moveSeconds func(v int32) float64
	accounts    *accounts

	state    *placement.State  // has a migrating VM on its target
	at       []int32           // per VM: the host that it runs on
	running  [][]int32         // per host, in order of arrival
	incoming [][]int32         // per host
	outbound []int32           // per VM: its migrations
	leaving  *placement.Ledger // what migrating VMs still take on their sources

	unplaced []Unplaced
	reported []bool // per VM: whether it is in unplaced
}

// migration is a VM on its way to another host.
type migration struct {
	vm, from, to int32
	end          float64
}

func newFleet(ctx context.Context, in *instance.Instance, behavior Behavior, opts Options) (*fleet, error) {
	f := &fleet{
		ctx: ctx, in: in, behavior: behavior, opts: opts, random: opts.random(policyStream),
		machines: machinesOf(in, opts.Model), nominal: nominalCPU(in),
		at: make([]int32, len(in.VMs)), outbound: make([]int32, len(in.VMs)), reported: make([]bool, len(in.VMs)),
		running: make([][]int32, len(in.Hosts)), incoming: make([][]int32, len(in.Hosts)),
	}
	all := make([]instance.VMState, len(in.VMs))
	for v, vm := range in.VMs {
		all[v], f.at[v] = instance.VMState{VM: int32(v), Host: vm.Current, Pinned: vm.Pinned}, vm.Current
		if vm.Current != none {
			f.running[vm.Current] = append(f.running[vm.Current], int32(v))
		}
	}
	rules := in.Snapshot(all)
	rules.Objective, rules.Traffic = map[instance.Term]float64{instance.Migrations: 0}, nil
	if opts.Model.CPUOnly {
		clear(rules.Demands)
	}
	problem, err := placement.NewProblem(rules, nil)
	if err != nil {
		return nil, err
	}
	f.state = problem.Start()
	f.leaving = placement.NewMigrationLedger(problem, f.state)
	return f, nil
}

// timeless returns the instance without what it says of the future.
func (f *fleet) timeless() *instance.Instance {
	in := *f.in
	in.Timeline, in.Workload = nil, nil
	return &in
}

func (f *fleet) machine(h int32) *Machine { return &f.machines[f.in.Hosts[h].Type] }

// admits reports whether VM v may go to host h while the migrations that are under way last.
func (f *fleet) admits(v, h int32) bool {
	s, p, cpu := f.state, f.state.Problem, f.in.CPU
	if h == f.at[v] || !s.Fits(v, h) || f.in.Demand(v)[cpu] > f.in.TypeOf(h).Largest[cpu] {
		return false
	}
	for r, amount := range p.Demand(v) {
		if amount > 0 && amount > f.leaving.Room(h, r) {
			return false
		}
	}
	from := s.Host(v)
	if s.Stranded(v) {
		from = f.at[v]
	}
	return f.leaving.BarringRule(v, from, h) == none
}

// hold makes a migrating VM keep its room and its distance on its source (sign 1), or ends that (sign −1).
func (f *fleet) hold(m migration, sign int32) {
	f.outbound[m.vm] += sign
	f.leaving.Add(m.vm, m.from, m.to, int64(sign))
}

// book reserves room for a migration, if VM v may make it.
func (f *fleet) book(v, to int32) (m migration, booked bool) {
	if f.at[v] == none || f.outbound[v] > 0 && !f.opts.Model.MovesTwice || !f.admits(v, to) {
		return m, false
	}
	m = migration{vm: v, from: f.at[v], to: to}
	f.state.Move(v, to)
	f.hold(m, 1)
	return m, true
}

// bookTogether books the migrations of a group that may only move as a whole, or none of them.
func (f *fleet) bookTogether(moves []migration) bool {
	mark, possible := f.state.Mark(), true
	for _, m := range moves {
		f.state.Remove(m.vm)
		f.hold(m, 1)
	}
	for _, m := range moves {
		possible = possible && f.admits(m.vm, m.to)
		if possible {
			f.state.Move(m.vm, m.to)
		}
	}
	if possible {
		f.state.Keep(mark)
		return true
	}
	f.state.Undo(mark)
	for _, m := range moves {
		f.hold(m, -1)
	}
	return false
}

// startMigration starts one that is booked.
func (f *fleet) startMigration(m *migration) {
	m.end = f.accounts.now + f.moveSeconds(m.vm)
	f.incoming[m.to] = append(f.incoming[m.to], m.vm)
	f.accounts.current().migrations++
}

// abort ends a migration and leaves its VM where it runs.
func (f *fleet) abort(m migration) {
	f.hold(m, -1)
	f.incoming[m.to] = without(f.incoming[m.to], m.vm)
}

// complete ends a migration on its target.
func (f *fleet) complete(m migration) {
	f.abort(m)
	f.runOn(m.vm, m.to)
}

// runOn lets VM v run on host h, or nowhere.
func (f *fleet) runOn(v, h int32) {
	if from := f.at[v]; from != none {
		f.running[from] = without(f.running[from], v)
	}
	f.at[v] = h
	if h != none {
		f.running[h] = append(f.running[h], v)
	}
}

// without keeps the order of the others, on which sums and ties depend.
func without(vms []int32, v int32) []int32 {
	i := slices.Index(vms, v)
	return slices.Delete(vms, i, i+1)
}
