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

// solo takes turns at the ways to improve a placement, and gives each longer every time round.
func (w *worker) solo() {
	w.focus(w.hosts)
	for length := 20 * microsecond * (10 + len(w.Problem.VMs)); w.proceed(microsecond); length += length / 3 {
		w.restart()
		w.admit(length)
		if w.relaxation.Flat {
			w.descend(length)
		}
		if !w.onlySqueezes() {
			w.polish(0, length)
		}
	}
}

// onlySqueezes reports whether annealing has nothing to offer: all hosts are alike, and only their number counts.
func (s *search) onlySqueezes() bool { return s.packing && len(s.relaxation.Classes) == 1 }

// restart takes up the best placement, unless the worker's own is as good.
func (w *worker) restart() {
	if w.best.Score().Better(w.state.Score()) {
		w.state.CopyFrom(w.best)
		w.survey()
		w.work += 10 * len(w.Problem.VMs)
	}
}

// descend tightens the placement for as long as each step succeeds within the given work, and no other worker gets ahead.
func (w *worker) descend(work int) {
	for {
		inTime, known, own := w.lasting(work), w.best.Score(), w.state.Score()
		overtaken := func() bool { return w.best.Score().Better(known) && w.best.Score().Better(own) }
		if !w.tighten(func() bool { return inTime() && !overtaken() }) {
			return
		}
		w.Offer(w.state)
	}
}

// polish anneals from the given share of the way down, over the given work or what is left of the run.
func (w *worker) polish(from float64, work int) {
	start, progress := w.work, w.Progress()
	record := w.best.Score()
	w.annealer.anneal(func() float64 {
		share := float64(w.work-start) / float64(work)
		if progress < lastProgress {
			share = max(share, (w.Progress()-progress)/(lastProgress-progress))
		}
		return from + (1.02-from)*share
	}, func() {
		if w.state.Score().Better(record) {
			w.Offer(w.state)
			w.work += len(w.Problem.VMs) / 4
		}
	})
}

// lastProgress is the share of the budget by which annealing has cooled.
const lastProgress = 0.99
