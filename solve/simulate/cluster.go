package simulate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/vmpack/vmpack/instance"
)

// Scheduler is what a policy does about tasks. All functions but Check are required.
type Scheduler struct {
	// Submit hears of a task that has arrived, or whose host has failed for good. It must
	// Assign it, now or in a later call.
	Submit func(task int32)
	// Changed hears of every VM whose work, state or host has changed, and at first of all.
	Changed func(v int32)
	// Settled is called after a run of calls to Changed.
	Settled func()
	// Finished hears how long a task took from its last start.
	Finished func(task, v int32, seconds float64)
	// Check is called every CheckSeconds while there are tasks.
	Check        func()
	CheckSeconds float64
	// Report may add to the summary at the end.
	Report func(*TaskSummary)
}

// Cluster is the VMs as a scheduler of tasks sees them, and its means to act.
type Cluster struct {
	// Instance has no Workload.
	Instance *instance.Instance
	Rand     *rand.Rand

	executor *executor
}

// Now returns the time.
func (c *Cluster) Now() float64 { return c.executor.accounts.now }

// Task describes a task that has arrived.
func (c *Cluster) Task(task int32) *instance.Task { return &c.executor.work.Tasks[task] }

// OnDemand has all VMs begin switched off, and must be called before the first task. A VM is started when it is
// given a task, and stopped after being idle for so many seconds. A host is on while one of its VMs is.
func (c *Cluster) OnDemand(linger float64) { c.executor.linger = linger }

// Host returns the host of VM v, or instance.None.
func (c *Cluster) Host(v int32) int32 { return c.executor.at[v] }

// Destination returns the host to which VM v is migrating, or else its Host.
func (c *Cluster) Destination(v int32) int32 { return c.executor.state.Host(v) }

// Machine returns what host h offers.
func (c *Cluster) Machine(h int32) *Machine { return c.executor.machine(h) }

// Up reports whether VM v can be given a task: it has a host, and that has not failed.
func (c *Cluster) Up(v int32) bool { return c.executor.up(v) }

// On reports whether VM v has been started.
func (c *Cluster) On(v int32) bool { return c.executor.nodes[v].on }

// HostOn reports whether host h has been switched on.
func (c *Cluster) HostOn(h int32) bool { return c.executor.accounts.hosts[h].active > 0 }

// Idle reports whether VM v has no task.
func (c *Cluster) Idle(v int32) bool { return c.executor.nodes[v].idle() }

// FreeAt returns when VM v can begin another task, going by the estimates that it was given.
func (c *Cluster) FreeAt(v int32) float64 {
	if n := &c.executor.nodes[v]; !n.idle() {
		return max(n.freeAt, c.Now())
	}
	return c.executor.readyTime(v)
}

// CPU returns the speed of VM v.
func (c *Cluster) CPU(v int32) float64 { return c.executor.nominal[v] }

// Price returns what a second of work on VM v costs.
func (c *Cluster) Price(v int32) float64 { return c.executor.work.Prices[v] }

// Bandwidth returns the rate at which the data of a task reaches VM v; it is infinite where the instance gives none.
func (c *Cluster) Bandwidth(task, v int32) float64 {
	return c.executor.routes.bandwidth(c.Task(task), v, c.Host(v))
}

// NominalTime returns length ÷ CPU + size ÷ Bandwidth.
func (c *Cluster) NominalTime(task, v int32) float64 { return c.executor.nominalTime(task, v) }

// TrueTime returns how long a task will take on VM v unless that is slowed down. No real scheduler knows it.
func (c *Cluster) TrueTime(task, v int32) float64 { return c.executor.runTime(task, v) }

// Kind is the same for VMs on which every task takes the same time, money and power.
type Kind struct {
	cpu, net, price float64
	hostType, route int32
}

// Kind returns that of VM v, which must have a host.
func (c *Cluster) Kind(v int32) Kind {
	e, h := c.executor, c.Host(v)
	return Kind{e.nominal[v], e.routes.own[v], e.work.Prices[v], e.in.Hosts[h].Type, e.routes.kind[h]}
}

// Records returns for how many seconds VM v has worked so far, and what they would have taken at its full speed.
func (c *Cluster) Records(v int32) (busy, done float64) {
	if c.executor.nodes[v].task != none {
		c.executor.settle(v)
	}
	return c.executor.nodes[v].busy, c.executor.nodes[v].done
}

// Speed returns the share of its speed that faults leave host h at present.
func (c *Cluster) Speed(h int32) float64 { return c.executor.hosts[h].speed }

// FaultChance returns the chance that host h has a random fault within so many seconds, given for how long it has had none.
func (c *Cluster) FaultChance(h int32, seconds float64) float64 {
	f := c.executor.work.RandomFaults
	if f == nil {
		return 0
	}
	law, age := distuv.Weibull{K: f.Shape, Lambda: f.Scale}, c.Now()-c.executor.hosts[h].soundAt
	return -math.Expm1(law.LogSurvival(age+seconds) - law.LogSurvival(age))
}

// Assign queues a task that has no VM on one that is Up, with an estimate of its run time.
func (c *Cluster) Assign(task, v int32, estimate float64) {
	if run := &c.executor.runs[task]; run.VM != none || !c.Up(v) {
		panic("simulate: Assign needs a task without a VM, and a VM that is up")
	}
	c.executor.assign(task, v, estimate)
}

// Withdraw takes all tasks off VM v, to be assigned elsewhere. Each counts as a
// migration, and a running one loses its progress.
func (c *Cluster) Withdraw(v int32) []int32 {
	tasks := c.executor.withdraw(v)
	c.executor.accounts.current().migrations += len(tasks)
	return tasks
}
