package external

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// overhead is the share of its CPU that a migration costs a VM, as under the built-in policies.
const overhead = 0.1

// Policy returns one that starts the program for each run, and asks it for the migrations of every step.
// It takes any parameters. VMs that arrive are placed as CloudSim's policies place them.
func Policy(name string, c Command) simulate.Policy {
	return simulate.Policy{
		Name: name, Summary: "a program", Parameters: []solve.Parameter{param.Any},
		Prepare: func(parameters solve.Parameters, _ simulate.Model) simulate.Behavior {
			a := &agent{command: c, parameters: parameters}
			return simulate.Behavior{
				Placer: greedy.MBFD, Overhead: overhead, Finish: a.finish,
				Consolidate: func(view *simulate.View) {
					if err := a.step(view); err != nil {
						view.Fail(fmt.Errorf("policy %s, step %d: %w", name, view.Step(), err))
					}
				},
			}
		},
	}
}

// episode is the first line of a policy's input.
type episode struct {
	opening
	Model    string  `json:"model"`
	Steps    int     `json:"steps"`
	Interval float64 `json:"interval"`
}

// observation is the line that begins a step.
type observation struct {
	Step     int       `json:"step"`
	Hosts    []int32   `json:"hosts"`
	Loads    []float64 `json:"loads"`
	Movable  []bool    `json:"movable"`
	Busy     []bool    `json:"busy"`
	Watts    float64   `json:"watts"`
	Overload float64   `json:"overload"`
	Refused  []move    `json:"refused"`
}

// action is the answer to an observation.
type action struct {
	Moves []move `json:"moves"`
}

func (a action) isMessage() bool { return a.Moves != nil }

// agent is one run of a program as a policy.
type agent struct {
	command    Command
	parameters solve.Parameters
	program    *process // nil before the first step, and after a failure
	waiting    atomic.Bool
	refused    []move
}

func (a *agent) begin(view *simulate.View) (err error) {
	timeout := cmp.Or(a.command.Timeout, DefaultTimeout)
	a.program, err = start(a.command, func(idle time.Duration) error {
		switch {
		case view.Stopped():
			return errStopped
		case a.waiting.Load() && idle > timeout:
			return hung(timeout)
		}
		return nil
	})
	if err == nil {
		first := opening{protocolVersion, view.Seed(), a.parameters, document{view.Instance}}
		a.program.send(episode{first, view.Model.String(), view.Steps(), view.Interval})
	}
	return err
}

func (a *agent) step(view *simulate.View) error {
	if a.program == nil {
		if err := a.begin(view); err != nil {
			return err
		}
	}
	a.program.progressed()
	a.waiting.Store(true)
	a.program.send(a.observe(view))
	answer, ok := receive[action](a.program)
	a.waiting.Store(false)
	if err := checkMoves(view.Instance, answer.Moves); err != nil {
		a.program.reject(err)
	} else if ok {
		a.act(view, answer.Moves)
		return nil
	}
	program := a.program
	a.program = nil
	if err := program.end(); err != nil || view.Stopped() {
		return err
	}
	return program.explain(errors.New(`the program ended without printing "moves"`))
}

func (a *agent) observe(view *simulate.View) observation {
	in := view.Instance
	o := observation{
		Step: view.Step(), Hosts: slices.Repeat([]int32{instance.None}, len(in.VMs)), Refused: a.refused,
		Loads: make([]float64, len(in.VMs)), Movable: make([]bool, len(in.VMs)), Busy: make([]bool, len(in.Hosts)),
	}
	o.Watts, o.Overload = view.LastStep()
	for h := range int32(len(in.Hosts)) {
		o.Busy[h] = view.Busy(h)
		for _, v := range view.VMsOn(h) {
			o.Hosts[v], o.Loads[v], o.Movable[v] = h, view.Loads()[v], view.Movable(v)
		}
	}
	return o
}

func (a *agent) act(view *simulate.View, moves []move) {
	a.refused = nil
	for _, m := range moves {
		if v, h := m[0], m[1]; view.Movable(v) && view.Fits(v, h) {
			view.Move(v, h)
		} else {
			a.refused = append(a.refused, m)
		}
	}
}

func (a *agent) finish(result *simulate.Result) error {
	if a.program == nil {
		return nil
	}
	if result == nil {
		a.program.kill(errStopped)
	} else {
		a.program.progressed()
		a.waiting.Store(true)
		a.program.send(map[string]any{"result": result})
	}
	return a.program.end()
}
