package auto

import (
	"math"

	"github.com/vmpack/vmpack/instance"
)

// annealer is simulated annealing within the limits, on the true total.
type annealer struct {
	*worker
	temperature float64
	toll        float64 // added to the weight of migrations while max_migrations binds
	give, take  []int32
	pool        []int32
}

// batch is the number of moves between looks at the clock and the temperature.
const batch = 128

var hotShare, coldShare, hotSeat, coldSeat = tune("HOT", 0.02), tune("COLD", 0.0002), tune("HOTS", 0.5), tune("COLDS", 0.03)

// temperatures returns where annealing starts and ends: at shares of what a VM costs on average, or
// of what its seat does.
func (s *search) temperatures() (hot, cold float64) {
	p, w := s.Problem, s.Problem.Weights
	perVM := math.Abs(s.best.Score().Total) / float64(max(1, len(p.VMs)))
	seat := max(w[instance.Migrations], w[instance.Remote])
	rates := 0.0
	for _, flow := range p.Traffic {
		rates += flow.Rate
	}
	if rates > 0 {
		seat = max(seat, 4*w[instance.Traffic]*rates/float64(len(p.Traffic)))
	}
	hot, cold = hotShare*perVM, coldShare*perVM
	if seat > 0 {
		hot, cold = max(hot, hotSeat*seat), min(10*cold, coldSeat*seat)
	}
	return hot, max(cold, 1e-6*hot)
}

// anneal makes moves until share, which says how far down the temperature is, passes 1.
func (a *annealer) anneal(share func() float64) {
	// The last stretch accepts nothing worse.
	const frozen = 0.98
	for done := share(); done <= 1 && len(a.scope.awake) > 0 && a.proceed(100); done = share() {
		if a.temperature = 0; a.hot > 0 && done < frozen {
			a.temperature = a.hot * math.Pow(a.cold/a.hot, done)
		}
		if a.rationed() {
			a.adjustToll()
		}
		for i := 0; i < batch && len(a.scope.awake) > 0; i++ {
			if active := len(a.state.Active()); a.move() || active != len(a.state.Active()) {
				a.survey()
			}
		}
	}
}

// accepts is Metropolis's rule.
func (a *annealer) accepts(delta float64) bool {
	const hopeless = 15
	return delta <= 0 || (delta < hopeless*a.temperature && delta < a.temperature*a.exponential())
}

// move tries one random move, and reports whether it may have woken a host.
func (a *annealer) move() bool {
	from := a.oneOf(a.scope.awake)
	vms := a.state.VMsOn(from)
	if a.work += 15; len(vms) == 0 {
		return false
	}
	v := a.oneOf(vms)
	if a.state.Stranded(v) {
		return false
	}
	switch kind := a.below(1000); {
	case kind < pTrade:
		return a.trade(v, from)
	case kind < pTrade+pPush:
		return a.push(v, from)
	case kind < pTrade+pPush+pAll:
		return a.tradeAll(from, a.target(v))
	case kind%2 == 0:
		return a.vacate(from)
	default:
		return a.wake()
	}
}

var pPush, pAll = int(tune("PUSH", 150)), int(tune("ALL", 10))
var pTrade = 1000 - pPush - pAll - int(tune("BIG", 6))
