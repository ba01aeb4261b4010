package instance

import (
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

func (e specEncoder) workload(s *Spec) {
	if s.Execution != (Execution{}) {
		e.Key("execution").Object(jsonstream.Inline, func() { e.execution(s.Execution) })
	}
	if len(s.Faults) > 0 {
		jsonstream.WriteList(e.Key("faults"), jsonstream.Lines, slices.Values(s.Faults), e.fault)
	}
	if s.Tasks != nil {
		jsonstream.WriteList(e.Key("tasks"), jsonstream.Lines, s.Tasks, e.task)
	}
}

func (e specEncoder) execution(x Execution) {
	e.unlessZero("variation", x.Variation)
	e.unlessZero("transfer_price", x.TransferPrice)
	e.unlessZero("boot_seconds", x.BootSeconds)
	e.unlessZero("migration_seconds", x.MigrationSeconds)
	if f := x.RandomFaults; f != nil {
		e.Key("random_faults").Object(jsonstream.Inline, func() {
			e.Key("shape").Float(f.Shape)
			e.Key("scale").Float(f.Scale)
			e.Key("seconds").Float(f.Seconds)
			e.unlessZero("slowdowns", f.Slowdowns)
			e.Key("speed").Float(f.Speed)
		})
	}
}

func (e specEncoder) fault(fault FaultSpec) {
	e.Object(jsonstream.Inline, func() {
		e.Key("host").String(fault.Host)
		e.Key("at").Float(fault.At)
		e.unlessZero("seconds", fault.Seconds)
		e.unlessZero("speed", fault.Speed)
	})
}

func (e specEncoder) task(task TaskSpec) {
	e.Object(jsonstream.Inline, func() {
		e.optional("id", task.ID)
		e.Key("arrival").Float(task.Arrival)
		e.Key("length").Float(task.Length)
		e.unlessZero("size", task.Size)
		e.unlessZero("deadline", task.Deadline)
		e.optional("from", task.From)
	})
}
