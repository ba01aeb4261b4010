package simulate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/indexheap"
)

const (
	// horizon is the time at which tasks that have not ended are given up.
	horizon = 2 * instance.MaxSeconds
	// taskPeriods is about the number of points in the series of a run of tasks.
	taskPeriods = 200
)

// executor runs tasks from event to event. Every source of events has one item in the event queue, at the time of its next.
type executor struct {
	*fleet
	work      *instance.Workload
	scheduler Scheduler
	routes    *routes

	events     *indexheap.Heap
	nodes      []node       // per VM
	hosts      []hostHealth // per host
	runs       []TaskRun    // per task
	paces      []float64    // per task: its run time as a share of the nominal one
	order      []int32      // the tasks that are still to arrive
	changes    []faultChange
	migrations []migration // by their ends

	open     int     // tasks that have arrived and not ended
	assigned int     // those of them that have a VM
	living   int     // VMs on hosts that have not failed for good
	lifeless int     // checks in a row that have left none
	orphans  []int32 // tasks to submit again
	linger   float64 // for which an idle VM stays on
	stirred  []int32 // VMs that the scheduler has yet to hear of
	summary  TaskSummary
	fault    error // of a search that the policy called
}

// The items of the event queue, after one for each VM and one for each host's random faults. Of events at
// one time, tasks thus end first and arrive last.
const (
	listedFaults = iota
	landings
	checks
	arrivals
	singleItems
)

func (e *executor) item(single int) int32 { return int32(len(e.nodes) + len(e.hosts) + single) }

func executeTasks(f *fleet, result *Result) error {
	e, err := newExecutor(f)
	if err != nil {
		return err
	}
	for events := 0; e.pending(); events++ {
		item, time, ok := e.events.First()
		if !ok || time > horizon {
			break
		}
		if e.fault != nil || events%1024 == 0 && e.ctx.Err() != nil {
			return cmp.Or(e.fault, e.ctx.Err())
		}
		e.accounts.advance(time)
		e.events.Remove(item)
		e.handle(item)
		e.notify()
	}
	e.accounts.close(result)
	result.Tasks, result.LowerBound = e.summarize(), e.leastEnergy()
	result.Notes = e.notes(result.Tasks)
	return e.fault
}

// pending reports whether a task is still to arrive, or may still finish.
func (e *executor) pending() bool {
	return len(e.order) > 0 || e.assigned > 0 ||
		e.open > 0 && (e.living > 0 || len(e.migrations) > 0 || e.scheduler.Check != nil && e.lifeless < lastChance)
}

func newExecutor(f *fleet) (*executor, error) {
	in, tasks := f.in, f.in.Workload.Tasks
	e := &executor{
		fleet: f, work: in.Workload, linger: math.Inf(1),
		nodes: slices.Repeat([]node{{task: none}}, len(in.VMs)),
		hosts: slices.Repeat([]hostHealth{{speed: 1}}, len(in.Hosts)),
		runs:  slices.Repeat([]TaskRun{{VM: none, Host: none}}, len(tasks)),
		paces: drawPaces(in.Workload, f.opts), order: make([]int32, len(tasks)),
	}
	e.events = indexheap.New(indexheap.NewPlaces(int(e.item(singleItems))))
	for t := range e.order {
		e.order[t] = int32(t)
	}
	if byArrival := func(a, b int32) int { return cmp.Compare(tasks[a].Arrival, tasks[b].Arrival) }; !slices.IsSortedFunc(e.order, byArrival) {
		slices.SortStableFunc(e.order, byArrival)
	}
	e.accounts = newAccounts(len(in.Hosts), max(1e-3, tasks[e.order[len(tasks)-1]].Arrival/taskPeriods), 2*taskPeriods)
	f.moveSeconds = func(int32) float64 { return cmp.Or(e.work.MigrationSeconds, instance.DefaultMigrationSeconds) }
	var err error
	e.routes, err = findRoutes(in)
	if err != nil {
		return nil, err
	}
	if err := e.checkDuration(); err != nil {
		return nil, err
	}
	return e, e.begin()
}

// checkDuration refuses what is most likely a mistake in the units, and would never end.
func (e *executor) checkDuration() error {
	const mostFaults = 1e8
	fastest, end := 0.0, 0.0
	for _, cpu := range e.nominal {
		fastest = max(fastest, cpu)
	}
	for t, task := range e.work.Tasks {
		if fastest > 0 && task.Length/fastest > instance.MaxSeconds {
			return fmt.Errorf("tasks[%d]: length: %g takes %.3g seconds even on the fastest VM, and the limit is %g",
				t, task.Length, task.Length/fastest, instance.MaxSeconds)
		}
		end = max(end, task.Arrival)
	}
	if f := e.work.RandomFaults; f != nil && float64(len(e.hosts))*end/(f.Scale+f.Seconds) > mostFaults {
		return fmt.Errorf("execution: random_faults: the hosts would have more than the limit of %g faults before the last task arrives", mostFaults)
	}
	return nil
}

