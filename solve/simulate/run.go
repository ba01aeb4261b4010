package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/internal/seeds"
	"github.com/vmpack/vmpack/solve"
)

// defaultIterations is what a search is given each time that a simulation calls it. On a large fleet
// an iteration is long, and the first few settle nearly everything.
func defaultIterations(vms int) int {
	if vms > 30_000 {
		return 4
	}
	return 8
}

// Options are the settings of a simulation. The same instance, policy and options give the same run.
type Options struct {
	Model Model
	Seed  int
	// Settings replace defaults of the policy's parameters: name → value, as a user types it.
	Settings map[string]string
	// Iterations limits each call of a search. The default is 8, and 4 beyond 30,000 VMs.
	Iterations int
}

// Validate returns the error that Run would give for these options on any instance.
func (o Options) Validate(policy Policy) error {
	_, err := o.parameters(policy)
	return err
}

func (o Options) parameters(policy Policy) (solve.Parameters, error) {
	if o.Iterations < 0 {
		return nil, fmt.Errorf("the iteration limit %d is negative", o.Iterations)
	}
	if policy.Tasks && o.Model != (Model{}) {
		return nil, fmt.Errorf("policy %s schedules tasks, which the model %v does not have", policy.Name, o.Model)
	}
	values, err := param.Parse(policy.Parameters, o.Settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", policy.Name, err)
	}
	return values, nil
}

// Run simulates a policy on an instance. If ctx ends first there is no result, since a part of a run compares with nothing.
func Run(ctx context.Context, in *instance.Instance, policy Policy, opts Options) (*Result, error) {
	began := time.Now()
	parameters, err := opts.parameters(policy)
	if err != nil {
		return nil, err
	}
	if err := checkInstance(in, policy); err != nil {
		return nil, err
	}
	opts.Iterations = cmp.Or(opts.Iterations, defaultIterations(len(in.VMs)))
	f, err := newFleet(ctx, in, policy.Prepare(parameters, opts.Model), opts)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Version: resultVersion, Instance: in.Name, Policy: policy.Name, Parameters: parameters,
		Model: opts.Model.String(), Seed: opts.Seed, Status: solve.Feasible,
	}
	run := replayTimeline
	if policy.Tasks {
		run = executeTasks
	}
	finish := f.behavior.Finish
	if finish == nil {
		finish = func(*Result) error { return nil }
	}
	if err := run(f, r); err != nil {
		return nil, cmp.Or(err, finish(nil))
	}
	r.Unplaced = f.unplaced
	if len(r.Unplaced) > 0 || r.Tasks != nil && r.Tasks.Unfinished > 0 {
		r.Status = solve.Partial
	}
	r.Seconds = time.Since(began).Seconds()
	if err := finish(r); err != nil {
		return nil, err
	}
	return r, nil
}

func checkInstance(in *instance.Instance, policy Policy) error {
	switch {
	case policy.Tasks && (in.Workload == nil || len(in.Workload.Tasks) == 0):
		return fmt.Errorf(`policy %s schedules tasks, but the instance has no "tasks"`, policy.Name)
	case !policy.Tasks && in.Timeline == nil:
		return fmt.Errorf(`policy %s replays load over time, but the instance has no "timeline"; vmpack import planetlab, import traces and gen traces make one`, policy.Name)
	case in.CPU == instance.None:
		return errors.New(`a simulation needs the resource "cpu"`)
	case in.Failover || in.MaxMigrations != instance.Unlimited:
		return errors.New(`a simulation cannot honor "failover" or "max_migrations"; remove them from the instance`)
	}
	for i, rule := range in.Rules {
		if !Honors(&rule) {
			return fmt.Errorf("a simulation cannot honor rules[%d] (%v); remove it from the instance", i, rule.Kind)
		}
	}
	for h, host := range in.Hosts {
		if in.TypeOf(int32(h)).Curve == nil {
			return fmt.Errorf(`a simulation needs a "power" curve for every host, but %.80q has none`, host.ID)
		}
	}
	return nil
}

// Honors reports whether a simulation can keep a rule, though loads change by themselves and migrations end at any time.
func Honors(rule *instance.Rule) bool {
	return rule.Ties || (rule.InWaves && rule.Measure.Of == instance.Count)
}

// stream is a use of random numbers. Each has its own, so that a policy's draws change nothing else.
type stream uint64

const (
	policyStream stream = iota
	runTimeStream
	faultStream // and one more for each host
)

func (o Options) random(s stream) *rand.Rand { return seeds.Stream(o.Seed, int(s)) }
