package consolidate

import (
	"github.com/vmpack/vmpack/solve/simulate"
)

// host is a host with the VMs that it will have after the moves so far.
type host struct {
	summary
	machine *simulate.Machine
	vms     []int32
	series  *series // nil unless the detector measures a spread
	stale   bool    // whether series lags behind vms
	taken   bool    // whether a VM moves to it for which it must stay on
}

// recent is what a VM adds to a summary.
type recent struct {
	load, forecast float64
	span           int
}

// summary is the sums over some VMs.
type summary struct {
	load, allocated, forecast float64
	span                      int // the length of their history
}

// look takes in a new step.
func (c *classic) look() {
	c.history.record(c.View)
	weights := forecastWeights(!c.Model.UnweightedRegression)
	for v, load := range c.loads {
		vm := recent{load: load, span: c.history.span(int32(v))}
		for age := 0; c.detector.forecast && age < len(weights); age++ {
			vm.forecast += weights[age] * c.history.loads[age][v]
		}
		c.vms[v] = vm
	}
	for h := range int32(len(c.hosts)) {
		host := &c.hosts[h]
		host.summary, host.vms, host.stale, host.taken = summary{}, append(host.vms[:0], c.VMsOn(h)...), true, false
		for _, v := range host.vms {
			host.summary = c.with(host, v)
		}
	}
}

// with returns the summary that a host would have with VM v.
func (c *classic) with(h *host, v int32) summary {
	vm, allocated := &c.vms[v], h.machine.Core
	if vm.load < allocated {
		allocated = vm.load
	}
	return summary{h.load + vm.load, h.allocated + allocated, h.forecast + vm.forecast, max(h.span, vm.span)}
}

// overloaded asks the detector about host h, with one more VM or with none.
func (c *classic) overloaded(h, extra int32) bool {
	host, d := &c.hosts[h], &c.detector
	s, m := host.summary, host.machine
	if extra != none {
		s = c.with(host, extra)
	}
	switch {
	case m.Limit < m.Capacity && s.load > m.Limit:
		return true
	case s.span < d.least:
		return m.Utilization(s.load) > fallbackThreshold
	case d.forecast:
		return c.setting*m.Utilization(s.forecast) >= 1
	case d.spread != nil:
		loads := *c.seriesOf(host)
		if extra != none {
			c.history.add(&loads, extra, 1)
		}
		return m.Utilization(s.load) > 1-c.setting*m.Utilization(d.spread(loads[:s.span]))
	}
	return m.Utilization(s.load) > c.setting
}

func (c *classic) seriesOf(h *host) *series {
	if h.series == nil {
		h.series = new(series)
	}
	if h.stale {
		*h.series, h.stale = series{}, false
		for _, v := range h.vms {
			c.history.add(h.series, v, 1)
		}
	}
	return h.series
}
