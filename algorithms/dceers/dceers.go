// Package dceers schedules VMs as a multi-commodity flow, solved by Benders decomposition, after Shuja et al.
//
// With y[p] hosts of pool p switched on, and x[k][p] the share of commodity k that flows to it:
//
//	minimize   Σ idle[p] y[p] + Σ cost[k][p] x[k][p]
//	subject to Σ_p x[k][p] = 1                              for every commodity k
//	           Σ_k demand[k][r] x[k][p] ≤ limit[p][r] y[p]  for every pool p and resource r
//	           x ≥ 0, and y whole, up to the pool's size
//
// The master chooses y. The subproblem routes x, and its duals give the master a cut: on feasibility
// if some demand finds no route, else on the cost of the flow. Rounding turns a flow into a placement.
package dceers

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
)

// Algorithm is data center energy efficient resource scheduling.
var Algorithm = solve.Algorithm{
	Name:    "dceers",
	Summary: "Benders decomposition of a multi-commodity flow, then rounding",
	Citation: "Shuja, Bilal, Madani et al., Data center energy efficient resource scheduling, " +
		"Cluster Computing 17(4), 2014 (reconstructed)",
	Iteration: "the master picks hosts, and the subproblem routes the demand and returns a cut",
	Parameters: []solve.Parameter{
		{Name: "commodities", Usage: "most classes of VMs; beyond that, similar VMs share one",
			Default: 64, Min: 1, Max: 1024, Integer: true},
		{Name: "pools", Usage: "most classes of hosts; beyond that, similar hosts share one",
			Default: 32, Min: 1, Max: 256, Integer: true},
		{Name: "gap", Usage: "relative distance between the master's bound and the best flow at which to stop",
			Default: 1e-4, Max: 1},
	},
	Solve: run,
}

func run(job *solve.Job) {
	p := job.Problem
	if p.Running() {
		job.Offer(rebuild.Repaired(p, job.Stopped))
	}
	blank := rebuild.Blank(p)
	m := newModel(blank, job.Parameters.Int("commodities"), job.Parameters.Int("pools"))
	d := newDecomposition(m, job.Parameters.Float("gap"), job.Stopped)
	for first := true; job.Next(); first = false {
		f, best, more := d.step()
		// The first flow is rounded even if it is incomplete, so that there is an answer early.
		if f != nil && (best || first) {
			if s := blank.Clone(); round(s, m, f, job.Stopped) {
				job.Offer(s)
			}
		}
		if !more {
			return
		}
	}
}

// decomposition is the state of the exchange between master and subproblem.
type decomposition struct {
	master     *master
	subproblem *subproblem
	gap        float64
	upper      float64     // the cost of the best hosts that route everything
	tried      [][]float64 // the master's choices
}

func newDecomposition(m *model, gap float64, stopped func() bool) *decomposition {
	proceed := func(int) bool { return !stopped() }
	return &decomposition{master: newMaster(m, proceed),
		subproblem: newSubproblem(m, proceed), gap: gap, upper: math.Inf(1)}
}

// step runs one round. It returns the round's flow, if any, and reports whether that is the best so
// far and whether another round can find a better one.
func (d *decomposition) step() (f *flow, best, more bool) {
	hosts, lower, found := d.master.choose(d.gap)
	if found && (lower >= d.upper*(1-d.gap) ||
		slices.ContainsFunc(d.tried, func(y []float64) bool { return slices.Equal(y, hosts) })) {
		return nil, false, false
	}
	d.tried = append(d.tried, hosts)
	f, c := d.subproblem.route(hosts)
	if !found {
		// Not even the whole fleet carries the demand, so it carries what it can.
		return f, math.IsInf(d.upper, 1), false
	}
	d.master.cuts = append(d.master.cuts, c)
	best = f.cost < d.upper
	d.upper = min(d.upper, f.cost)
	return f, best, true
}
