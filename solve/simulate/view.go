package simulate

import (
	"math/rand/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/plan"
)

// View is the fleet as a policy finds it at the start of a step, and its means to change it. It holds
// nothing of the future. No move that it allows breaks a rule or overfills a resource other than cpu,
// of which the policy is the judge.
type View struct {
	// Instance has no Timeline, and the current hosts of its VMs are those of the start.
	Instance *instance.Instance
	Model    Model
	Interval float64 // the seconds of a step
	Rand     *rand.Rand

	replay  *replay
	sink    int64  // keeps the compiler from dropping the reads of Prefetch
	busy    []bool // per host
	movable []bool // per VM
}

func newView(r *replay) *View {
	return &View{
		Instance: r.timeless(), Model: r.model, Interval: r.in.Timeline.Interval, Rand: r.random,
		replay: r, busy: make([]bool, len(r.in.Hosts)), movable: make([]bool, len(r.in.VMs)),
	}
}

func (w *View) open() {
	clear(w.busy)
	for _, migrations := range [][]migration{w.replay.migrations, w.replay.booked} {
		for _, m := range migrations {
			w.busy[m.from], w.busy[m.to] = true, true
		}
	}
	for v, h := range w.replay.at {
		w.movable[v] = w.Age(int32(v)) > 0 && !w.busy[h] && !w.Instance.VMs[v].Pinned
	}
}

// Step returns the number of the step that begins.
func (w *View) Step() int { return w.replay.step }

// Steps returns the number of steps in the run.
func (w *View) Steps() int { return w.replay.in.Timeline.Steps }

// Seed returns that of the run.
func (w *View) Seed() int { return w.replay.opts.Seed }

// Stopped reports whether the run has been interrupted.
func (w *View) Stopped() bool { return w.replay.ctx.Err() != nil }

// Fail ends the run without a result.
func (w *View) Fail(cause error) { w.replay.fault = cause }

// LastStep returns the mean watts of the step that has ended, and the share of active hosts that were overloaded in it.
func (w *View) LastStep() (watts, overload float64) {
	periods := w.replay.accounts.periods
	p := periods[min(w.Step(), len(periods))-1]
	return share(p.watts, p.seconds), share(p.overloaded, p.active)
}

// Loads returns, by VM, the CPU that it asked for when it was last seen. For a VM that
// has just arrived that is its full demand.
func (w *View) Loads() []float64 { return w.replay.seen }

// PastUsage returns the share of its full demand that VM v asked for when it was seen so many steps before the last time.
// That must be less than its Age.
func (w *View) PastUsage(v int32, steps int) float64 {
	return w.replay.usageSeen(v, w.replay.step-max(steps, 0))
}

// Nominal returns the CPU that VM v asks for at 100 %.
func (w *View) Nominal(v int32) float64 { return w.replay.nominal[v] }

// Age returns how many times VM v has been seen running.
func (w *View) Age(v int32) int {
	if w.replay.at[v] == none {
		return 0
	}
	return w.replay.step - int(w.replay.since[v])
}

// MigrationSeconds returns how long VM v takes to move.
func (w *View) MigrationSeconds(v int32) float64 { return w.replay.moveSeconds(v) }

// VMsOn returns the VMs that run on host h, in order of arrival. Moves do not change it within a step.
func (w *View) VMsOn(h int32) []int32 { return w.replay.running[h] }

// Machine returns what host h offers.
func (w *View) Machine(h int32) *Machine { return w.replay.machine(h) }

// Served returns the CPU that host h gave when it was last seen.
func (w *View) Served(h int32) float64 { return w.replay.served[h] }

// Free returns what host h has left of each resource but cpu once all moves so far are done.
func (w *View) Free(h int32) []int64 { return w.replay.state.Free(h) }

// Demand returns what VM v takes of Free.
func (w *View) Demand(v int32) []int64 { return w.replay.state.Problem.Demand(v) }

// Busy reports whether host h takes part in a migration that is not this call's. It then gives and takes no VM.
func (w *View) Busy(h int32) bool { return w.busy[h] }

// Movable reports whether VM v is free to move.
func (w *View) Movable(v int32) bool { return w.movable[v] }

// Prefetch returns some VMs that the policy is about to place, and has their records fetched from memory meanwhile.
func (w *View) Prefetch(vms []int32) []int32 {
	r := w.replay
	w.sink += r.state.Prefetch(vms)
	for _, v := range vms {
		w.sink += int64(r.at[v]+r.outbound[v]) + r.in.Demand(v)[r.in.CPU]
	}
	return vms
}

// Fits reports whether VM v may move to host h, whatever their CPU.
func (w *View) Fits(v, h int32) bool { return !w.busy[h] && w.replay.admits(v, h) }

// Move migrates a Movable VM to a host on which it Fits, and ignores any other.
func (w *View) Move(v, h int32) {
	if r := w.replay; w.Movable(v) && !w.busy[h] {
		if m, ok := r.book(v, h); ok {
			r.booked, w.movable[v] = append(r.booked, m), w.Model.MovesTwice
		}
	}
}

// Attempt takes back the moves that try makes if it returns false.
func (w *View) Attempt(try func() bool) bool {
	r := w.replay
	mark, booked := r.state.Mark(), len(r.booked)
	if try() {
		r.state.Keep(mark)
		return true
	}
	for _, m := range r.booked[booked:] {
		r.hold(m, -1)
		w.movable[m.vm] = true
	}
	r.state.Undo(mark)
	r.booked = r.booked[:booked]
	return false
}

// LeastWatts returns a lower bound on the draw of the fleet if the running VMs ask for so much CPU in all.
func (w *View) LeastWatts(cpu float64) float64 {
	r := w.replay
	demand := make([]float64, len(r.in.Resources))
	for _, h := range r.state.Active() {
		for k, amount := range r.state.Load(h) {
			demand[k] += float64(amount) * r.in.Resources[k].Unit
		}
	}
	demand[r.in.CPU] = cpu
	return r.leastWatts(demand)
}

// Search runs an algorithm on the running VMs, each with the given CPU, and with the given weights as the
// objective. It returns the waves that lead to its placement. No move may have been made in this step.
func (w *View) Search(alg solve.Algorithm, cpu func(v int32) float64,
	weights map[instance.Term]float64) (*solve.Result, [][]plan.Move) {
	r := w.replay
	var vms []instance.VMState
	for v := range int32(len(r.at)) {
		if r.at[v] != none {
			host := r.state.Host(v)
			if host == none {
				host = r.at[v]
			}
			vms = append(vms, instance.VMState{VM: v, Host: host, CPU: cpu(v), Pinned: !w.Movable(v)})
		}
	}
	s := r.snapshot(vms)
	s.Objective = weights
	dropOvercommit(s)
	anchorGroups(s, r.random.IntN)
	r.closeHosts(s, w.busy)
	result, err := r.search(s, alg)
	if err != nil {
		r.fault = err
		return nil, nil
	}
	waves := make([][]plan.Move, len(result.Plan.Waves))
	for i, wave := range result.Plan.Waves {
		for _, move := range wave {
			waves[i] = append(waves[i], plan.Move{VM: vms[move.VM].VM, From: move.From, To: move.To})
		}
	}
	return result, waves
}

// Queue has waves of moves made one after another, after those of Move. A move that is not possible when its
// wave begins is left out, and so are the waves that have not begun when the step ends.
func (w *View) Queue(waves [][]plan.Move) { w.replay.waves = append(w.replay.waves, waves...) }
