package solve

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/vmpack/vmpack/instance"
)

// With neither a time nor an iteration limit, a run ends when it has gone without an improvement for
// its patience, and for as long again as it took to find the last one.
const (
	longestOpenRun  = 10 * time.Second
	leastPatience   = 400 * time.Millisecond
	limitedPatience = time.Second // within failover or max_migrations, gains are large and far between
	mostPatience    = 3 * time.Second
	patiencePerVM   = 3 * time.Millisecond
)

// budget decides when a run ends.
type budget struct {
	began      time.Time
	started    time.Duration // since began, when the search did
	iterations int64         // 0 for no limit
	limit      time.Duration // since began; 0 for no limit
	patience   time.Duration // 0 unless the run ends by stalling
	reserve    reserve
	probe      time.Duration // the part of the reserve that is for Job.probe

	evaluations evaluations

	iteration atomic.Int64
	horizon   atomic.Int64 // the time.Duration since began at which the run ends, as things stand
	stopped   atomic.Bool

	mutex sync.Mutex
	timer *time.Timer // set once there is an answer
}

func newBudget(in *instance.Instance, opts Options) *budget {
	b := &budget{
		began: opts.Began, started: time.Since(opts.Began),
		iterations: int64(opts.Iterations), limit: opts.Time, reserve: newReserve(in),
	}
	b.evaluations.limit = opts.Evaluations
	if b.limit == 0 && !b.repeatable() {
		b.limit = longestOpenRun
		b.patience = min(max(leastPatience, time.Duration(len(in.VMs))*patiencePerVM), mostPatience)
		if in.Failover || in.MaxMigrations != instance.Unlimited {
			b.patience = max(b.patience, limitedPatience)
		}
	}
	b.horizon.Store(int64(b.limit - b.reserve.with(0)))
	return b
}

func (b *budget) keepForProbe(length time.Duration) {
	b.probe = length
	b.reserve += reserve(length)
	b.horizon.Add(-int64(length))
}

func (b *budget) repeatable() bool { return b.iterations > 0 || b.evaluations.limit > 0 }

func (b *budget) elapsed() time.Duration { return time.Since(b.began) }

// answered starts the clock that stops the run, or puts it back after an improvement.
func (b *budget) answered(improved bool, unplaced int) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.limit == 0 || b.stopped.Load() || (b.timer != nil && !improved) {
		return
	}
	now, horizon := b.elapsed(), b.limit-b.reserve.with(unplaced)
	if b.patience > 0 {
		horizon = min(horizon, now+max(b.patience, now-b.started))
	}
	b.horizon.Store(int64(horizon))
	if now >= horizon {
		b.stopped.Store(true)
	}
	if b.timer == nil {
		b.timer = time.AfterFunc(horizon-now, b.stop)
	} else {
		b.timer.Reset(horizon - now)
	}
}

func (b *budget) stop() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.stopped.Store(true)
	if b.timer != nil {
		b.timer.Stop()
	}
}

func (b *budget) next() bool {
	if b.stopped.Load() || (b.iterations > 0 && b.iteration.Load() >= b.iterations) {
		return false
	}
	if !b.evaluations.next(b.iteration.Load()) {
		return false
	}
	b.iteration.Add(1)
	return true
}

func (b *budget) progress() float64 {
	if b.iterations > 0 {
		return max(float64(b.iteration.Load())/float64(b.iterations), b.evaluations.progress())
	}
	if b.evaluations.limit > 0 {
		return b.evaluations.progress()
	}
	span := time.Duration(b.horizon.Load()) - b.started
	if span <= 0 {
		return 1
	}
	return min(1, float64(b.elapsed()-b.started)/float64(span))
}
