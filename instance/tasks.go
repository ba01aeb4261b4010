package instance

// Workload is the tasks that a simulation runs on the VMs, and what happens to the hosts meanwhile.
// Times are seconds from the start.
type Workload struct {
	Execution
	Tasks   []Task
	Origins []int32   // the nodes of the Graph from which tasks come
	Prices  []float64 // per VM and second of work
	Faults  []Fault
}

// Task is a piece of work for one VM.
type Task struct {
	ID       string // may be empty
	Arrival  float64
	Length   float64 // in seconds on one unit of cpu
	Size     float64 // of its data, in seconds on one unit of bandwidth
	Deadline float64 // 0 without one
	Origin   int32   // index into Origins, or None
}

// Work returns the task's length, and what a VM with the given cpu could compute while its data arrives.
func (t *Task) Work(cpu, bandwidth float64) float64 { return t.Length + t.Size/bandwidth*cpu }

// Execution holds what is the same for all tasks.
type Execution struct {
	Variation     float64 `key:"variation,omitempty"`      // of run times: deviation ÷ mean
	TransferPrice float64 `key:"transfer_price,omitempty"` // per unit of size
	BootSeconds   float64 `key:"boot_seconds,omitempty"`   // that a VM takes to start
	// MigrationSeconds is what a VM takes to move; 0 stands for DefaultMigrationSeconds.
	MigrationSeconds float64       `key:"migration_seconds,positive,omitempty"`
	RandomFaults     *RandomFaults `key:"random_faults,omitempty"`
}

// Fault is a time in which a host is slow or has failed.
type Fault struct {
	Host    int32
	At      float64
	Seconds float64 // 0 for ever
	Speed   float64 // the share of its speed that is left; 0 for a failure
}

// RandomFaults says that each host works for a time drawn from a Weibull distribution, then has a fault, and so on.
type RandomFaults struct {
	Shape     float64 `key:"shape,required"`
	Scale     float64 `key:"scale,required"`
	Seconds   float64 `key:"seconds,required"`    // that a fault lasts
	Slowdowns float64 `key:"slowdowns,omitempty"` // the share of faults that are no failure
	Speed     float64 `key:"speed"`               // that a slowdown leaves
}

// TaskSpec describes a task.
type TaskSpec struct {
	ID       string  `key:"id,omitempty"`
	Arrival  float64 `key:"arrival,required"`
	Length   float64 `key:"length,required"`
	Size     float64 `key:"size,omitempty"`
	Deadline float64 `key:"deadline,positive,omitempty"`
	From     string  `key:"from,omitempty"` // a switch or a host
}

// FaultSpec describes a fault. The id of a counted entry stands for all of its hosts.
type FaultSpec struct {
	Host    string  `key:"host,required"`
	At      float64 `key:"at,required"`
	Seconds float64 `key:"seconds,positive,omitempty"`
	Speed   float64 `key:"speed,omitempty"`
}
