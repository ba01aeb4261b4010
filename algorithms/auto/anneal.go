package auto

import (
	"math"

	"github.com/vmpack/vmpack/instance"
"github.com/vmpack/vmpack/solve/placement"
)

// annealer is simulated annealing within the limits, on the true total.
type annealer struct {
	*worker
	temperature float64
	toll        float64 // added to the weight of migrations while max_migrations binds
	guard *oscillator // keeps restarts for all VMs; nil without failover
	give, take  []int32
	pool        []int32
}

// batch is the number of moves between looks at the clock and the temperature.
const batch = 128

// Temperatures, as shares of what a VM costs on average and of what its seat does.
const (
	hotShare, coldShare = 0.02, 0.0002
	hotSeat, coldSeat   = 0.35, 0.04
	hotScarceSeat       = 0.03 // any warmer, and the many bad moves would use up the allowance
)

// The moves of each kind in a thousand; the rest vacate or wake a host.
const trades, pushes, wholeTrades = 800, 185, 10

// cliqueTrades is how many of the trades take a clique along, where there is one.
const cliqueTrades = 500

// setTemperatures decides where annealing starts and ends. A seat is a migration, a remote site or a few hops of a flow.
func (s *search) setTemperatures() {
	p, w := s.Problem, s.Problem.Weights
	s.perVM = math.Abs(s.best.Score().Total) / float64(max(1, len(p.VMs)))
	seat := w[instance.Remote]
	if p.Running() {
		seat = max(seat, w[instance.Migrations])
	}
	rates := 0.0
	for _, flow := range p.Traffic {
		rates += flow.Rate
	}
	if rates > 0 {
		seat = max(seat, 4*w[instance.Traffic]*rates/float64(len(p.Traffic)))
	}
	hot, cold := hotShare*s.perVM, coldShare*s.perVM
	if seat > 0 {
		hot, cold = max(hot, hotSeat*seat), min(50*cold, coldSeat*seat)
	}
	if seat > 0 && s.relaxation.Flat && w[instance.Wastage]+w[instance.Imbalance] == 0 {
		hot = min(hot, 0.5*seat) // only seats change with a trade, however much hosts weigh
	}
	hot*=Knob(14,1); cold*=Knob(10,1)
	s.hot, s.cold = hot, max(cold, 1e-6*hot)
}

// anneal makes moves until share, which says how far down the temperature is, passes 1.
func (a *annealer) anneal(share func() float64) {
	// The last stretch accepts nothing worse.
	const frozen = 0.98
	for done := share(); done <= 1 && len(a.scope.awake) > 0 && a.proceed(100); done = share() {
		if a.temperature = 0; a.hot > 0 && done < frozen {
			hot := max(a.hot, hotSeat*a.toll)
			if a.scarce() {
				hot = max(a.hot, hotScarceSeat*a.toll)
			}
			a.temperature = hot * math.Pow(a.cold/hot, done)
		}
		if a.rationed() {
			a.adjustToll(done)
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
	const hopeless = 15
	return delta <= 0 || (delta < hopeless*a.temperature && delta < a.temperature*a.exponential())
}

// move tries one random move, and reports whether it may have woken a host.
func (a *annealer) move() bool {
	if a.scarce() && a.below(2) == 0 {
		return a.spendMove()
	}
	from := a.oneOf(a.scope.awake)
	vms := a.state.VMsOn(from)
	if a.work += 15; len(vms) == 0 {
		return false
	}
	v := a.oneOf(vms)
	if a.state.Migrated() > 0 && 3*a.state.Migrated() < len(a.Problem.VMs) && a.uniform() < 0.75 {
		if u := a.drawMigrant(); u != placement.None {
			v, from = u, a.state.Host(u)
		}
	}
	if a.state.Stranded(v) {
		return false
	}
	switch kind := a.below(1000); {
	case kind < cliqueTrades && a.tied(v):
		return a.tradeCliques(v, from)
	case kind < trades:
		return a.trade(v, from)
	case kind < trades+pushes:
		return a.push(v, from)
	case kind < trades+pushes+wholeTrades:
		return a.tradeAll(from, a.target(v))
	case kind%2 == 0:
		return a.vacate(from)
	default:
		return a.wake()
	}
}
