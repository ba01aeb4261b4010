package instance

import (
	"cmp"
	"errors"
	"fmt"
)

// lifeEntries holds the VM entries that say anything of time.
type lifeEntries struct {
	list    []lifeEntry
	samples int
}

type lifeEntry struct {
	entry            int
	samples          []uint16
	start, lifetime  int
	migrationSeconds float64
}

func (l *lifeEntries) add(entry int, spec *VMSpec) error {
	switch {
	case spec.Trace == nil && spec.Start == 0 && spec.Lifetime == 0 && spec.MigrationSeconds == 0:
		return nil
	case spec.Start < 0:
		return fmt.Errorf("start: %d is negative", spec.Start)
	case spec.Start > 0 && spec.Host != "":
		return errors.New(`start: a VM that starts later cannot have a "host" that it runs on now`)
	case spec.Lifetime < 0:
		return fmt.Errorf("lifetime: %d is negative", spec.Lifetime)
	}
	l.samples += len(spec.Trace)
	err := cmp.Or(at("migration_seconds", checkTime(spec.MigrationSeconds)),
		at("trace", checkLimit(l.samples, MaxSamples, "samples in all traces")))
	if err != nil {
		return err
	}
	samples, err := packTrace(spec.Trace)
	l.list = push(l.list, lifeEntry{entry, samples, spec.Start, spec.Lifetime, spec.MigrationSeconds})
	return err
}

func packTrace(percents []float64) ([]uint16, error) {
	if percents == nil {
		return nil, nil
	}
	samples := make([]uint16, len(percents))
	for step, percent := range percents {
		if !(percent >= 0 && percent <= 100) {
			return nil, fmt.Errorf("trace[%d]: %g is not a percentage from 0 to 100", step, percent)
		}
		samples[step] = uint16(percent*(fullUse/100) + 0.5)
	}
	return samples, nil
}

func (b *Builder) buildTimeline(in *Instance) error {
	spec, entries := b.Timeline, b.vms.lives.list
	if spec == nil {
		if len(entries) > 0 {
			return b.vms.fault("vms", entries[0].entry, errors.New(
				`trace, start, lifetime and migration_seconds need a "timeline" in the instance, such as {"interval": 300, "steps": 288}`))
		}
		return nil
	}
	if err := spec.check(); err != nil {
		return at("timeline", err)
	}
	lives := make([]Life, len(in.VMs))
	for v := range lives {
		lives[v] = Life{End: int32(spec.Steps), MigrationSeconds: DefaultMigrationSeconds}
	}
	for _, entry := range entries {
		life, err := entry.within(spec.Steps)
		if err != nil {
			return b.vms.fault("vms", entry.entry, err)
		}
		vms := b.vms.span(entry.entry)
		for v := vms.first; v < vms.end; v++ {
			lives[v] = life
		}
	}
	in.Timeline = &Timeline{Interval: spec.Interval, Steps: spec.Steps, Lives: lives}
	return nil
}

func (t *TimelineSpec) check() error {
	return cmp.Or(at("interval", checkRange(t.Interval, minInterval, MaxSeconds)),
		at("steps", checkRange(float64(t.Steps), 1, MaxSteps)))
}

func (e lifeEntry) within(steps int) (Life, error) {
	if e.samples != nil && len(e.samples) != steps {
		return Life{}, fmt.Errorf("trace: needs one sample for each of the timeline's %d steps, but has %d",
			steps, len(e.samples))
	}
	if e.start >= steps {
		return Life{}, fmt.Errorf("start: %d is after the timeline's last step, which is %d", e.start, steps-1)
	}
	end := e.start + min(cmp.Or(e.lifetime, steps), steps-e.start)
	return Life{e.samples, int32(e.start), int32(end), cmp.Or(e.migrationSeconds, DefaultMigrationSeconds)}, nil
}
