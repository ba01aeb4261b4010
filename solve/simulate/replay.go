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

	booked  []flight
	flights []flight      // under way, by their ends
	waves   [][]plan.Move // still to start in this step
	waveEnd float64
	fault   error // of a search that the policy called
}

func replayTimeline(f *fleet, result *Result) (err error) {
	r, timeline := newReplay(f), f.in.Timeline
	if r.leastWatts, err = wattsBound(f.in); err != nil {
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
		r.fly(end)
		if start = end; r.step < timeline.Steps-1 || !r.model.Ticks {
			r.advance(end)
		}
	}
	r.ledger.close(result)
	if result.Dropped = r.dropped; f.in.Workload != nil {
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
		if r.departures[end] = append(r.departures[end], v); f.state.Host(v) == none {
			r.arrivals[first] = append(r.arrivals[first], v)
		}
	}
	f.moveSeconds = in.Timeline.MigrationSeconds
	f.ledger = newLedger(len(in.Hosts), in.Timeline.Interval, steps+1)
	if r.model.FreeWhenIdle {
		f.ledger.wasActive = slices.Repeat([]bool{true}, len(in.Hosts))
	} else {
		f.ledger.wakeJoules = func(h int32) float64 { return in.TypeOf(h).BootSeconds * f.machine(h).Watts(0) }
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
	switch wave := r.launchWave(); {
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
			if r.seen[v] = r.request[v]; r.seen[v] == 0 && r.model.DropsIdleVMs && r.outbound[v] == 0 {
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
		r.seat(v, none)
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(v int32) bool { return gone[v] })
	r.flights = slices.DeleteFunc(r.flights, func(m flight) bool {
		if gone[m.vm] {
			r.abort(m)
		}
		return gone[m.vm]
	})
}

func (r *replay) arrive() (err error) {
	// The policy may have moved a VM that was waiting for a valid place.
	r.waiting = slices.DeleteFunc(append(r.waiting, r.arrivals[r.step]...), func(v int32) bool { return r.state.Host(v) != none })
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
		alg = secondChance
	}
	r.booked, r.waiting, err = r.place(r.waiting, alg, r.seen, r.step)
	return err
}

// launchWave starts the booked migrations or, without any, the next wave in which a move is possible.
// It returns those that it has started.
func (r *replay) launchWave() []flight {
	for ; len(r.booked) == 0 && len(r.waves) > 0; r.waves = r.waves[1:] {
		for _, move := range r.waves[0] {
			if m, ok := r.book(move.VM, move.To); ok {
				r.booked = append(r.booked, m)
			}
		}
	}
	wave := r.booked
	for i := range wave {
		r.launch(&wave[i])
		r.waveEnd = max(r.waveEnd, wave[i].end)
	}
	if len(wave) > 0 {
		r.flights, r.booked = append(r.flights, wave...), nil
		slices.SortStableFunc(r.flights, func(a, b flight) int { return cmp.Compare(a.end, b.end) })
	}
	return wave
}

// fly completes the migrations that end by the given time. Waves that have not started by then are dropped.
func (r *replay) fly(end float64) {
	for len(r.flights) > 0 && r.flights[0].end <= end {
		now := r.flights[0].end
		r.advance(now)
		landed := 0
		for ; landed < len(r.flights) && r.flights[landed].end == now; landed++ {
			r.land(r.flights[landed])
		}
		changed := r.flights[:landed:landed]
		if r.flights = r.flights[landed:]; now >= r.waveEnd && now < end {
			changed = append(changed, r.launchWave()...)
		}
		r.updateEnds(changed)
	}
	r.waves, r.waveEnd = nil, 0
}
