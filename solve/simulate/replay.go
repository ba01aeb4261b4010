package simulate

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/solve/plan"
)

// replay runs a fleet through the steps of a timeline.
type replay struct {
	*fleet
	model      Model
	leastWatts func(demand []float64) float64
	step       int
	usage      usage

	request []float64 // per VM: the CPU that it asks for now
	seen    []float64 // per VM: the request that the policy last saw; at first its full demand
	since   []int32   // per VM: the step in which it was placed
	served  []float64 // per host: the CPU that it gives
	dropped int
	updated []int // per host: the last round of updateEnds that it was in
	round   int

	arrivals, departures [][]int32 // per step
	waiting              []int32

	booked     []migration
	migrations []migration   // under way, by their ends
	waves      [][]plan.Move // still to start in this step
	waveEnd    float64
	fault      error // of the policy, or of a search that it called
}

func replayTimeline(f *fleet, result *Result) (err error) {
	r, timeline := newReplay(f), f.in.Timeline
	r.leastWatts, err = wattsBound(f.in)
	if err != nil {
		return err
	}
	view, start := newView(r), 0.0
	for r.step = range timeline.Steps {
		if err := r.beginStep(view); err != nil {
			return err
		}
		end := float64(r.step+1) * timeline.Interval
		if r.model.Ticks {
			end = max(start, timeline.Interval/ticksPerStep) + timeline.Interval
		}
		r.completeBy(end)
		start = end
		if r.step < timeline.Steps-1 || !r.model.Ticks {
			r.advance(end)
		}
	}
	r.accounts.close(result)
	result.Dropped = r.dropped
	if f.in.Workload != nil {
		result.Notes = append(result.Notes, "the instance's tasks and faults play no part under this policy")
	}
	r.bound(result)
	return nil
}

func newReplay(f *fleet) *replay {
	in, steps := f.in, f.in.Timeline.Steps
	r := &replay{
		fleet: f, model: f.opts.Model, usage: usage{timeline: in.Timeline}, seen: slices.Clone(f.nominal),
		request: make([]float64, len(in.VMs)), since: make([]int32, len(in.VMs)), served: make([]float64, len(in.Hosts)),
		updated: make([]int, len(in.Hosts)), arrivals: make([][]int32, steps), departures: make([][]int32, steps+1),
	}
	for v := range int32(len(in.VMs)) {
		first, end := in.Timeline.Alive(v)
		r.departures[end] = append(r.departures[end], v)
		if f.state.Host(v) == none {
			r.arrivals[first] = append(r.arrivals[first], v)
		}
	}
	f.moveSeconds = in.Timeline.MigrationSeconds
	f.accounts = newAccounts(len(in.Hosts), in.Timeline.Interval, steps+1)
	if r.model.FreeWhenIdle {
		f.accounts.wasActive = slices.Repeat([]bool{true}, len(in.Hosts))
	} else {
		f.accounts.wakeJoules = func(h int32) float64 { return in.TypeOf(h).BootSeconds * f.machine(h).Watts(0) }
	}
	return r
}

// beginStep lets VMs leave and arrive and the policy decide, and only then reveals the step's load.
func (r *replay) beginStep(view *View) error {
	r.observe()
	turnover := len(r.departures[r.step])+len(r.arrivals[r.step])+len(r.waiting) > 0
	r.depart(r.departures[r.step])
	if err := r.arrive(); err != nil {
		return err
	}
	if r.behavior.Consolidate != nil && r.step > 0 {
		view.open()
		r.behavior.Consolidate(view)
	}
	switch wave := r.beginWave(); {
	case !r.model.Ticks || turnover && r.step > 0 || r.behavior.AlwaysPeak:
		r.readRequests()
		r.updateAll()
	case r.step > 0: // the tick has read all hosts
		r.updateEnds(wave)
	}
	return cmp.Or(r.fault, r.ctx.Err())
}

// observe shows the policy the latest requests.
func (r *replay) observe() {
	var idle []int32
	for v, h := range r.at {
		if h != none && r.step > 0 {
			r.seen[v] = r.request[v]
			if r.seen[v] == 0 && r.model.DropsIdleVMs && r.outbound[v] == 0 {
				idle = append(idle, int32(v))
			}
		}
	}
	r.dropped += len(idle)
	r.depart(idle)
}

func (r *replay) depart(vms []int32) {
	if len(vms) == 0 {
		return
	}
	gone := make(map[int32]bool, len(vms))
	for _, v := range vms {
		gone[v] = true
		r.state.Remove(v)
		r.runOn(v, none)
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(v int32) bool { return gone[v] })
	r.migrations = slices.DeleteFunc(r.migrations, func(m migration) bool {
		if gone[m.vm] {
			r.abort(m)
		}
		return gone[m.vm]
	})
}

func (r *replay) arrive() (err error) {
	// The policy may have moved a VM that was waiting for a valid place.
	r.waiting = slices.DeleteFunc(append(r.waiting, r.arrivals[r.step]...), func(v int32) bool {
		return r.state.Host(v) != none
	})
	if len(r.waiting) == 0 {
		return nil
	}
	for _, v := range r.waiting {
		if r.at[v] == none {
			r.since[v] = int32(r.step)
		}
	}
	alg := r.behavior.Placer
	if len(r.arrivals[r.step]) == 0 {
		alg = retryPlacer
	}
	r.booked, r.waiting, err = r.place(r.waiting, alg, r.seen, r.step)
	return err
}

// beginWave starts the booked migrations or, without any, the next wave in which a move is possible.
// It returns those that it has started.
func (r *replay) beginWave() []migration {
	for ; len(r.booked) == 0 && len(r.waves) > 0; r.waves = r.waves[1:] {
		for _, move := range r.waves[0] {
			if m, ok := r.book(move.VM, move.To); ok {
				r.booked = append(r.booked, m)
			}
		}
	}
	wave := r.booked
	for i := range wave {
		r.startMigration(&wave[i])
		r.waveEnd = max(r.waveEnd, wave[i].end)
	}
	if len(wave) > 0 {
		r.migrations, r.booked = append(r.migrations, wave...), nil
		slices.SortStableFunc(r.migrations, func(a, b migration) int { return cmp.Compare(a.end, b.end) })
	}
	return wave
}

// completeBy completes the migrations that end by the given time. Waves that have not started by then are dropped.
func (r *replay) completeBy(end float64) {
	for len(r.migrations) > 0 && r.migrations[0].end <= end {
		now := r.migrations[0].end
		r.advance(now)
		done := 0
		for ; done < len(r.migrations) && r.migrations[done].end == now; done++ {
			r.complete(r.migrations[done])
		}
		changed := r.migrations[:done:done]
		r.migrations = r.migrations[done:]
		if now >= r.waveEnd && now < end {
			changed = append(changed, r.beginWave()...)
		}
		r.updateEnds(changed)
	}
	r.waves, r.waveEnd = nil, 0
}
