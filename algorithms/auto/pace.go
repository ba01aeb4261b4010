package auto

import (
	"iter"
	"time"
)

// Work is counted in units of about a nanosecond.
const (
	microsecond = 1000
	millisecond = 1000 * microsecond

	checkEvery = 100 * microsecond
)

// pace meters one worker. Its turn in a round ends by the clock, so that no worker waits for
// another, or, in a run that must repeat, by the work that it has reported.
type pace struct {
	*search
	work, nextCheck int
	turnWork        int       // the work at which the turn ends
	turnTime        time.Time // or the time
	halted          bool
	// pause, if set, hands the worker back until its next turn; it reports false if there is none.
	pause func(struct{}) bool
}

func (p *pace) beginTurn() {
	p.turnWork, p.turnTime, p.halted = p.work+p.turnLength(), time.Now().Add(time.Duration(p.turnLength())), false
}

// proceed books work, and reports whether to go on. Asking counts as work too, so that a loop which
// does nothing else still comes to the end of its turn.
func (p *pace) proceed(work int) bool {
	if p.work += work + 1; p.work >= p.nextCheck && !p.halted {
		p.check()
	}
	return !p.halted
}

func (p *pace) check() {
	p.nextCheck = p.work + checkEvery
	over := p.work >= p.turnWork
	if !p.Repeatable() {
		over = time.Now().After(p.turnTime)
	}
	if p.Stopped() || (over && (p.pause == nil || !p.pause(struct{}{}))) {
		p.halted = true
	}
}

// routine is straight-line code that runs a turn at a time.
type routine struct {
	pace   *pace
	resume func() (struct{}, bool)
	stop   func()
	done   bool
}

func newRoutine(p *pace, body func()) *routine {
	r := &routine{pace: p}
	r.resume, r.stop = iter.Pull(func(pause func(struct{}) bool) {
		p.pause = pause
		body()
	})
	return r
}

func (r *routine) turn() {
	r.pace.beginTurn()
	_, more := r.resume()
	r.done = !more
}
