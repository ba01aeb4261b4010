package external

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

// Algorithm returns one that starts the program for each run. It takes any parameters.
func Algorithm(name string, c Command) solve.Algorithm {
	return solve.Algorithm{
		Name: name, Summary: "a program", Iteration: "one offer", Parameters: []solve.Parameter{param.Any},
		HonorsLimits: true, CountsEvaluations: true, Patient: true,
		Solve: func(job *solve.Job) {
			s := &search{job: job, reader: assignments{in: job.Problem.Instance}, state: job.Problem.Start()}
			if err := s.run(c); err != nil {
				job.Fail(err)
			}
		},
	}
}

// task is the first line of an algorithm's input.
type task struct {
	opening
	Weights     map[string]float64 `json:"weights"`
	Terms       []string           `json:"terms"`
	Workers     int                `json:"workers"`
	Seconds     float64            `json:"seconds,omitzero"`
	Iterations  int                `json:"iterations,omitzero"`
	Evaluations int                `json:"evaluations,omitzero"`
}

// request is a line of an algorithm's output.
type request struct {
	Assignment jsontext.Value   `json:"assignment"`
	Price      []jsontext.Value `json:"price"`
	Moves      []move           `json:"moves"`
	From       jsontext.Value   `json:"from"`
}

func (r request) isMessage() bool {
	return r.Assignment != nil || r.Price != nil || r.Moves != nil || r.From != nil
}

// prices answers a request for them. Each list has an item for each assignment.
type prices struct {
	Totals   []float64   `json:"totals"`
	Terms    [][]float64 `json:"terms"`
	Faults   []int       `json:"faults"`
	Unplaced []int       `json:"unplaced"`
}

// search is one run of a program as an algorithm.
type search struct {
	job     *solve.Job
	program *process
	reader  assignments
	state   *placement.State // scratch for offers
	base    *placement.State // from which moves are priced
	limits  task
	offers  int

	answered atomic.Bool // with a valid placement
	fault    error       // of the first that was not
}

func (s *search) run(c Command) (err error) {
	s.limits = newTask(s.job)
	s.program, err = start(c, s.watch(cmp.Or(c.Timeout, DefaultTimeout)))
	if err != nil {
		return err
	}
	s.program.send(s.limits)
	for {
		r, ok := receive[request](s.program)
		if !ok {
			break
		}
		err := s.serve(r)
		if errors.Is(err, errStopped) || s.job.Stopped() {
			s.program.kill(errStopped)
			break
		}
		if err != nil {
			s.program.reject(err)
			break
		}
	}
	err = s.program.end()
	switch {
	case s.answered.Load():
		return err
	case s.fault != nil && err != nil:
		return fmt.Errorf("%w; it found no valid placement: %w", err, s.fault)
	case s.fault != nil:
		return fmt.Errorf("the program found no valid placement: %w", s.fault)
	case err != nil || s.job.Stopped():
		return err
	}
	return s.program.explain(errors.New(`the program ended without printing an "assignment"`))
}

func newTask(job *solve.Job) task {
	t := task{
		opening: opening{protocolVersion, job.Seed(), job.Parameters, document{job.Problem.Instance}},
		Weights: map[string]float64{}, Workers: job.Workers,
	}
	var left time.Duration
	left, t.Iterations, t.Evaluations = job.Limits()
	t.Seconds = left.Seconds()
	for _, term := range job.Terms() {
		t.Terms = append(t.Terms, term.String())
	}
	for term := range instance.TermCount {
		if weight := job.Problem.Weights[term]; weight > 0 {
			t.Weights[term.String()] = weight
		}
	}
	return t
}

// watch also ends a program that never answers, which the job's own time limit does not.
func (s *search) watch(timeout time.Duration) func(time.Duration) error {
	began, timed := time.Now(), s.limits.Seconds > 0
	return func(idle time.Duration) error {
		switch {
		case s.job.Stopped():
			return errStopped
		case timed && !s.answered.Load() && (time.Since(began)-grace).Seconds() > s.limits.Seconds:
			return fmt.Errorf("the program had no answer %v after the time limit; does it flush its output?", grace)
		case !timed && idle > timeout:
			return hung(timeout)
		}
		return nil
	}
}

