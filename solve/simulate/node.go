package simulate

import (
	"math"
	"slices"
)

// mostRestarts is how often a task may lose its work to failures before it is given up.
const mostRestarts = 100

// node is a VM as a worker on tasks. It runs one at a time, in the order in which it was given them.
type node struct {
	// These come first and together, since each event on a host reads them of all its VMs.
	task        int32 // that is running, or none
	on, stirred bool
	strikes     uint8 // checks that it has spent with tasks on a host that is gone for good
	queue       []queued

	left     float64 // of the running task, in seconds at full speed, at the time since
	since    float64
	speed    float64 // share of its full speed
	estimate float64 // that the scheduler gave for the running task
	waiting  float64 // the sum of the estimates in the queue
	freeAt   float64 // when it is expected to have nothing left to do

	busy, done float64 // the seconds for which it has worked, and what they were worth at full speed
	readyAt    float64 // when it has started
}

type queued struct {
	task     int32
	estimate float64
}

func (n *node) idle() bool { return n.task == none && len(n.queue) == 0 }

func (e *executor) up(v int32) bool { return e.usable(v) && e.hosts[e.at[v]].speed > 0 }

// readyTime returns when VM v could begin a task if it had none.
func (e *executor) readyTime(v int32) float64 {
	if e.nodes[v].on {
		return max(e.accounts.now, e.nodes[v].readyAt)
	}
	return e.hostReadyTime(e.at[v]) + e.work.BootSeconds
}

func (e *executor) hostReadyTime(h int32) float64 {
	if e.accounts.hosts[h].active > 0 {
		return max(e.accounts.now, e.hosts[h].readyAt)
	}
	return e.accounts.now + e.in.TypeOf(h).BootSeconds
}

func (e *executor) assign(task, v int32, estimate float64) {
	n, h := &e.nodes[v], e.at[v]
	if !n.on {
		n.readyAt, e.hosts[h].readyAt = e.readyTime(v), e.hostReadyTime(h)
		n.on = true
	}
	if n.idle() {
		n.freeAt = e.readyTime(v)
	}
	e.assigned++
	e.runs[task].VM = v
	n.queue, n.waiting, n.freeAt = append(n.queue, queued{task, estimate}),
		n.waiting+estimate, max(n.freeAt, e.accounts.now)+estimate
	e.stir(v)
	if n.task == none {
		e.proceed(v)
		e.retune(h)
	}
}

// wake is the event of a VM: its task ends, it has started, or it has been idle for long enough.
func (e *executor) wake(v int32) {
	n := &e.nodes[v]
	switch {
	case n.task != none:
		e.settle(v)
		task, run := n.task, &e.runs[n.task]
		run.End, run.Finished, n.task = e.accounts.now, true, none
		e.open, e.assigned = e.open-1, e.assigned-1
		e.scheduler.Finished(task, v, run.End-run.Start)
	case n.idle():
		n.on = false
	}
	e.stir(v)
	e.proceed(v)
	e.retune(e.at[v])
}

// proceed lets a VM without a running task begin its next, or wait for its next event. The caller retunes its host.
func (e *executor) proceed(v int32) {
	n, now := &e.nodes[v], e.accounts.now
	switch {
	case len(n.queue) == 0 && n.on && !math.IsInf(e.linger, 1):
		e.events.Set(v, now+e.linger)
	case len(n.queue) == 0 || !e.up(v):
		e.events.Remove(v)
	case now < n.readyAt:
		e.events.Set(v, n.readyAt)
	default:
		next := n.queue[0]
		n.task, n.estimate, n.freeAt = next.task, next.estimate, now+n.waiting
		n.waiting -= next.estimate
		if len(n.queue) == 1 {
			n.queue, n.waiting = n.queue[:0], 0
		} else {
			n.queue = n.queue[1:]
		}
		n.left, n.since, n.speed = e.runTime(n.task, v), now, 0 // retune sets it going
		e.runs[n.task].Start, e.runs[n.task].Host = now, e.at[v]
		e.summary.TransferCost += e.work.TransferPrice * e.work.Tasks[n.task].Size
	}
}

