package front

import (
	"slices"
	"strconv"
	"sync"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// archive holds the non-dominated placements so far. Each is checked from scratch and has a plan.
// Workers may offer and add at once, and their order does not matter.
type archive struct {
	problem      *placement.Problem
	terms        []instance.Term
	movesPerHost int

	mutex     sync.Mutex
	points    []*Point        // in the order of their values
	shortfall placement.Score // of them all, without a total
}

func newArchive(p *placement.Problem, terms []instance.Term, movesPerHost int) *archive {
	a := &archive{problem: p, terms: terms, movesPerHost: movesPerHost}
	outcome := a.realize(p.Start())
	a.add(outcome.Assignment, outcome.Plan)
	return a
}

func (a *archive) realize(s *placement.State) plan.Outcome {
	if plan.Needed(a.problem) {
		return plan.Realize(s, a.movesPerHost, nil)
	}
	return plan.Outcome{Assignment: s.Assignment(nil)}
}

// offer takes a placement that has no plan yet. It is dropped if none is found.
func (a *archive) offer(assignment []int32) {
	point, shortfall := a.verify(assignment, plan.Plan{})
	if point == nil {
		return
	}
	if !plan.Needed(a.problem) {
		a.insert(point, shortfall)
		return
	}
	a.mutex.Lock()
	wanted := a.wants(point, shortfall)
	a.mutex.Unlock()
	if !wanted {
		return
	}
	s := a.problem.Start()
	s.Assign(assignment)
	outcome := a.realize(s)
	if len(outcome.Setbacks) == 0 {
		a.add(outcome.Assignment, outcome.Plan)
	}
}

// add takes a placement with its plan.
func (a *archive) add(assignment []int32, planned plan.Plan) {
	if point, shortfall := a.verify(assignment, planned); point != nil {
		a.insert(point, shortfall)
	}
}

// verify returns nil for a placement or a plan that breaks a rule.
func (a *archive) verify(assignment []int32, planned plan.Plan) (_ *Point, shortfall placement.Score) {
	p := a.problem
	audit := check.Placement(p.Instance, assignment, nil)
	audit.CheckPlan(p, planned)
	if audit.Faults.Count > 0 {
		return nil, shortfall
	}
	if slices.Contains(assignment, instance.None) {
		s := p.Start()
		s.Assign(assignment)
		shortfall = shortfallOf(s)
	}
	objective := audit.Objective(audit.ActiveHosts(), p.Weights)
	values := objective.Terms.Of(a.terms)
	for i, x := range values {
		// Sums in another order must tie.
		values[i], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	}
	return &Point{Values: values, Assignment: assignment, Plan: planned, total: objective.Total}, shortfall
}

func shortfallOf(s *placement.State) placement.Score {
	score := s.Score()
	score.Total = 0
	return score
}

func (a *archive) insert(point *Point, shortfall placement.Score) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !a.wants(point, shortfall) {
		return
	}
	if len(a.points) == 0 || shortfall.Better(a.shortfall) {
		a.points, a.shortfall = nil, shortfall
	}
	a.points = slices.DeleteFunc(a.points, point.covers)
	at, _ := slices.BinarySearchFunc(a.points, point, func(x, y *Point) int { return slices.Compare(x.Values, y.Values) })
	a.points = slices.Insert(a.points, at, point)
}

// wants needs the lock. Of two placements with the same values, the one that costs less or sorts first is kept.
func (a *archive) wants(point *Point, shortfall placement.Score) bool {
	if len(a.points) == 0 || shortfall.Better(a.shortfall) {
		return true
	}
	return !a.shortfall.Better(shortfall) && !slices.ContainsFunc(a.points, func(old *Point) bool {
		if !slices.Equal(old.Values, point.Values) {
			return old.covers(point)
		}
		return old.total < point.total ||
			(old.total == point.total && slices.Compare(old.Assignment, point.Assignment) <= 0)
	})
}

// thin must not overlap with other calls.
func (a *archive) thin(most int) {
	if len(a.points) <= most {
		return
	}
	var kept []*Point
	for _, i := range pareto.Spread(valuesOf(a.points), most) {
		kept = append(kept, a.points[i])
	}
	a.points = kept
}
