package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/vmpack/vmpack/benchmarks/front"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// Options say how a sweep uses the machine. They have no effect on its rows, times aside.
type Options struct {
	Shard Shard
	// Jobs is the number of runs at once. The default gives each of their workers a core.
	Jobs int
	// Finished, if set, is called after each new row, from several goroutines.
	Finished func()
}

// task is a run that is due. The tasks of an instance share it, and the last to end lets it go.
type task struct {
	run
	load func() (*instance.Instance, error)
}

// Run carries out the runs that have no row yet. A run that fails is a row: an error means that
// a file could not be written, or that ctx has ended, which discards the runs under way.
func (s *Store) Run(ctx context.Context, opts Options) error {
	tasks := s.due(opts.Shard)
	jobs := cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0)/s.plan.suite.Workers)
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(max(jobs, 1), len(tasks)) {
		group.Go(func() error {
			for i := int(taken.Add(1)) - 1; i < len(tasks); i = int(taken.Add(1)) - 1 {
				o := s.plan.perform(ctx, tasks[i])
				tasks[i] = task{}
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := s.keep(o); err != nil {
					return err
				}
				if opts.Finished != nil {
					opts.Finished()
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (s *Store) due(shard Shard) (tasks []task) {
	var next task
	for r := range s.plan.runs(shard) {
		if s.has(r.id()) {
			continue
		}
		if r.source != next.source {
			next.load = sync.OnceValues(func() (*instance.Instance, error) { return s.plan.load(r.source) })
		}
		next.run = r
		tasks = append(tasks, next)
	}
	return tasks
}

func (p *Plan) load(s *source) (*instance.Instance, error) {
	s.hash() // now, and not after a long run during which the file may change
	in, err := s.load()
	if err == nil && p.suite.Fresh {
		in = in.Fresh()
	}
	return in, err
}

func (p *Plan) perform(ctx context.Context, t task) (o *outcome) {
	o = &outcome{run: t.run, plan: p}
	defer func() {
		// An algorithm under development must not cost the rest of a night's runs.
		if cause := recover(); cause != nil {
			o.err = fmt.Errorf("panic: %v", cause)
		}
	}()
	o.instance, o.err = t.load()
	switch {
	case o.err != nil:
	case p.layout == simulations:
		o.simulation, o.err = simulate.Run(ctx, o.instance, t.variant.policy, p.simulationOptions(t.variant, t.seed))
	case p.suite.Terms != nil:
		o.front, o.err = front.Run(ctx, o.instance, t.variant.algorithm, p.frontOptions(t.variant, t.seed))
		if o.err == nil {
			o.result = o.front.Best()
		}
	default:
		o.result, o.err = solve.Run(ctx, o.instance, t.variant.algorithm, p.options(t.variant, t.seed))
	}
	return o
}
