package tasks

import (
	"cmp"
	"math"

	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

var deadlineParameters = []solve.Parameter{
	{Name: "linger", Usage: "seconds for which an idle VM stays on", Default: 30, Max: 1e6},
}

// deadline starts a VM only if no started one is in time, and a host only if no VM on a running one is.
// A task that is in time nowhere goes where it ends first, and one without a deadline wherever it adds least energy.
type deadline struct {
	*simulate.Cluster
	*shortlist
	times     *times
	busyUntil []float64 // per host
}

func newDeadline(d *dispatcher, values solve.Parameters) rule {
	d.OnDemand(values.Float("linger"))
	return &deadline{d.Cluster, newShortlist(d.Cluster), d.times, make([]float64, len(d.Instance.Hosts))}
}

func (d *deadline) changed(v int32) {
	d.shortlist.changed(v)
	if d.Up(v) && !d.Idle(v) {
		d.busyUntil[d.Host(v)] = max(d.busyUntil[d.Host(v)], d.FreeAt(v))
	}
}

func (d *deadline) pick(task int32) int32 {
	due := cmp.Or(d.Task(task).Deadline, math.Inf(1))
	quickest, earliest := int32(none), math.Inf(1)
	thriftiest, least := int32(none), math.Inf(1)
	for t := range tiers {
		for _, v := range d.of(t) {
			seconds := d.times.of(task, v)
			end := d.FreeAt(v) + seconds
			if quickest == none || end < earliest {
				quickest, earliest = v, end
			}
			if joules := d.addedEnergy(v, seconds, end); end <= due && joules < least {
				thriftiest, least = v, joules
			}
		}
		if thriftiest != none && (t == tiers-1 || !math.IsInf(due, 1)) {
			return thriftiest
		}
	}
	return quickest
}

// addedEnergy is the VM's share of its host's range of power for the run, and the idle
// draw for as long as the host stays on for it alone.
func (d *deadline) addedEnergy(v int32, seconds, end float64) float64 {
	h := d.Host(v)
	m := d.Machine(h)
	idle, peak := m.Curve.Points[0], m.Curve.Points[len(m.Curve.Points)-1]
	return seconds*(peak-idle)*m.Utilization(d.CPU(v)) + idle*max(0, end-max(d.busyUntil[h], d.Now()))
}
