package placement_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

// walk changes a state at random, within the rules.
type walk struct {
	*placement.State
	*rand.Rand
	t    *testing.T
	seed int
}

// eachWalk runs steps on small instances with all features.
func eachWalk(t *testing.T, instances, steps int, step func(w walk)) {
	t.Helper()
	for seed := range instances {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 4 + seed%12, Hosts: 2 + seed%5})
		w := walk{p.Start(), rand.New(rand.NewPCG(uint64(seed), 2)), t, seed}
		w.verify("Start", w.State)
		for range steps {
			step(w)
			w.stir()
		}
	}
}

func (w walk) vm() int32   { return w.Int32N(int32(len(w.Problem.VMs))) }
func (w walk) host() int32 { return w.Int32N(int32(len(w.Problem.Hosts))) }

// stir moves a VM, or leaves one unplaced, if that is allowed.
func (w walk) stir() {
	v, h := w.vm(), w.host()
	if w.IntN(4) > 0 {
		w.MoveAll([]int32{v}, h)
		return
	}
	mark := w.Mark()
	w.Remove(v)
	if w.CanStrand(v) {
		w.Strand(v)
		w.Keep(mark)
	} else {
		w.Undo(mark)
	}
}

// verify compares a state with a recomputation from scratch.
func (w walk) verify(after string, s *placement.State) {
	w.t.Helper()
	want, err := testkit.Judge(s.Problem.Instance, s.Assignment(nil))
	if err != nil || !s.Settled() || !testkit.SameScore(s.Score(), want) {
		w.t.Fatalf("seed %d, after %s: score %v, settled %t; from scratch %v, error %v",
			w.seed, after, s.Score(), s.Settled(), want, err)
	}
	for _, h := range s.Problem.AllHosts() {
		active := len(s.VMsOn(h)) > 0 || s.Problem.Hosts[h].AlwaysOn
		if s.IsActive(h) != active || slices.Contains(s.Active(), h) != active || slices.Contains(s.Asleep(), h) == active {
			w.t.Fatalf("seed %d, after %s: host %d with VMs %v; active %v", w.seed, after, h, s.VMsOn(h), s.Active())
		}
	}
}

func (w walk) verifyDelta(name string, before placement.Score, delta float64) {
	w.t.Helper()
	w.verify(name, w.State)
	if got := w.Score().Total - before.Total; math.Abs(got-delta) > 1e-9*(1+before.Total) {
		w.t.Fatalf("seed %d: %s changed the total by %g, not by the predicted %g", w.seed, name, got, delta)
	}
}

func TestDeltaPredictsMove(t *testing.T) {
	eachWalk(t, 200, 25, func(w walk) {
		v, h, before := w.vm(), w.host(), w.Score()
		if w.Problem.VMs[v].Current == placement.None && w.IntN(4) == 0 {
			h = placement.None
		} else if !w.Fits(v, h) {
			return
		}
		delta := w.Delta(v, h)
		w.Move(v, h)
		w.verifyDelta("Move", before, delta)
	})
}

func TestTradeDeltaPredictsTrade(t *testing.T) {
	trades := 0
	eachWalk(t, 200, 25, func(w walk) {
		a, b, before := w.host(), w.host(), w.Score()
		some := func(h int32) []int32 {
			return slices.DeleteFunc(slices.Clone(w.VMsOn(h)), func(v int32) bool {
				return w.Stranded(v) || w.IntN(2) == 0
			})
		}
		give, take := some(a), some(b)
		if a == b || len(give) == 0 {
			return
		}
		delta := w.TradeDelta(a, b, give, take)
		if math.IsInf(delta, 1) {
			return
		}
		if w.Trade(a, b, give, take) {
			trades++
		} else {
			delta = 0
		}
		w.verifyDelta("Trade", before, delta)
	})
	if trades < 200 {
		t.Errorf("only %d trades were allowed", trades)
	}
}

