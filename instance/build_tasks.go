package instance

import (
	"cmp"
	"errors"
	"fmt"
)

type taskEntries struct {
	list    []Task
	origins symbols
}

func (e *taskEntries) specs(yield func(TaskSpec) bool) {
	for _, t := range e.list {
		spec := TaskSpec{ID: t.ID, Arrival: t.Arrival, Length: t.Length, Size: t.Size, Deadline: t.Deadline}
		if t.Origin != None {
			spec.From = e.origins.names[t.Origin]
		}
		if !yield(spec) {
			return
		}
	}
}

// Check returns what is wrong with the numbers of a task.
func (t *TaskSpec) Check() error {
	if t.Arrival > MaxSeconds {
		return fmt.Errorf("arrival: %.15g is beyond the limit of %g; count the seconds from the start of the simulation", t.Arrival, MaxSeconds)
	}
	err := cmp.Or(at("arrival", checkTime(t.Arrival)), at("length", checkNumber(t.Length)),
		at("size", checkNumber(t.Size)), at("deadline", checkTime(t.Deadline)))
	switch {
	case err != nil:
		return err
	case t.Length == 0:
		return errors.New("length: must be above 0")
	case t.Deadline != 0 && t.Deadline <= t.Arrival:
		return fmt.Errorf("deadline: %g is not after the arrival at %g; both count from the start of the simulation",
			t.Deadline, t.Arrival)
	}
	return nil
}

// AddTask adds a task.
func (b *Builder) AddTask(spec TaskSpec) error {
	t := &b.tasks
	origin := t.origins.optional(spec.From)
	if err := cmp.Or(spec.Check(), checkLimit(len(t.list)+1, MaxTasks, "tasks")); err != nil {
		return entryFault("tasks", len(t.list), spec.ID, err)
	}
	t.list = push(t.list, Task{spec.ID, spec.Arrival, spec.Length, spec.Size, spec.Deadline, origin})
	return nil
}

func (b *Builder) buildWorkload(in *Instance) error {
	if len(b.tasks.list) == 0 && len(b.Faults) == 0 && b.Execution == (Execution{}) {
		return nil
	}
	w := &Workload{Execution: b.Execution, Tasks: b.tasks.list, Prices: make([]float64, len(in.VMs))}
	for entry, price := range b.vms.prices {
		vms := b.vms.span(entry)
		for v := vms.first; v < vms.end; v++ {
			w.Prices[v] = price
		}
	}
	in.Workload = w
	return cmp.Or(at("execution", w.check()), b.buildOrigins(in), b.buildFaults(w))
}

func (b *Builder) buildOrigins(in *Instance) error {
	w := in.Workload
	if err := checkLimit(len(b.tasks.origins.names)*len(in.Hosts), MaxCells, "origins of tasks × hosts"); err != nil {
		return at("tasks", err)
	}
	for i, task := range w.Tasks {
		var err error
		w.Origins, err = resolve(w.Origins, &b.tasks.origins, b.origin, task.Origin)
		if err != nil {
			return entryFault("tasks", i, task.ID, at("from", err))
		}
	}
	return nil
}

func (b *Builder) origin(name string) (int32, error) {
	if !b.network.present {
		return None, fmt.Errorf(`%q needs a "graph" that joins it to the hosts`, name)
	}
	nodes, err := b.nodes(name)
	if err == nil && nodes.len() != 1 {
		err = fmt.Errorf("%q stands for %d hosts; name one", name, nodes.len())
	}
	return nodes.first, err
}

func (b *Builder) buildFaults(w *Workload) error {
	for i, spec := range b.Faults {
		hosts, err := b.hosts.all(spec.Host, "host")
		err = cmp.Or(at("host", err), at("at", checkTime(spec.At)), at("seconds", checkTime(spec.Seconds)),
			at("speed", checkShare(spec.Speed)), checkLimit(len(w.Faults)+hosts.len(), maxFaults, "faults"))
		if err != nil {
			return fmt.Errorf("faults[%d]: %w", i, err)
		}
		for h := hosts.first; h < hosts.end; h++ {
			w.Faults = append(w.Faults, Fault{h, spec.At, spec.Seconds, spec.Speed})
		}
	}
	return nil
}

func (e *Execution) check() error {
	err := cmp.Or(at("variation", checkShare(e.Variation)), at("transfer_price", checkNumber(e.TransferPrice)),
		at("boot_seconds", checkTime(e.BootSeconds)), at("migration_seconds", checkTime(e.MigrationSeconds)))
	if f := e.RandomFaults; f != nil && err == nil {
		err = at("random_faults", cmp.Or(
			at("shape", checkRange(f.Shape, 0.1, 100)), at("scale", checkRange(f.Scale, 1, MaxSeconds)),
			at("seconds", checkRange(f.Seconds, 1, MaxSeconds)),
			at("slowdowns", checkShare(f.Slowdowns)), at("speed", checkShare(f.Speed))))
	}
	return err
}
