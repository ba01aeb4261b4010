package auto

import "slices"

// racing is a parallelism in which every worker improves a placement of its own, starting from the best.
type racing struct {
	search   *search
	routines []*routine
}

func (c *racing) turns(workers int) (turns []func()) {
	for len(c.routines) < workers {
		w := c.search.newWorker()
		c.routines = append(c.routines, newRoutine(w, w.race))
	}
	for _, r := range c.routines[:workers] {
		turns = append(turns, r.turn)
	}
	return turns
}

func (c *racing) endRound() {}

func (c *racing) stop() {
	for _, r := range c.routines {
		r.stop()
	}
}

// race runs episodes on all hosts, each longer than the last.
func (w *worker) race() {
	w.own(w.search.hosts)
	operators := slices.Concat(w.repairs(), w.improvements())
	for length := w.search.firstEpisode(); w.proceed(microsecond); length = min(length+length/3, longestEpisode) {
		w.runEpisode(operators, length)
	}
}

// restart takes up the best placement, unless the worker's own is as good.
func (w *worker) restart() {
	if w.search.best.Score().Better(w.state.Score()) || w.state.Migrated() > w.allowance {
		w.state.CopyFrom(w.search.best)
		w.survey()
		w.work += 10 * len(w.problem.VMs)
	}
}

// descend closes hosts for as long as each step succeeds within the given work, and no other worker gets ahead.
func (w *worker) descend(work int) {
	s, unoffered := w.search, false
	for w.state.Migrated() <= w.allowance && w.proceed(0) {
		inTime, known, own := w.lasting(work), s.best.Score(), w.state.Score()
		overtaken := func() bool { return s.best.Score().Better(known) && s.best.Score().Better(own) }
		if !w.closeOnce(func() bool { return inTime() && !overtaken() }) {
			break
		}
		// A plan for each of a large fleet's hosts would take longer than closing them.
		unoffered = s.large && w.work < w.nextOffer
		if !unoffered {
			w.offer()
		}
		if !s.relaxation.Flat {
			break
		}
	}
	if unoffered && w.proceed(0) {
		w.offer()
	}
}

// polish anneals the worker's placement.
func (w *worker) polish(work int) {
	if w.problem.Failover {
		w.protect()
	}
	w.coolDown(work)
}

// protect finds restarts for the worker's placement, or else takes up the best one.
func (w *worker) protect() {
	o := w.oscillating()
	if w.state.Score() == w.search.best.Score() || w.state.Migrated() > w.allowance || !o.findRestarts() {
		o.loadBest()
	}
	w.survey()
}

// shakeAndPolish anneals the best placement on several other sets of hosts.
func (w *worker) shakeAndPolish(work int) {
	for n := 0; n < shakes && w.oscillating().shake(work/shakes/4); n++ {
		w.coolDown(work / shakes * 3 / 4)
	}
}

// coolDown anneals from hot to cold over the given work, or over what is left of the run.
// With failover, the oscillator must have restarts for the placement.
func (w *worker) coolDown(work int) {
	score, offer := w.state.Score, w.offer
	if o := w.oscillator; w.problem.Failover {
		w.annealer.guard = o
		score, offer = o.trueScore, func() bool { return len(w.offerWith(o.cover.restarts).Setbacks) == 0 }
	}
	start, progress, record := w.work, w.search.Progress(), w.search.score
	w.annealer.anneal(func() float64 {
		if w.work >= w.nextOffer && score().Better(record) && offer() {
			record = score()
		}
		return max(float64(w.work-start)/float64(work), w.search.cooling(progress))
	})
	offer()
	w.ration(w.state)
}

// cooling returns how far down the temperature must be by now, to be cold just before the run ends,
// if it began to fall at the given progress.
func (s *search) cooling(from float64) float64 {
	if from >= coldAt {
		return 0
	}
	return max(0, s.Progress()-from) / (coldAt - from)
}
