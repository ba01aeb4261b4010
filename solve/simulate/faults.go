package simulate

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// lastChance is the number of checks in which a policy can move the VMs or the tasks of a host that has failed for good.
const lastChance = 3

// hostHealth is what faults have left of a host.
type hostHealth struct {
	speed   float64   // the least of faults, or 1
	faults  []float64 // the speeds that those under way leave
	dead    bool      // it has failed for good
	soundAt float64   // when its last fault ended
	readyAt float64   // when it has been switched on

	random      *rand.Rand
	randomFault bool // whether one is under way
	randomSpeed float64
}

// faultChange is the beginning or the end of a listed fault.
type faultChange struct {
	time, speed     float64
	host            int32
	begins, forGood bool
}

func (e *executor) planFaults() {
	for _, f := range e.work.Faults {
		e.changes = append(e.changes, faultChange{f.At, f.Speed, f.Host, true, f.Seconds == 0})
		if f.Seconds > 0 {
			e.changes = append(e.changes, faultChange{time: f.At + f.Seconds, speed: f.Speed, host: f.Host})
		}
	}
	slices.SortStableFunc(e.changes, func(a, b faultChange) int { return cmp.Compare(a.time, b.time) })
	if len(e.changes) > 0 {
		e.events.Set(e.item(listedFaults), e.changes[0].time)
	}
	for h := range int32(len(e.hosts)) {
		if e.work.RandomFaults != nil {
			e.hosts[h].random = e.opts.random(faultStream + stream(h))
			e.planRandomFault(h)
		}
	}
}

func (e *executor) applyListedFault() {
	c := e.changes[0]
	e.changes = e.changes[1:]
	if len(e.changes) > 0 {
		e.events.Set(e.item(listedFaults), e.changes[0].time)
	}
	if c.forGood && c.speed == 0 {
		for _, v := range e.running[c.host] {
			if e.usable(v) {
				e.living--
			}
		}
		e.hosts[c.host].dead = true
	}
	e.changeFault(c.host, c.speed, c.begins)
}

func (e *executor) planRandomFault(h int32) {
	f := e.work.RandomFaults
	e.events.Set(int32(len(e.nodes))+h,
		e.accounts.now+distuv.Weibull{K: f.Shape, Lambda: f.Scale}.Quantile(e.hosts[h].random.Float64()))
}

func (e *executor) toggleRandomFault(h int32) {
	f, host := e.work.RandomFaults, &e.hosts[h]
	host.randomFault = !host.randomFault
	if !host.randomFault {
		e.planRandomFault(h)
	} else {
		host.randomSpeed = 0
		if host.random.Float64() < f.Slowdowns {
			host.randomSpeed = f.Speed
		}
		e.events.Set(int32(len(e.nodes))+h, e.accounts.now+f.Seconds)
	}
	e.changeFault(h, host.randomSpeed, host.randomFault)
}

func (e *executor) changeFault(h int32, speed float64, begins bool) {
	host := &e.hosts[h]
	if begins {
		host.faults = append(host.faults, speed)
	} else {
		i := slices.Index(host.faults, speed)
		host.faults, host.soundAt = slices.Delete(host.faults, i, i+1), e.accounts.now
	}
	failed := host.speed == 0
	host.speed = 1
	if len(host.faults) > 0 {
		host.speed = slices.Min(host.faults)
	}
	for _, v := range e.running[h] {
		if failed != (host.speed == 0) || host.dead {
			e.adjust(v)
		}
	}
	e.retune(h)
	if host.dead && e.scheduler.Check == nil {
		for _, v := range e.running[h] {
			e.recall(v)
		}
	}
}

// recallStranded takes back the tasks that a policy has left on hosts that are gone.
func (e *executor) recallStranded() {
	e.lifeless++
	if e.living > 0 {
		e.lifeless = 0
	}
	for v := range int32(len(e.nodes)) {
		if n := &e.nodes[v]; !n.idle() && e.hosts[e.at[v]].dead && e.outbound[v] == 0 {
			n.strikes++
			if n.strikes >= lastChance {
				e.recall(v)
			}
		}
	}
}

func (e *executor) recall(v int32) { e.orphans = append(e.orphans, e.withdraw(v)...) }
