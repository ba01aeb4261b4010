// Package plan makes a placement safe to act on: it finds the waves of migrations that lead to it,
// and where each VM restarts if its host fails. Where a placement has no such plan, it falls back
// to a near one that has.
package plan

import (
	"github.com/vmpack/vmpack/solve/placement"
)

const none = placement.None

// Move is one live migration.
type Move struct{ VM, From, To int32 }

// Plan is how to get to a placement and how it survives a failure.
type Plan struct {
	// Waves run one after another; the moves of one may run at once. New VMs start after the last.
	// It is nil where no plan is known, and empty where nothing moves.
	Waves [][]Move
	// Restarts holds, per VM, the host on which it restarts if its own fails; None for a pinned or
	// unplaced VM. It is nil unless the instance asks for failover.
	Restarts []int32
}

// Moves returns the number of moves in all waves.
func (p Plan) Moves() (moves int) {
	for _, wave := range p.Waves {
		moves += len(wave)
	}
	return moves
}

// Setback is why a VM did not get the host that it was meant for.
type Setback uint8

// The setbacks.
const (
	Blocked     Setback = iota + 1 // no safe order of moves was found that takes it there
	OverBudget                     // max_migrations left no move for it
	Unprotected                    // it could restart nowhere if that host failed
)

// Outcome is a placement with its plan.
type Outcome struct {
	Plan
	Assignment []int32
	// Score includes the hosts that stay on only to take restarts.
	Score placement.Score
	// Setbacks is empty if the placement is the one that was asked for.
	Setbacks map[int32]Setback
}

// Needed reports whether a problem's placements need a plan.
func Needed(p *placement.Problem) bool { return p.Running() || p.Failover }

// Realize plans for a settled state, which it does not change, with at most perHost moves to and from
// a host in one wave (0 for no limit). VMs that it cannot get to their hosts stay where they are.
// Hints, which may be nil, holds for each VM the host on which to try its restart first.
func Realize(target *placement.State, perHost int, hints []int32) Outcome {
	// Each retreat can block other moves; past this many, no running VM moves.
	const mostRetreats = 12
	p, s := target.Problem, target
	wanted, setbacks := target.Assignment(nil), map[int32]Setback{}
	for retreats := 0; ; retreats++ {
		outcome, held := attempt(s, perHost, hints, setbacks)
		if !held {
			return outcome
		}
		if retreats >= mostRetreats {
			holdAll(p, wanted, setbacks)
		}
		s = retreat(p, wanted, setbacks)
	}
}

// attempt plans for a state, or adds to the setbacks and reports that some moves are held back.
func attempt(s *placement.State, perHost int, hints []int32, setbacks map[int32]Setback) (outcome Outcome, held bool) {
	p := s.Problem
	if s.Migrated() > p.MaxMigrations {
		holdExcess(s, s.Migrated()-p.MaxMigrations, setbacks)
		return Outcome{}, true
	}
	waves, stuck := schedule(s, perHost)
	for _, v := range stuck {
		setbacks[v] = Blocked
	}
	outcome = Outcome{Plan: Plan{Waves: waves}, Setbacks: setbacks}
	if excess := outcome.Moves() - p.MaxMigrations; len(stuck) > 0 || excess > 0 {
		holdParked(s, waves, excess, setbacks)
		return Outcome{}, true
	}
	standby := 0.0
	if p.Failover {
		s = s.Clone()
		f := newFailover(s, hints)
		if f.protect(setbacks) {
			return Outcome{}, true
		}
		outcome.Restarts, standby = f.restarts, f.standbyCost()
	}
	outcome.Assignment, outcome.Score = s.Assignment(nil), s.Score()
	outcome.Score.Total += standby
	return outcome, false
}
