package consolidate

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

const (
	// sameWatts is the difference below which two hosts are equally good, and the fuller one wins.
	sameWatts = 1e-9
	// shortScan is the number of hosts per type up to which looking at all is quicker than a sorted list.
	shortScan = 48
)

// targets is the hosts that may take VMs. It finds the one whose draw a VM raises least (PABFD).
type targets struct {
	c      *classic
	listed []int32 // the active ones, and some that have been closed
	isOpen []bool
	before []float64 // per host: the watts from which a rise is counted
	asleep [][]int32 // per type, ascending
	woken  []int32
	byLoad *hostsByLoad // nil while scanning
	spare  *hostsByLoad
	offers []offer
}

// offer is a host with what a VM would add to its draw.
type offer struct {
	host  int32
	watts float64
}

var noOffer = offer{none, math.Inf(1)}

func newTargets(c *classic) *targets {
	hosts := len(c.hosts)
	return &targets{c: c, isOpen: make([]bool, hosts), before: make([]float64, hosts),
		asleep: make([][]int32, len(c.Instance.HostTypes))}
}

// open starts a step with the given hosts and all empty ones.
func (t *targets) open(active []int32) {
	c := t.c
	t.listed, t.woken, t.byLoad = t.listed[:0], t.woken[:0], nil
	clear(t.isOpen)
	for i := range t.asleep {
		t.asleep[i] = t.asleep[i][:0]
	}
	for _, h := range active {
		t.enlist(h)
	}
	for h, host := range c.Instance.Hosts {
		switch {
		case len(c.hosts[h].vms) > 0 || c.Busy(int32(h)) || host.State != instance.On:
		case host.AlwaysOn:
			t.enlist(int32(h))
		default:
			t.asleep[host.Type] = append(t.asleep[host.Type], int32(h))
		}
	}
	if !c.Model.StalePower && len(t.listed) > shortScan*len(t.asleep) {
		if t.spare == nil {
			t.spare = newHostsByLoad(t)
		}
		t.byLoad = t.spare
		t.byLoad.fill(t.listed)
	}
}

func (t *targets) enlist(h int32) {
	t.listed, t.before[h] = append(t.listed, h), t.watts(h, t.c.hosts[h].allocated)
	t.reopen(h)
}

func (t *targets) watts(h int32, load float64) float64 {
	m := t.c.hosts[h].machine
	return t.c.Model.Watts(m.Curve, m.Utilization(load))
}

func (t *targets) reopen(h int32) {
	t.isOpen[h] = true
	if t.byLoad != nil {
		t.byLoad.insert(h)
	}
}

func (t *targets) close(h int32) {
	t.isOpen[h] = false
	if t.byLoad != nil {
		t.byLoad.remove(h)
	}
}

// closeWoken keeps further VMs off the hosts that have been woken in this step.
func (t *targets) closeWoken() {
	for _, h := range t.woken {
		t.close(h)
	}
}

// change lets the load of a host that best has returned change.
func (t *targets) change(h int32, apply func(*host)) {
	if !t.isOpen[h] {
		kind := &t.asleep[t.c.Instance.Hosts[h].Type]
		*kind, t.woken = withoutEarly(*kind, slices.Index(*kind, h)), append(t.woken, h)
		t.enlist(h)
	}
	t.close(h)
	apply(&t.c.hosts[h])
	if !t.c.Model.StalePower {
		t.before[h] = t.watts(h, t.c.hosts[h].allocated)
	}
	t.reopen(h)
}

// surelyRefuse reports whether the VMs of the open host h can be seen quickly not to fit on the others.
func (t *targets) surelyRefuse(h int32) bool {
	return t.byLoad != nil && t.byLoad.slots.lackRoomFor(t.c.hosts[h].vms, t.byLoad.entries[h].free)
}

// best returns the host for VM v, or none. It may be a sleeping one if wake is true.
func (t *targets) best(v int32, wake bool) int32 {
	var best offer
	if t.byLoad != nil {
		best = t.byLoad.best(v)
	} else {
		best = t.scan(v)
	}
	if wake {
		best = t.orAsleep(v, best)
	}
	return best.host
}

// orAsleep returns the offer of a sleeping host if that beats the given one.
func (t *targets) orAsleep(v int32, best offer) offer {
	for _, hosts := range t.asleep {
		if len(hosts) == 0 || !t.hasRoom(v, hosts[0]) {
			continue
		}
		o := offer{hosts[0], t.watts(hosts[0], t.c.vms[v].load)}
		if t.c.Model.StalePower {
			o.watts -= t.watts(o.host, 0)
		}
		if o.watts > best.watts+sameWatts {
			continue
		}
		if i := slices.IndexFunc(hosts, func(h int32) bool { return t.c.Fits(v, h) }); i >= 0 {
			o.host = hosts[i]
			if t.beats(o, best) {
				best = o
			}
		}
	}
	return best
}

// scan prices every host first, since asking the detector costs far more.
func (t *targets) scan(v int32) offer {
	offers := t.offers[:0]
	for _, h := range t.listed {
		if t.isOpen[h] && t.hasRoom(v, h) {
			offers = append(offers, t.offerOf(v, h))
		}
	}
	for t.offers = offers; len(offers) > 0; offers = offers[:len(offers)-1] {
		first := 0
		for i, o := range offers {
			if t.beats(o, offers[first]) {
				first = i
			}
		}
		if t.takes(v, offers[first].host) {
			return offers[first]
		}
		offers[first] = offers[len(offers)-1]
	}
	return noOffer
}

func (t *targets) offerOf(v, h int32) offer {
	return offer{h, t.watts(h, t.c.hosts[h].allocated+t.c.vms[v].load) - t.before[h]}
}

func (t *targets) beats(a, b offer) bool {
	switch {
	case t.c.Model.StalePower:
		return a.watts < b.watts || a.watts == b.watts && a.host < b.host
	case math.Abs(a.watts-b.watts) > sameWatts:
		return a.watts < b.watts
	}
	return t.c.hosts[a.host].allocated > t.c.hosts[b.host].allocated
}

func (t *targets) hasRoom(v, h int32) bool {
	host, load := &t.c.hosts[h], t.c.vms[v].load
	return load <= host.machine.Core && load <= host.machine.Limit-host.allocated
}

// takes reports whether the detector and all rules let a host with room have VM v.
func (t *targets) takes(v, h int32) bool {
	return (t.c.hosts[h].allocated == 0 || !t.c.overloaded(h, v)) && t.c.Fits(v, h)
}
