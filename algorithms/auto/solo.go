package auto

// solos is a crew in which every worker improves a placement of its own, starting from the best.
type solos struct {
	*search
	routines []*routine
}

func (c *solos) turns(workers int) (turns []func()) {
	for len(c.routines) < workers {
		w := c.newWorker()
		c.routines = append(c.routines, newRoutine(&w.pace, w.solo))
	}
	for _, r := range c.routines[:workers] {
		turns = append(turns, r.turn)
	}
	return turns
}

func (c *solos) endRound() {}

func (c *solos) stop() {
	for _, r := range c.routines {
		r.stop()
	}
}

// longestEpisode is an hour; it only keeps the growing length of an episode from overflowing.
const longestEpisode = 3_600_000 * millisecond

// solo takes turns at the ways to improve a placement, and gives each longer every time round.
func (w *worker) solo() {
	w.own(w.hosts)
	length := 20 * microsecond * (10 + len(w.Problem.VMs))
	if w.onlySqueezes() {
		length *= 5
	}
	for episode := 0; w.proceed(microsecond); episode++ {
		w.placeWaiting(length)
		// Closing a host may cost more in other terms than it saves, so some episodes do without.
		if w.packing || (w.relaxation.Flat && episode%2 == 0) || episode%4 == 3 {
			w.descend(length)
		}
		if !w.onlySqueezes() {
			w.polish(length)
		}
		for i := 0; i < int(Knob(7,3)) && w.Problem.Running(); i++ {
			w.oscillating().shake(length/8)
			w.shaken = true
			w.polish(length/3)
			w.shaken = false
		}
		if w.limited() || w.Problem.Running() || len(w.Problem.VMs) <= 200 && !w.onlySqueezes() {
			w.oscillating().iterate(int(Knob(8,4)) * length)
			w.own(w.hosts)
		}
		length = min(length+length/3, longestEpisode)
	}
}

func (s *search) limited() bool { return s.Problem.Failover || s.rationed() }

func (w *worker) placeWaiting(work int) {
	if w.waiting(w.best) && (w.limited() || w.Problem.Running() || len(w.Problem.Rules) > 0) && len(w.hosts) > 0 {
		w.oscillating().repair(4 * work)
	}
	w.restart()
	if !w.limited() {
		w.admit(work)
	}
}

// onlySqueezes reports whether annealing has nothing to offer: all hosts are alike, and only their number counts.
func (s *search) onlySqueezes() bool {
	return s.packing && len(s.relaxation.Classes) == 1 && !s.limited()
}

// restart takes up the best placement, unless the worker's own is as good.
func (w *worker) restart() {
	if w.best.Score().Better(w.state.Score()) || w.state.Migrated() > w.allowance {
		w.state.CopyFrom(w.best)
		w.survey()
		w.work += 10 * len(w.Problem.VMs)
	}
}

// descend tightens the placement for as long as each step succeeds within the given work, and no other worker gets ahead.
func (w *worker) descend(work int) {
	for w.state.Migrated() <= w.allowance {
		inTime, known, own := w.lasting(work), w.best.Score(), w.state.Score()
		overtaken := func() bool { return w.best.Score().Better(known) && w.best.Score().Better(own) }
		if !w.tighten(func() bool { return inTime() && !overtaken() }) {
			return
		}
		if w.offer(); !w.relaxation.Flat {
			return
		}
	}
}

// polish anneals from hot to cold over the given work, or over what is left of the run.
func (w *worker) polish(work int) {
	score, offer := w.state.Score, w.offer
	if w.Problem.Failover {
		o := w.protect()
		score, offer = o.trueScore, func() bool { return len(w.offerWith(o.cover.restarts).Setbacks) == 0 }
	}
	start, progress, record := w.work, w.Progress(), w.score
	w.annealer.anneal(func() float64 {
		if w.work >= w.nextOffer && score().Better(record) && offer() {
			record = score()
		}
		return max(float64(w.work-start)/float64(work), w.cooling(progress))
	})
	offer()
	w.ration(w.state)
}

// protect finds restarts for the worker's placement, or else takes up the best one, and has the annealer keep them.
func (w *worker) protect() *oscillator {
	o := w.oscillating()
	w.annealer.guard = o
 if w.shaken { return o }
	if w.state.Score() != w.best.Score() && w.state.Migrated() <= w.allowance {
		if outcome := w.offerWith(nil); len(outcome.Setbacks) == 0 {
			o.load(outcome.Restarts)
			return o
		}
	}
	o.loadBest()
	w.survey()
	return o
}

// cooling returns how far down the temperature must be by now, to be cold just before the run ends,
// if it began to fall at the given progress.
func (s *search) cooling(from float64) float64 {
	const coldAt = 0.99
	if from >= coldAt {
		return 0
	}
	return max(0, s.Progress()-from) / (coldAt - from)
}
