package auto

import (
	"math/rand/v2"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// worker is a placement, the hosts on which it may change it, and the tools to do so.
type worker struct {
	search  *search
	problem *placement.Problem
	random  rand.PCG // without the indirection of rand.Rand, which would double the cost of a move
	state   *placement.State
	scope   scope
	// frozen, if set, names the rules whose VMs another worker may be moving.
	frozen func(rule int32) bool

	// allowance is the most VMs that may have migrated in what it offers.
	allowance int
	nextOffer int // the work before which offering again would cost too large a share

	planned plan.Outcome // the best that has come of what it offered with restarts

	work, nextCheck int
	turnWork        int       // the work at which the turn ends
	turnTime        time.Time // or the time
	halted          bool
	// pause, if set, hands the worker back until its next turn; it reports false if there is none.
	pause func(struct{}) bool

	oscillator     *oscillator         // nil until it is needed
	counters       map[string]*counter // per operator
	episode        int
	gains          int // offers that were the best so far, and steps that improved a shared placement
	annealer       annealer
	overloadRepair overloadRepair
}

func (s *search) newWorker() *worker {
	s.streams++
	seeds := s.Rand(s.streams)
	w := &worker{search: s, problem: s.Problem, state: s.best.Clone(), allowance: s.Problem.MaxMigrations}
	w.counters = map[string]*counter{}
	s.workers = append(s.workers, w)
	w.random.Seed(seeds.Uint64(), seeds.Uint64())
	w.scope.inside = make([]bool, len(s.Problem.Hosts))
	w.annealer, w.overloadRepair.worker = w.newAnnealer(), w
	return w
}

// offer offers the worker's placement, and reports true, unless it makes too many migrations.
func (w *worker) offer() bool {
	if w.state.Migrated() > w.allowance {
		return false
	}
	w.submit()
	w.bookOffer()
	return true
}

// submit hands the driver the worker's placement, whatever its migrations, and counts a gain.
func (w *worker) submit() {
	if w.search.Offer(w.state) {
		w.gains++
	}
}

// offerWith offers the worker's placement with its restarts, and returns what comes of it.
func (w *worker) offerWith(restarts []int32) plan.Outcome {
	outcome := w.search.OfferWithRestarts(w.state, restarts)
	if outcome.Score.Better(w.record()) {
		w.planned = outcome
		w.gains++
	}
	w.bookOffer()
	return outcome
}

func (w *worker) bookOffer() {
	w.work += w.search.offerWork()
	w.nextOffer = w.work + 8*w.search.offerWork()
}

// record returns the best score that the worker knows to have a plan.
func (w *worker) record() placement.Score {
	if w.planned.Assignment != nil && w.planned.Score.Better(w.search.score) {
		return w.planned.Score
	}
	return w.search.score
}

func (w *worker) oscillating() *oscillator {
	if w.oscillator == nil {
		w.oscillator = w.newOscillator()
	}
	return w.oscillator
}

// offerWork estimates what the driver does with an offer: a copy, and where it is needed a plan.
func (s *search) offerWork() int {
	switch size := len(s.Problem.VMs) + len(s.Problem.Hosts); {
	case s.Problem.Failover:
		return 300 * size
	case s.Problem.Running():
		return 100 * size
	default:
		return size
	}
}

// conclude keeps or undoes the changes since a mark, and reports which.
func (w *worker) conclude(mark placement.Mark, keep bool) bool {
	if keep {
		w.state.Keep(mark)
	} else {
		w.state.Undo(mark)
	}
	return keep
}

// movable reports whether the worker may take VM v, which is placed or absent, to another host.
func (w *worker) movable(v int32) bool {
	if w.problem.VMs[v].Pinned || w.state.Stranded(v) {
		return false
	}
	if w.frozen != nil {
		for _, rule := range w.problem.RulesOf(v) {
			if !w.problem.Rules[rule].Local && w.frozen(rule) {
				return false
			}
		}
	}
	return true
}

func (w *worker) allMovable(vms []int32) bool {
	for _, v := range vms {
		if !w.movable(v) {
			return false
		}
	}
	return true
}

// scope is the hosts in focus, sorted into active and sleeping ones when last surveyed.
type scope struct {
	hosts, awake, asleep []int32
	inside               []bool // per host: whether the worker owns it
	vms                  int
}

// own limits the worker to the given hosts, and focuses on them.
func (w *worker) own(hosts []int32) {
	clear(w.scope.inside)
	for _, h := range hosts {
		w.scope.inside[h] = true
	}
	w.focus(hosts)
}

// focus picks the hosts, among its own, from which the worker draws its moves.
func (w *worker) focus(hosts []int32) {
	w.scope.hosts = hosts
	w.survey()
}

func (w *worker) survey() {
	s := &w.scope
	s.awake, s.asleep, s.vms = s.awake[:0], s.asleep[:0], 0
	for _, h := range s.hosts {
		s.vms += len(w.state.VMsOn(h))
		if w.state.IsActive(h) {
			s.awake = append(s.awake, h)
		} else if w.problem.Hosts[h].State != instance.Drain {
			s.asleep = append(s.asleep, h)
		}
	}
	w.work += 3 * len(s.hosts)
}
