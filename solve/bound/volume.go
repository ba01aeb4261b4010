package bound

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lp"
	"github.com/vmpack/vmpack/solve/placement"
)

// Volume returns the least total of hosts that, all taken together, hold the demand for every resource
// and are as many as conflicts call for.
func (r *Relaxation) Volume() float64 { return r.total(r.volume) }

// Volumes returns the volume bound of a problem without VMs as a function of the demand for each resource, in its Unit.
// Demand beyond what all hosts hold together is left out.
func Volumes(p *placement.Problem) func(demand []float64) float64 {
	r := classified(p, nil)
	r.measureClasses()
	room := make([]float64, len(p.Resources))
	for _, class := range r.Classes {
		for k, limit := range p.HostTypes[class.Type].Limit {
			room[k] += float64(len(class.Hosts)) * float64(limit)
		}
	}
	return func(demand []float64) float64 {
		for k := range room {
			r.Demand[k] = min(demand[k], room[k])
		}
		r.findVolume(len(p.Hosts))
		return r.Volume()
	}
}

// findVolume puts a price on each resource and on being a host, and lets every host do what pays best
// at those prices. Any prices give a bound. The next are the duals of an LP that mixes the fleets
// seen so far (Dantzig and Wolfe), so the work per round is linear in the number of host types.
func (r *Relaxation) findVolume(mostHosts int) {
	const mostRounds, mostLooks, dearth = 200, 2e7, 1e4
	needs := append(slices.Clone(r.Demand), float64(r.fewestHosts))
	rows := append(slices.Repeat([]lp.Range{lp.AtLeast(1)}, len(needs)), lp.Range{Low: 1, High: 1})
	for k, need := range needs {
		if need == 0 {
			rows[k], needs[k] = lp.AtLeast(0), math.Inf(1)
		}
	}
	master, scale := lp.New(rows), r.costScale*float64(max(1, mostHosts))
	for k := range needs {
		master.AddColumn(dearth, lp.AtLeast(0), []lp.Entry{{Index: int32(k), Value: 1}})
	}
	prices := make([]float64, len(needs))
	for round := range min(mostRounds, 20+mostLooks/(1+len(r.Classes)*len(needs))) {
		cost, held := r.bestFleet(prices)
		bound, sums, entries := cost, cost, []lp.Entry{{Index: int32(len(needs)), Value: 1}}
		for k, need := range needs {
			if prices[k] > 0 {
				bound, sums = bound+prices[k]*(need-held[k]), sums+prices[k]*held[k]
			}
			entries = append(entries, lp.Entry{Index: int32(k), Value: held[k] / need})
		}
		// At high prices the bound is a small difference of large sums.
		bound -= 1e-13 * sums
		if round == 0 || bound > r.volume {
			r.volume, r.prices = bound, slices.Clone(prices)
		}
		master.AddColumn(cost/scale, lp.AtLeast(0), entries)
		if master.Solve(func(int) bool { return true }) != lp.Optimal || master.Objective()*scale <= r.volume*(1+1e-8) {
			return
		}
		for k, need := range needs {
			prices[k] = max(0, master.Dual(k)) * scale / need
		}
	}
}

// bestFleet returns what the hosts cost and hold when each does what pays best. The last
// of the prices and amounts is for hosts.
func (r *Relaxation) bestFleet(prices []float64) (cost float64, held []float64) {
	held = make([]float64, len(prices))
	for i := range r.Classes {
		class := &r.Classes[i]
		point, worth := r.bestPoint(class, prices)
		for _, t := range class.tiers {
			hosts := float64(t.hosts)
			if point.Cost-worth >= t.closing {
				cost += hosts * t.closing
				continue
			}
			cost += hosts * point.Cost
			for k := range r.Demand {
				held[k] += hosts * r.room(class, point, k)
			}
			held[len(r.Demand)] += hosts
		}
	}
	return cost, held
}

// bestPoint returns the point at which a host of a class gains most, and what it then holds is worth.
func (r *Relaxation) bestPoint(class *Class, prices []float64) (best Point, worth float64) {
	perLoad := 0.0
	if cpu := r.Problem.CPU; cpu != instance.None {
		perLoad = prices[cpu]
	}
	best = class.Bands[0][0]
	for _, band := range class.Bands {
		for _, point := range band {
			if point.Cost-perLoad*point.Load < best.Cost-perLoad*best.Load {
				best = point
			}
		}
	}
	worth = prices[len(r.Demand)]
	for k := range r.Demand {
		worth += prices[k] * r.room(class, best, k)
	}
	return best, worth
}

// room returns what a host of a class holds of resource k when it runs at a point of its curve.
func (r *Relaxation) room(class *Class, point Point, k int) float64 {
	if k == r.Problem.CPU {
		return point.Load
	}
	return float64(r.Problem.HostTypes[class.Type].Limit[k])
}

// VolumeAllocation returns an allocation of one group: the hosts that are the best value at the prices of the
// volume bound, as many as hold all demand. It serves where the divisible LP is too large.
func (r *Relaxation) VolumeAllocation() *Allocation {
	type choice struct {
		host  int32
		class *Class
		point Point
		price float64
	}
	var choices []choice
	for i := range r.Classes {
		class := &r.Classes[i]
		point, worth := r.bestPoint(class, r.prices)
		hosts := class.Hosts
		for _, t := range class.tiers {
			for _, h := range hosts[:t.hosts] {
				choices = append(choices, choice{h, class, point, (point.Cost - t.closing) / (worth + 1e-300)})
			}
			hosts = hosts[t.hosts:]
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.price, b.price) })
	var group Group
	short := slices.Clone(r.Demand)
	for _, c := range choices {
		if c.price > 0 && len(group.Hosts) >= r.fewestHosts &&
			!slices.ContainsFunc(short, func(amount float64) bool { return amount > 0 }) {
			break
		}
		group.Hosts, group.Levels = append(group.Hosts, c.host), append(group.Levels, level(c.point))
		for k := range short {
			short[k] -= r.room(c.class, c.point, k)
		}
	}
	if len(group.Hosts) == 0 {
		return nil
	}
	return &Allocation{Total: r.Volume(), Groups: []Group{group}}
}

// Surpluses returns, for each host type, by how much the room of a host is worth more than it costs at the prices of
// the volume bound, in mean hosts. The best placement runs mostly those with the highest.
func (r *Relaxation) Surpluses() []float64 {
	surpluses := make([]float64, len(r.Problem.HostTypes))
	for i := range r.Classes {
		point, worth := r.bestPoint(&r.Classes[i], r.prices)
		surpluses[r.Classes[i].Type] = (worth - point.Cost) / r.costScale
	}
	return surpluses
}
