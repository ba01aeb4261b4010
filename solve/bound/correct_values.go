package bound

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// ValueCorrector packs the VMs without solving the LP, by sequential value correction: it keeps taking the pattern that is
// worth most for its cost, and afterwards raises the prices of the sizes that came to lie on wasteful hosts or on none.
// Next time those go first, while there is still a choice of VMs to fill up with.
type ValueCorrector struct {
	master *Patterns
	worth  []float64 // per size, at the prices of the volume bound
	values []float64 // per size: the worth, as corrected
	room   []float64 // per class: what a full host is worth
	rents  []float64 // per class: added to its cost, so that the best hosts are not spent on loose patterns
	offers []offer   // per piece of the pricer
}

// offer is the best pattern that a knapsack has found. Taking others can only lower its
// yield, so it is searched anew only when it leads.
type offer struct {
	sack    knapsack
	pattern *Pattern
	yield   float64 // value for cost
}

const (
	// mostCorrected bounds classes × sizes × resources, and so the memory of the knapsacks.
	mostCorrected    = 4_000_000
	correctionEffort = 200
	// leastPrice is the share of the bound that even a plentiful resource is worth.
	leastPrice = 0.02
	// sizeBonus makes one large VM worth more than the small ones that fill the same room.
	sizeBonus      = 0.1
	firstRent      = 0.9 // of a host's surplus
	rentFall       = 0.1 // after a packing that leaves a class unused
	correctionRate = 0.3
	mostCorrection = 2.0
)

// NewValueCorrector returns nil unless only the set of active hosts counts, or if there are too many sizes and classes.
func (m *Patterns) NewValueCorrector() *ValueCorrector {
	if !m.Flat || len(m.Classes)*len(m.Sizes)*(2+len(m.Limits)) > mostCorrected {
		return nil
	}
	s := &ValueCorrector{master: m, offers: make([]offer, len(m.pricer.pieces))}
	for _, size := range m.Sizes {
		worth, share := 1e-9*m.costScale, 0.0
		for k, amount := range size.Demand {
			if amount > 0 {
				worth += float64(amount) * (m.prices[k] + leastPrice*m.volume/m.Demand[k])
				share = max(share, float64(amount)/float64(max(1, m.Limits[k])))
			}
		}
		s.worth, s.values = append(s.worth, worth), append(s.values, worth*(1+sizeBonus*share))
	}
	for c := range m.Classes {
		point, worth := m.bestPoint(&m.Classes[c], m.prices)
		s.room, s.rents = append(s.room, max(worth, point.Cost)), append(s.rents, firstRent*max(0, worth-point.Cost))
	}
	return s
}

// Pack chooses patterns until no VM or no host is left, and reports false if it was stopped.
// It starts with none taken, and take is to call [Patterns.Take].
func (s *ValueCorrector) Pack(take func(p *Pattern, hosts int), proceed Proceed) bool {
	for i := range s.offers {
		s.master.pricer.prepare(&s.offers[i].sack, &s.master.pricer.pieces[i], s.values)
		s.offers[i].pattern, s.offers[i].yield = nil, math.Inf(1)
	}
	spent := make([]float64, len(s.master.Sizes)) // per size: the room that its VMs took, in their own worth
	for {
		lead := 0
		for i := range s.offers {
			if s.offers[i].yield > s.offers[lead].yield {
				lead = i
			}
		}
		o, class := &s.offers[lead], s.master.pricer.pieces[lead].class
		switch {
		case o.yield == 0:
			s.correct(spent)
			return true
		case o.pattern != nil && s.master.Wanted(o.pattern):
			worth, spare := 0.0, s.master.Spare(class)
			take(o.pattern, spare)
			for _, e := range o.pattern.Sizes {
				worth += e.Value * s.worth[e.Index]
			}
			for _, e := range o.pattern.Sizes {
				spent[e.Index] += float64(spare-s.master.Spare(class)) * e.Value * s.room[class] / worth
			}
		default:
			s.renew(o, class)
		}
		if !proceed(o.sack.spent() + len(s.offers)) {
			return false
		}
	}
}

func (s *ValueCorrector) renew(o *offer, class int) {
	o.pattern, o.yield = nil, 0
	if s.master.Spare(class) == 0 || len(o.sack.items) == 0 {
		return
	}
	o.sack.restock(s.master.needed)
	o.sack.target, o.sack.nodes, o.sack.best = 0, correctionEffort, o.sack.best[:0]
	o.sack.extend(0, 0, surrogateRoom)
	if len(o.sack.best) > 0 {
		o.pattern, o.yield = s.master.newPattern(class, o.sack.best),
			o.sack.target/(s.master.Classes[class].idle()+s.rents[class])
	}
}

func (s *ValueCorrector) correct(spent []float64) {
	vms := make([]float64, len(s.master.Sizes))
	for i, size := range s.master.Sizes {
		vms[i] = float64(len(size.VMs))
		waste := (spent[i] + mostCorrection*float64(s.master.needed[i])) / vms[i]
		s.values[i] *= math.Pow(min(max(waste, 1/mostCorrection), mostCorrection), correctionRate)
	}
	floats.Scale(floats.Dot(vms, s.worth)/floats.Dot(vms, s.values), s.values)
	for c, class := range s.master.Classes {
		s.rents[c] *= 1 - rentFall*float64(s.master.Spare(c))/float64(len(class.Hosts))
	}
}
