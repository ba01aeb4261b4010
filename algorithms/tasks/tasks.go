// Package tasks holds the policies that hand tasks to VMs. Each is a rule that picks a VM, a way to
// know run times, and a way to migrate; parameters choose the last two.
package tasks

import (
	"slices"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/internal/placers"
	"github.com/vmpack/vmpack/algorithms/rsbp"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

const (
	none = -1

	guo = "Guo, Modern Electronics Technique, 2016 (1)"
)

// The values of the parameter "migration".
var migrations = []string{"none", "npfr", "restart", "reallocate", "repack"}

// rule picks VMs for tasks.
type rule interface {
	// pick returns a VM that is up, or none to make the task, and those after it, wait.
	pick(task int32) int32
	// changed hears of every VM whose work, state or host has changed.
	changed(v int32)
}

type definition struct {
	name, summary, citation string
	newRule                 func(*dispatcher, solve.Parameters) rule
	parameters              []solve.Parameter
	placer                  solve.Algorithm
	migration               string
}

// Policies returns all policies, in the order in which users see them.
// Their parameter "alg" chooses among algs.
func Policies(algs []solve.Algorithm) []simulate.Policy {
	var policies []simulate.Policy
	for _, d := range []definition{
		{"mqlb", "each task takes the VM with the best mix of finish time, price and load",
			guo, newMQLB, mqlbParameters, greedy.FirstFit, "none"},
		{"round-robin", "the VMs take turns", "", newRoundRobin, nil, greedy.FirstFit, "none"},
		{"random", "each task takes any VM", "", newRandomChoice, nil, greedy.FirstFit, "none"},
		{"throttled", "each task takes the first idle VM, or waits in one queue",
			"", newThrottled, nil, greedy.FirstFit, "none"},
		{"deadline", "each task takes the VM that meets its deadline with the least energy; VMs and hosts start on demand", greedy.RUV.Citation, newDeadline, deadlineParameters, greedy.RUV, "none"},
		{"npfr", "random; VMs leave hosts under 20 or over 80 % load, and tasks leave slow and failed ones", guo,
			newRandomChoice, nil, greedy.FirstFit, "npfr"},
		{"reallocate", "random, and all VMs are placed anew at every check", guo,
			newRandomChoice, nil, greedy.FirstFit, "reallocate"},
	} {
		policies = append(policies, d.policy(algs))
	}
	return policies
}

func (d definition) policy(algs placers.List) simulate.Policy {
	return simulate.Policy{
		Name: d.name, Summary: d.summary, Citation: d.citation, Tasks: true,
		Parameters: slices.Concat(d.parameters, algs.Parameters(d.placer, placers.UsualOverhead), []solve.Parameter{
			{Name: "times", Usage: "what the policy knows of run times", Choices: []string{"true", "nominal", "rsbp"}},
			{Name: "migration", Usage: "what is done at every check", Choices: migrations,
				Default: float64(slices.Index(migrations, d.migration))},
			{Name: "check", Usage: "seconds between two checks for migration", Default: 10, Min: 0.1, Max: 1e6},
		}, npfrParameters, rsbp.Parameters),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			b := algs.Behavior(values, nil)
			b.NewScheduler = func(c *simulate.Cluster) simulate.Scheduler { return d.scheduler(c, values, b.Placer) }
			b.Revision = d.revision(values)
			return b
		},
	}
}

// revision adds up those of the parts that the values choose.
func (d definition) revision(values solve.Parameters) (sum int) {
	if d.migration != "none" {
		sum++ // for assigning at random
	}
	if values.Choice("migration") == "npfr" {
		sum++ // for migrating VMs
	}
	if values.Choice("times") == "rsbp" && values.Int("supplement") == 0 {
		sum++ // for a training set of more than the first runs
	}
	return sum
}

func (d definition) scheduler(c *simulate.Cluster, values solve.Parameters, placer solve.Algorithm) simulate.Scheduler {
	s := &dispatcher{Cluster: c, times: newTimes(c, values)}
	s.rule = d.newRule(s, values)
	scheduler := simulate.Scheduler{
		Submit: s.submit, Changed: s.rule.changed, Settled: s.serveWaiting,
		Finished: s.times.finished, Report: s.times.report, CheckSeconds: values.Float("check"),
	}
	switch values.Choice("migration") {
	case "npfr":
		scheduler.Check = newThresholds(newNPFR(s, values)).check
	case "restart":
		scheduler.Check = newNPFR(s, values).check
	case "reallocate":
		scheduler.Check = reallocator(c, greedy.MBFD)
	case "repack":
		scheduler.Check = reallocator(c, placer)
	}
	return scheduler
}

// dispatcher serves tasks in order of arrival.
type dispatcher struct {
	*simulate.Cluster
	times   *times
	rule    rule
	waiting []int32
}

func (d *dispatcher) submit(task int32) {
	d.waiting = append(d.waiting, task)
	if len(d.waiting) == 1 {
		d.serveWaiting()
	}
}

func (d *dispatcher) serveWaiting() {
	served := 0
	for ; served < len(d.waiting); served++ {
		v := d.rule.pick(d.waiting[served])
		if v == none {
			break
		}
		d.assign(d.waiting[served], v)
	}
	if served == len(d.waiting) {
		d.waiting = d.waiting[:0]
	} else {
		d.waiting = d.waiting[served:]
	}
}

func (d *dispatcher) assign(task, v int32) {
	d.Assign(task, v, d.times.commit(task, v))
	d.rule.changed(v)
}
