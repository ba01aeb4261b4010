package dceers

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/internal/lp"
)

// tolerance is the amount, in hosts, below which a difference is put down to rounding.
const tolerance = 1e-6

// flow is a routing of the commodities to a choice of hosts.
type flow struct {
	hosts  []float64   // per pool: how many are on
	shares [][]float64 // per commodity and pool
	cost   float64     // of the hosts and the routing; +Inf if some demand has no route
}

// cut demands that Σ perHost[p] y[p] ≥ least, with the cost of the flow added on the left if it is on cost.
type cut struct {
	perHost []float64
	least   float64
	onCost  bool
}

// subproblem routes the demand. Its two programs have the same rows: one per pool and resource, then one per commodity.
type subproblem struct {
	*model
	shortfall *lp.Program // minimizes the demand that has no route
	cheapest  *lp.Program // routes all of it at the least cost
	volumes   []float64   // per commodity: its rows' unit, which keeps the coefficients near 1
	proceed   func(int) bool
}

func newSubproblem(m *model, proceed func(int) bool) *subproblem {
	s := &subproblem{model: m, proceed: proceed}
	rows := make([]lp.Range, len(m.pools)*m.resources)
	firstCommodity := len(rows)
	for _, c := range m.commodities {
		volume := max(floats.Sum(c.demand), tolerance)
		s.volumes, rows = append(s.volumes, volume), append(rows, lp.Range{Low: volume, High: volume})
	}
	s.shortfall, s.cheapest = lp.New(rows), lp.New(rows)
	for k, c := range m.commodities {
		for p, to := range m.pools {
			entries, bounds := []lp.Entry{{Index: int32(firstCommodity + k), Value: 1}}, lp.Range{}
			for r, amount := range c.demand {
				if amount > 0 {
					entries = append(entries, lp.Entry{Index: int32(p*m.resources + r), Value: amount / s.volumes[k]})
				}
			}
			if c.reach[p] {
				bounds = lp.AtLeast(0)
			}
			s.shortfall.AddColumn(0, bounds, entries)
			s.cheapest.AddColumn(floats.Dot(c.demand, to.rate)/s.volumes[k], bounds, entries)
		}
	}
	for k := range m.commodities {
		s.shortfall.AddColumn(1, lp.AtLeast(0), []lp.Entry{{Index: int32(firstCommodity + k), Value: 1}})
	}
	return s
}

// route returns the best flow to the given hosts, and the cut that its duals prove.
func (s *subproblem) route(hosts []float64) (*flow, cut) {
	f, program := &flow{hosts: hosts, cost: math.Inf(1)}, s.shortfall
	if s.solve(s.shortfall, hosts) && s.shortfall.Objective() < tolerance && s.solve(s.cheapest, hosts) {
		program, f.cost = s.cheapest, s.cheapest.Objective()
	}
	// The optimum is convex in the hosts and the duals are its slope here, so it never falls below this tangent.
	c := cut{perHost: make([]float64, len(s.pools)), least: program.Objective(), onCost: program == s.cheapest}
	for p, to := range s.pools {
		for r, limit := range to.limit {
			c.perHost[p] += max(0, -program.Dual(p*s.resources+r)) * limit
		}
		c.least += c.perHost[p] * hosts[p]
		f.cost += to.idle * hosts[p]
	}
	for k, volume := range s.volumes {
		shares := make([]float64, len(s.pools))
		for p := range shares {
			shares[p] = program.Value(k*len(s.pools)+p) / volume
		}
		f.shares = append(f.shares, shares)
	}
	return f, c
}

func (s *subproblem) solve(program *lp.Program, hosts []float64) bool {
	for p, to := range s.pools {
		for r, limit := range to.limit {
			program.SetRow(p*s.resources+r, lp.AtMost(limit*hosts[p]))
		}
	}
	return program.Solve(s.proceed) == lp.Optimal
}