func hung(timeout time.Duration) error {
	return fmt.Errorf("the program made no progress for %v; flush its output, or raise -exec-timeout", timeout)
}

// serve returns errStopped once the budget is spent.
func (s *search) serve(r request) error {
	if s.limits.Evaluations > 0 && len(r.Price)+len(r.Moves) > 0 {
		defer s.program.progressed()
	}
	switch {
	case r.Assignment != nil:
		defer s.program.progressed()
		return s.offer(r.Assignment)
	case r.Price != nil:
		return s.price(r.Price)
	}
	return s.priceMoves(r.From, r.Moves)
}

func (s *search) offer(text jsontext.Value) error {
	if !s.job.Next() || !s.job.Evaluate() {
		return errStopped
	}
	s.offers++
	assignment, err := s.reader.read(text)
	if err == nil {
		s.consider(assignment)
	} else {
		s.note(err)
	}
	if s.offers == s.limits.Iterations {
		return errStopped
	}
	return nil
}

func (s *search) price(texts []jsontext.Value) error {
	var reply prices
	terms := s.job.Terms()
	for _, text := range texts {
		assignment, err := s.reader.read(text)
		if err != nil {
			return err
		}
		if !s.job.Evaluate() {
			return errStopped
		}
		objective, faults, unplaced := s.consider(assignment)
		reply.Totals, reply.Terms = append(reply.Totals, objective.Total), append(reply.Terms, objective.Terms.Of(terms))
		reply.Faults, reply.Unplaced = append(reply.Faults, faults), append(reply.Unplaced, unplaced)
	}
	s.program.send(reply)
	return nil
}

// consider verifies and prices an assignment, and hands it to the job if it is valid and of interest.
func (s *search) consider(assignment []int32) (objective check.Objective, faults, unplaced int) {
	p := s.job.Problem
	audit := check.Placement(p.Instance, assignment, nil)
	objective = audit.Objective(audit.ActiveHosts(), p.Weights)
	for _, h := range assignment {
		if h == instance.None {
			unplaced++
		}
	}
	if audit.Faults.Count > 0 {
		if s.fault == nil {
			s.note(audit.Faults.Err())
		}
		return objective, audit.Faults.Count, unplaced
	}
	best, first := s.job.Best(), !s.answered.Swap(true)
	if first || s.job.SeeksFront() || best.Unplaced > 0 || objective.Total < best.Total {
		s.state.Assign(assignment)
		s.job.Offer(s.state)
	}
	return objective, 0, unplaced
}

func (s *search) note(fault error) {
	s.fault = cmp.Or(s.fault, fmt.Errorf("line %d of its output: %w", s.program.line, fault))
}

// priceMoves answers with the change in the total that each move would make alone, or null if it does not fit.
func (s *search) priceMoves(from jsontext.Value, moves []move) error {
	if err := cmp.Or(s.rebase(from), checkMoves(s.job.Problem.Instance, moves)); err != nil {
		return err
	}
	deltas := make([]*float64, len(moves))
	for i, m := range moves {
		if !s.job.Evaluate() {
			return errStopped
		}
		if v, h := m[0], m[1]; s.base.Fits(v, h) {
			deltas[i] = new(s.base.Delta(v, h))
			s.considerMove(v, h, *deltas[i])
		}
	}
	s.program.send(map[string]any{"total": s.base.Score().Total, "deltas": deltas})
	return nil
}

func (s *search) considerMove(v, h int32, delta float64) {
	score := s.base.Score()
	score.Total += delta
	if s.job.SeeksFront() || s.base.Host(v) == instance.None || score.Better(s.job.Best()) {
		assignment := s.base.Assignment(nil)
		assignment[v] = h
		s.consider(assignment)
	}
}

// rebase is no evaluation, since the moves from the assignment are.
func (s *search) rebase(from jsontext.Value) error {
	if from == nil && s.base == nil {
		return errors.New(`the first "moves" need "from", the assignment that they change`)
	}
	if from == nil {
		return nil
	}
	assignment, err := s.reader.read(from)
	if err == nil {
		err = check.Placement(s.job.Problem.Instance, assignment, nil).Faults.Err()
	}
	if err != nil {
		return fmt.Errorf(`"from": %w`, err)
	}
	if s.base == nil {
		s.base = s.job.Problem.Start()
	}
	s.base.Assign(assignment)
	return nil
}
