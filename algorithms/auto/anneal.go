package auto

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

// annealer is simulated annealing within the limits, on the true total.
type annealer struct {
	*worker
	temperature float64
	surcharge   float64     // added to the weight of migrations while max_migrations binds
	guard       *oscillator // keeps restarts for all VMs; nil without failover
	give, take  []int32
	moves       [moveKinds]*counter // nil for one that is switched off
	pool        []int32
}

// anneal makes moves until share, which says how far down the temperature is, passes 1.
func (a *annealer) anneal(share func() float64) {
	for done := share(); done <= 1 && len(a.scope.awake) > 0 && a.proceed(100); done = share() {
		a.temperature = 0
		if a.search.hot > 0 && done < frozenFrom {
			hot := max(a.search.hot, hotAssignment*a.surcharge)
			if a.search.scarce {
				hot = max(a.search.hot, hotScarceAssignment*a.surcharge)
			}
			a.temperature = hot * math.Pow(a.search.cold/hot, done)
		}
		if a.search.rationed {
			a.adjustSurcharge(done)
		}
		for i := 0; i < batch && len(a.scope.awake) > 0; i++ {
			if active := len(a.state.Active()); a.move() || active != len(a.state.Active()) {
				a.survey()
			}
		}
	}
}

// decide keeps the changes since a mark if they are acceptable, and leave every VM a restart. Else it undoes them.
func (a *annealer) decide(mark placement.Mark, acceptable bool, rise float64) bool {
	if a.guard == nil || !acceptable {
		return a.conclude(mark, acceptable)
	}
	standby := a.guard.sum.standby
	acceptable = a.guard.follow(mark)
	if added := a.guard.sum.standby - standby; acceptable && added > 1e-9*standby {
		acceptable = a.accepts(rise + added)
	}
	if !a.conclude(mark, acceptable) {
		a.guard.undoRoutes()
	}
	return acceptable
}

// accepts is Metropolis's rule.
func (a *annealer) accepts(delta float64) bool {
	return delta <= 0 || (delta < hopelessRise*a.temperature && delta < a.temperature*a.exponential())
}

// moveKind is one of the annealer's moves, which count as operators of their own.
type moveKind int

const (
	tradeMove moveKind = iota
	componentMove
	pushMove
	vacateMove
	wakeMove
	aimedMove
	moveKinds
)

var moveNames = [moveKinds]string{
	"anneal: trade", "anneal: trade groups", "anneal: push", "anneal: vacate", "anneal: wake", "anneal: aim",
}

func (w *worker) newAnnealer() annealer {
	a := annealer{worker: w}
	for kind, name := range moveNames {
		if !w.search.switchedOff[name] {
			a.moves[kind] = w.counter(name)
		}
	}
	return a
}

// move tries one random move, and reports whether it may have woken a host.
func (a *annealer) move() (woke bool) {
	work, total := a.work, a.state.Score().Total
	v := a.drawVM()
	if v == placement.None {
		return false
	}
	kind, from := a.drawKind(v), a.state.Host(v)
	if a.moves[kind] == nil {
		return false
	}
	switch kind {
	case tradeMove:
		woke = a.trade(v, from)
	case componentMove:
		woke = a.tradeComponents(v, from)
	case pushMove:
		woke = a.push(v, from)
	case vacateMove:
		woke = a.vacate(from)
	case wakeMove:
		woke = a.wake()
	default:
		woke = a.spendMove()
	}
	a.moves[kind].add(a.state.Score().Total < total, a.work-work)
	return woke
}

// drawVM returns a placed VM or None. While few have migrated it favors those, which move again for free.
func (a *annealer) drawVM() int32 {
	s := a.state
	a.work += 15
	if s.Migrated() > 0 && 3*s.Migrated() < len(a.problem.VMs) && !a.search.scarce && a.below(4) > 0 {
		if v := a.drawMigrant(); v != placement.None {
			return v
		}
	}
	vms := s.VMsOn(a.oneOf(a.scope.awake))
	if len(vms) == 0 {
		return placement.None
	}
	if v := a.oneOf(vms); !s.Stranded(v) {
		return v
	}
	return placement.None
}

func (a *annealer) drawKind(v int32) moveKind {
	switch draw := a.below(1000); {
	case a.search.scarce && a.below(2) == 0:
		return aimedMove
	case draw < componentTrades && a.tied(v):
		return componentMove
	case draw < trades:
		return tradeMove
	case draw < trades+pushes:
		return pushMove
	case draw%2 == 0:
		return vacateMove
	default:
		return wakeMove
	}
}
