package auto

import (
	"iter"
	"time"
)

// A worker's turn in a round ends by the clock, so that no worker waits for another,
// or, in a run that must repeat, by the work that it has booked.

func (w *worker) beginTurn() {
	w.turnWork, w.turnTime, w.halted = w.work+w.search.turnLength(),
		time.Now().Add(time.Duration(w.search.turnLength())), false
}

// proceed books work, and reports whether to go on. Asking counts as work too, so that a loop which
// does nothing else still comes to the end of its turn.
func (w *worker) proceed(work int) bool {
	w.work += work + 1
	if w.work >= w.nextCheck && !w.halted {
		w.check()
	}
	return !w.halted
}

func (w *worker) check() {
	w.nextCheck = w.work + checkEvery
	over := w.work >= w.turnWork
	if !w.search.Repeatable() {
		over = time.Now().After(w.turnTime)
	}
	if w.search.Stopped() || (over && (w.pause == nil || !w.pause(struct{}{}))) {
		w.halted = true
	}
}

// routine is straight-line code that runs a turn at a time.
type routine struct {
	worker *worker
	resume func() (struct{}, bool)
	stop   func()
	done   bool
}

func newRoutine(w *worker, body func()) *routine {
	r := &routine{worker: w}
	r.resume, r.stop = iter.Pull(func(pause func(struct{}) bool) {
		w.pause = pause
		body()
	})
	return r
}

func (r *routine) turn() {
	r.worker.beginTurn()
	_, more := r.resume()
	r.done = !more
}