// settle books the progress of the running task of VM v until now.
func (e *executor) settle(v int32) {
	n := &e.nodes[v]
	seconds := e.accounts.now - n.since
	n.left, n.since = max(0, n.left-seconds*n.speed), e.accounts.now
	n.busy, n.done = n.busy+seconds, n.done+seconds*n.speed
	e.summary.VMCost += seconds * e.work.Prices[v]
}

// interrupt throws away the progress of the running task of VM v, and puts it back at the head of the queue.
func (e *executor) interrupt(v int32) {
	n := &e.nodes[v]
	if n.task == none {
		return
	}
	e.settle(v)
	e.runs[n.task].Restarts++
	e.summary.Restarts++
	n.queue, n.waiting, n.task = slices.Insert(n.queue, 0, queued{n.task, n.estimate}), n.waiting+n.estimate, none
}

// withdraw takes all tasks off VM v.
func (e *executor) withdraw(v int32) (tasks []int32) {
	n := &e.nodes[v]
	e.interrupt(v)
	for _, q := range n.queue {
		tasks, e.runs[q.task].VM = append(tasks, q.task), none
	}
	n.queue, n.waiting, n.freeAt, e.assigned = n.queue[:0], 0, e.accounts.now, e.assigned-len(tasks)
	e.stir(v)
	e.proceed(v)
	e.retune(e.at[v])
	return tasks
}

// adjust stops or resumes VM v after its host has changed. The caller retunes that.
func (e *executor) adjust(v int32) {
	n := &e.nodes[v]
	if !e.up(v) && n.task != none {
		e.interrupt(v)
		if e.runs[n.queue[0].task].Restarts >= mostRestarts {
			n.queue, n.waiting, e.open, e.assigned = n.queue[1:], n.waiting-n.estimate, e.open-1, e.assigned-1
		}
	}
	e.stir(v)
	if n.task == none {
		e.proceed(v)
	}
}

// retune divides the CPU of host h among its busy VMs, moves the ends of their tasks to match, and tells the accounts.
func (e *executor) retune(h int32) {
	m, host, overhead := e.machine(h), &e.hosts[h], e.behavior.Overhead
	on, asked := e.in.Hosts[h].AlwaysOn || len(e.incoming[h]) > 0, 0.0
	for _, v := range e.running[h] {
		on = on || e.nodes[v].on
		if e.nodes[v].task != none {
			asked += e.nominal[v]
		}
	}
	for _, v := range e.incoming[h] {
		asked += e.nominal[v] * overhead
	}
	var now rates
	share := 1.0
	if m.exceeds(asked) && m.Capacity > 0 {
		share, now.overloaded = m.Capacity/asked, 1
	}
	for _, v := range e.running[h] {
		if n := &e.nodes[v]; n.task != none || host.speed == 0 && !n.idle() {
			speed := host.speed * share
			if e.outbound[v] > 0 {
				speed *= 1 - overhead
				now.degraded += e.nominal[v] * (1 - speed)
			}
			now.requested, now.withheld = now.requested+e.nominal[v], now.withheld+e.nominal[v]*(1-speed)
			e.setSpeed(v, speed)
		}
	}
	if on && host.speed > 0 {
		now.active, now.watts = 1, m.Watts(asked)
		if host.speed*share < 1 && now.requested > 0 {
			now.violating = 1
		}
	} else {
		now.overloaded = 0
	}
	if now.active != e.accounts.hosts[h].active {
		for _, v := range e.running[h] {
			e.stir(v)
		}
	}
	e.accounts.set(h, &now)
}

func (e *executor) setSpeed(v int32, speed float64) {
	if n := &e.nodes[v]; n.task != none && speed != n.speed {
		e.settle(v)
		n.speed = speed
		e.events.Set(v, e.accounts.now+n.left/speed)
	}
}