// drawPaces draws from a log-normal distribution with the mean 1.
func drawPaces(w *instance.Workload, opts Options) []float64 {
	paces, random := make([]float64, len(w.Tasks)), opts.random(runTimeStream)
	sigma := math.Sqrt(math.Log1p(w.Variation * w.Variation))
	for t := range paces {
		paces[t] = math.Exp(sigma*random.NormFloat64() - sigma*sigma/2)
	}
	return paces
}

// begin places the VMs and lets the scheduler meet them.
func (e *executor) begin() error {
	if waiting := e.state.Unplaced(); len(waiting) > 0 {
		booked, _, err := e.place(waiting, e.behavior.Placer, e.nominal, 0)
		if err != nil {
			return err
		}
		for _, m := range booked {
			e.hold(m, -1) // it is there before the clock starts
			e.runOn(m.vm, m.to)
		}
	}
	e.scheduler = e.behavior.NewScheduler(&Cluster{Instance: e.timeless(), Rand: e.random, executor: e})
	for v := range int32(len(e.nodes)) {
		if e.usable(v) {
			e.living++
		}
		e.nodes[v].on = e.at[v] != none && math.IsInf(e.linger, 1)
		e.stir(v)
	}
	for h := range int32(len(e.hosts)) {
		e.retune(h)
	}
	e.planFaults()
	e.events.Set(e.item(arrivals), e.work.Tasks[e.order[0]].Arrival)
	e.planCheck()
	e.notify()
	return nil
}

// usable reports whether VM v can ever run a task.
func (e *executor) usable(v int32) bool {
	return e.at[v] != none && e.nominal[v] > 0 && e.machine(e.at[v]).Capacity > 0 && !e.hosts[e.at[v]].dead
}

func (e *executor) handle(item int32) {
	switch h := item - int32(len(e.nodes)); {
	case h < 0:
		e.wake(item)
	case int(h) < len(e.hosts):
		e.toggleRandomFault(h)
	case item == e.item(listedFaults):
		e.applyListedFault()
	case item == e.item(landings):
		e.landFirst()
	case item == e.item(checks):
		e.scheduler.Check()
		e.recallStranded()
		e.planCheck()
	default:
		task := e.order[0]
		e.order = e.order[1:]
		if len(e.order) > 0 {
			e.events.Set(item, e.work.Tasks[e.order[0]].Arrival)
		}
		e.open++
		e.scheduler.Submit(task)
	}
}

// planCheck skips the checks at which there would be no task.
func (e *executor) planCheck() {
	if e.scheduler.Check == nil {
		return
	}
	from, every := e.accounts.now, e.scheduler.CheckSeconds
	if e.open == 0 && len(e.order) > 0 {
		from = e.work.Tasks[e.order[0]].Arrival
	}
	e.events.Set(e.item(checks), (math.Floor(from/every+1e-6)+1)*every)
}

func (e *executor) stir(v int32) {
	if n := &e.nodes[v]; !n.stirred {
		n.stirred, e.stirred = true, append(e.stirred, v)
	}
}

// notify tells the scheduler of changed VMs only once an event is over, so that it finds them all in order.
func (e *executor) notify() {
	for len(e.stirred) > 0 {
		for i := 0; i < len(e.stirred); i++ { //nolint:intrange // the list may grow
			v := e.stirred[i]
			e.nodes[v].stirred = false
			e.scheduler.Changed(v)
		}
		orphans := e.orphans
		e.stirred, e.orphans = e.stirred[:0], nil
		for _, task := range orphans {
			e.scheduler.Submit(task)
		}
		e.scheduler.Settled()
	}
}

// migrate starts a booked migration.
func (e *executor) migrate(m migration) {
	e.startMigration(&m)
	e.hosts[m.to].readyAt = e.hostReadyTime(m.to)
	m.end += e.hosts[m.to].readyAt - e.accounts.now
	later := sort.Search(len(e.migrations), func(i int) bool { return e.migrations[i].end > m.end })
	e.migrations = slices.Insert(e.migrations, later, m)
	e.events.Set(e.item(landings), e.migrations[0].end)
	e.retune(m.from)
	e.retune(m.to)
}

func (e *executor) landFirst() {
	m := e.migrations[0]
	e.migrations = e.migrations[1:]
	if len(e.migrations) > 0 {
		e.events.Set(e.item(landings), e.migrations[0].end)
	}
	if e.usable(m.vm) {
		e.living--
	}
	e.complete(m)
	if e.usable(m.vm) {
		e.living++
	}
	e.nodes[m.vm].strikes = 0
	e.adjust(m.vm)
	e.retune(m.from)
	e.retune(m.to)
}
