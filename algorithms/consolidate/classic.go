package consolidate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/internal/placers"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func classicPolicy(algs placers.List, d detector, s selector) simulate.Policy {
	return simulate.Policy{
		Name:       d.name + "-" + s.name,
		Summary:    fmt.Sprintf("finds overload by %s, moves %s, and empties what hosts it can", d.summary, s.summary),
		Citation:   beloglazov,
		Parameters: algs.Parameters(greedy.MBFD, placers.UsualOverhead, d.parameter),
		Prepare: func(values solve.Parameters, model simulate.Model) simulate.Behavior {
			c := &classic{detector: d, selector: s, setting: values.Float(d.parameter.Name)}
			b := algs.Behavior(values, c.consolidate)
			if model.StalePower && b.Placer.Name == greedy.MBFD.Name {
				b.Placer = staleMBFD(model)
			}
			if model.BlindCorrelation && s.overrule != nil {
				b.Revision = 1
			}
			return b
		},
	}
}

// prefetchRun is how many VMs are read ahead at once.
const prefetchRun = 64

// classic is the scheme of Beloglazov and Buyya: relieve the overloaded hosts, then empty all that can be emptied.
type classic struct {
	*simulate.View
	detector detector
	selector selector
	setting  float64 // of the detector's parameter

	loads   []float64
	history *history
	vms     []recent
	hosts   []host
	used    []float64 // per host: its utilization when it was last seen
	targets *targets

	queue  []keyed
	sorted []int32
}

func (c *classic) consolidate(w *simulate.View) {
	if c.View == nil {
		c.start(w)
	}
	c.look()
	var hot, sources []int32
	for h := range int32(len(c.hosts)) {
		switch {
		case len(c.hosts[h].vms) == 0 || w.Busy(h):
		case c.overloaded(h, none):
			hot = append(hot, h)
		default:
			sources = append(sources, h)
		}
	}
	c.targets.open(sources)
	var evicted []int32
	for _, h := range hot {
		evicted = c.evict(evicted, h)
	}
	for batch := range slices.Chunk(c.busiestFirst(evicted), prefetchRun) {
		for _, v := range c.Prefetch(batch) {
			if h := c.targets.best(v, true); h != none {
				c.move(v, h)
				c.hosts[h].taken = !w.Model.MovesTwice
			}
		}
	}
	c.targets.closeWoken()
	c.emptyHosts(sources)
}

func (c *classic) start(w *simulate.View) {
	c.View, c.loads, c.vms = w, w.Loads(), make([]recent, len(w.Loads()))
	kept := 1
	if c.detector.forecast {
		kept = regressionWindow
	}
	if c.detector.spread != nil || c.selector.overrule != nil {
		kept = remembered
	}
	c.history, c.hosts = newHistory(len(c.loads), kept), make([]host, len(w.Instance.Hosts))
	for h := range c.hosts {
		c.hosts[h].machine = w.Machine(int32(h))
	}
	c.targets, c.used = newTargets(c), make([]float64, len(c.hosts))
}

// evict appends the VMs without which host h is no longer overloaded. The host keeps its
// list, since it takes no VM in this step.
func (c *classic) evict(evicted []int32, h int32) []int32 {
	host, queue := &c.hosts[h], c.queue[:0]
	var spans [remembered + 1]int
	for i, v := range host.vms {
		spans[c.vms[v].span]++
		if c.Movable(v) {
			queue = append(queue, keyed{c.selector.key(c, v), int32(i)})
		}
	}
	slices.SortFunc(queue, compareKeys)
	for i := range queue {
		queue[i].item = host.vms[queue[i].item]
	}
	for c.queue = queue; len(queue) > 0; {
		next := 0
		if c.selector.overrule != nil {
			next = c.selector.overrule(c, host, queue)
		}
		v := queue[next].item
		evicted, queue = append(evicted, v), withoutEarly(queue, next)
		host.load, host.forecast = host.load-c.vms[v].load, host.forecast-c.vms[v].forecast
		for spans[c.vms[v].span]--; host.span > 0 && spans[host.span] == 0; {
			host.span--
		}
		if !host.stale {
			c.history.add(host.series, v, -1)
		}
		if !c.overloaded(h, none) {
			break
		}
	}
	return evicted
}

// busiestFirst sorts VMs by falling load, and leaves equal ones in their order.
func (c *classic) busiestFirst(vms []int32) []int32 {
	c.queue = c.queue[:0]
	for i, v := range vms {
		c.queue = append(c.queue, keyed{-c.vms[v].load, int32(i)})
	}
	slices.SortFunc(c.queue, compareKeys)
	c.sorted = c.sorted[:0]
	for _, entry := range c.queue {
		c.sorted = append(c.sorted, vms[entry.item])
	}
	return c.sorted
}

func (c *classic) move(v, h int32) {
	c.Move(v, h)
	c.targets.change(h, func(host *host) {
		host.summary, host.vms = c.with(host, v), append(host.vms, v)
		if !host.stale {
			c.history.add(host.series, v, 1)
		}
	})
}

// emptyHosts tries the hosts from the least used one up.
func (c *classic) emptyHosts(sources []int32) {
	sources = slices.DeleteFunc(sources, func(h int32) bool {
		return c.Instance.Hosts[h].AlwaysOn || c.targets.surelyRefuse(h)
	})
	used := c.used
	for _, h := range sources {
		used[h] = c.hosts[h].machine.Utilization(c.Served(h))
	}
	slices.SortFunc(sources, func(a, b int32) int { return cmp.Or(cmp.Compare(used[a], used[b]), cmp.Compare(a, b)) })
	for _, h := range sources {
		if c.hosts[h].taken || used[h] >= 1 || c.targets.surelyRefuse(h) {
			continue
		}
		c.targets.close(h)
		if !c.Attempt(func() bool { return c.empty(h) }) && !c.Model.BarsFailedSources {
			c.targets.reopen(h)
		}
	}
}

// empty moves all VMs off host h, or leaves the other hosts as they were.
func (c *classic) empty(h int32) bool {
	type undo struct {
		host int32
		summary
	}
	var undos []undo
	for _, v := range c.Prefetch(c.busiestFirst(c.hosts[h].vms)) {
		target := int32(none)
		if c.Movable(v) {
			target = c.targets.best(v, false)
		}
		if target == none {
			for _, u := range slices.Backward(undos) {
				c.targets.change(u.host,
					func(host *host) { host.summary, host.vms, host.stale = u.summary, host.vms[:len(host.vms)-1], true })
			}
			return false
		}
		undos = append(undos, undo{target, c.hosts[target].summary})
		c.move(v, target)
	}
	for _, u := range undos {
		c.hosts[u.host].taken = true
	}
	return true
}