func TestUndoRestoresNestedMarks(t *testing.T) {
	eachWalk(t, 150, 6, func(w walk) {
		want, score, outer := w.Assignment(nil), w.Score(), w.Mark()
		for range 3 {
			inner := w.Mark()
			w.stir()
			w.stir()
			if w.IntN(2) == 0 {
				w.Keep(inner)
			} else {
				w.Undo(inner)
			}
			w.verify("an inner mark", w.State)
		}
		w.Remove(w.vm())
		w.Undo(outer)
		w.verify("Undo", w.State)
		if diff := cmp.Diff(want, w.Assignment(nil)); diff != "" || w.Score() != score {
			t.Fatalf("seed %d: score %v after Undo, was %v (-before +after):\n%s", w.seed, w.Score(), score, diff)
		}
	})
}

func TestCopiesAreEqualAndIndependent(t *testing.T) {
	for name, copyOver := range map[string]func(to, from *placement.State){
		"CopyFrom": (*placement.State).CopyFrom,
		"Assign":   func(to, from *placement.State) { to.Assign(from.Assignment(nil)) },
	} {
		eachWalk(t, 100, 6, func(w walk) {
			other := walk{w.Clone(), w.Rand, t, w.seed}
			for range 5 {
				other.stir()
			}
			other.Remove(w.vm())
			copyOver(other.State, w.State)
			if diff := cmp.Diff(w.Assignment(nil), other.Assignment(nil)); diff != "" {
				t.Fatalf("seed %d: %s (-original +copy):\n%s", w.seed, name, diff)
			}
			for range 5 {
				other.stir()
			}
			w.verify(name+" and moves", other.State)
			w.verify("moves of a copy", w.State)
		})
	}
}

func TestFitsAndCanStrandAgreeWithCheck(t *testing.T) {
	eachWalk(t, 250, 16, func(w walk) {
		v, assignment := w.vm(), w.Assignment(nil)
		agree := func(question string, h int32, got bool) {
			changed := slices.Clone(assignment)
			changed[v] = h
			if _, err := testkit.Judge(w.Problem.Instance, changed); got != (err == nil) {
				t.Fatalf("seed %d, at %v: %s is %t for VM %d and host %d, but Check says: %v",
					w.seed, assignment, question, got, v, h, err)
			}
		}
		candidates, narrowed := w.Candidates(v)
		for _, h := range w.Problem.AllHosts() {
			agree("Fits", h, w.Fits(v, h))
			if narrowed && !slices.Contains(candidates, h) {
				agree("Candidates", h, false)
			}
		}
		mark := w.Mark()
		w.Remove(v)
		agree("CanStrand", placement.None, w.CanStrand(v))
		for _, h := range w.Problem.AllHosts() {
			agree("Fits, once absent,", h, w.Fits(v, h))
		}
		w.Undo(mark)
	})
}

// tryMoves prices, makes and takes back one move of every VM that can move.
func tryMoves(s *placement.State) (moves int) {
	for v := range int32(len(s.Problem.VMs)) {
		if h := v * 7 % int32(len(s.Problem.Hosts)); s.Fits(v, h) && !math.IsNaN(s.Delta(v, h)) {
			mark := s.Mark()
			s.Move(v, h)
			s.Undo(mark)
			moves++
		}
	}
	return moves
}

func TestMoveAndUndoDoNotAllocate(t *testing.T) {
	s := testkit.Problem(t, 1, testkit.Shape{VMs: 200, Hosts: 50, Always: testkit.Everything}).Start()
	moves := 0
	if allocations := testing.AllocsPerRun(20, func() { moves = tryMoves(s) }); allocations > 0 || moves == 0 {
		t.Errorf("%d moves made %v allocations", moves, allocations)
	}
}

func BenchmarkMoveAndUndo(b *testing.B) {
	s := testkit.Problem(b, 1, testkit.Shape{VMs: 2000, Hosts: 500,
		Always: testkit.Everything, Without: testkit.Overfull}).Start()
	moves := 0
	for b.Loop() {
		moves += tryMoves(s)
	}
	b.ReportMetric(float64(moves)/b.Elapsed().Seconds(), "moves/s")
}
