package instance

import "github.com/vmpack/vmpack/internal/jsonstream"

var (
	taskShape         = &jsonstream.Shape{Required: 2, Fields: []string{"arrival", "length", "size", "deadline", "from", "id"}}
	faultShape        = &jsonstream.Shape{Required: 2, Fields: []string{"host", "at", "seconds", "speed"}}
	executionShape    = &jsonstream.Shape{Fields: []string{"variation", "transfer_price", "boot_seconds", "migration_seconds", "random_faults"}}
	randomFaultsShape = &jsonstream.Shape{Required: 3, Fields: []string{"shape", "scale", "seconds", "slowdowns", "speed"}}
)

// defaultSlowSpeed is what a random slowdown leaves of a host's speed.
const defaultSlowSpeed = 0.5

// tasks lets a spec share the builder's list, since there can be millions.
func (d *document) tasks() {
	keeps := d.keeps
	d.keeps = false
	addEach(d, d.task, d.builder.AddTask)
	d.keeps, d.spec.Tasks = keeps, d.builder.tasks.specs
}

func (d *document) task() (task TaskSpec) {
	for o := d.Object(taskShape); o.Next(); {
		switch o.Field {
		case "id":
			task.ID = d.ID()
		case "arrival":
			task.Arrival = d.Float()
		case "length":
			task.Length = d.Float()
		case "size":
			task.Size = d.Float()
		case "deadline":
			task.Deadline = d.positive(d.Float())
		case "from":
			task.From = d.ID()
		}
	}
	return task
}

func (d *document) addFault(fault FaultSpec) error {
	d.builder.Faults = append(d.builder.Faults, fault)
	return at("faults", checkLimit(len(d.builder.Faults), maxFaults, "faults"))
}

func (d *document) fault() (fault FaultSpec) {
	for o := d.Object(faultShape); o.Next(); {
		switch o.Field {
		case "host":
			fault.Host = d.ID()
		case "at":
			fault.At = d.Float()
		case "seconds":
			fault.Seconds = d.positive(d.Float())
		case "speed":
			fault.Speed = d.Float()
		}
	}
	return fault
}

func (d *document) execution() (e Execution) {
	for o := d.Object(executionShape); o.Next(); {
		switch o.Field {
		case "variation":
			e.Variation = d.Float()
		case "transfer_price":
			e.TransferPrice = d.Float()
		case "boot_seconds":
			e.BootSeconds = d.Float()
		case "migration_seconds":
			e.MigrationSeconds = d.positive(d.Float())
		case "random_faults":
			e.RandomFaults = d.randomFaults()
		}
	}
	return e
}

func (d *document) randomFaults() *RandomFaults {
	f := &RandomFaults{Speed: defaultSlowSpeed}
	fields := map[string]*float64{"shape": &f.Shape, "scale": &f.Scale, "seconds": &f.Seconds, "slowdowns": &f.Slowdowns, "speed": &f.Speed}
	for o := d.Object(randomFaultsShape); o.Next(); {
		*fields[o.Field] = d.Float()
	}
	return f
}
