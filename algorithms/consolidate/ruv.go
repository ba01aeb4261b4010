package consolidate

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/internal/placers"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func ruvPolicy(algs placers.List) simulate.Policy {
	const overhead = 0.15
	return simulate.Policy{
		Name: "ruv", Citation: greedy.RUV.Citation,
		Summary: "relieves overloaded hosts, and empties those below 65 % of their CPU onto normally loaded ones",
		Parameters: algs.Parameters(greedy.RUV, overhead,
			solve.Parameter{Name: "low", Usage: "utilization below which a host is emptied", Default: 0.65, Max: 1},
			solve.Parameter{Name: "relieve", Usage: "whether a host that is asked for more than it has sheds VMs",
				Choices: []string{"yes", "no"}}),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			d := &drainer{low: values.Float("low"), relieves: values.Choice("relieve") == "yes"}
			b := algs.Behavior(values, d.consolidate)
			b.Revision = 1
			return b
		},
	}
}

// drainer gives each VM the fullest host that has room for it. That is a normally loaded one
// while there is any; a fleet that has none gets its first by filling up the fullest of the low ones.
type drainer struct {
	cpuLoads
	low      float64
	relieves bool

	offHosts
	taken  []bool // per host
	byRoom *hostsByRoom
}

func (d *drainer) consolidate(w *simulate.View) {
	d.cpuLoads, d.asleep, d.taken = readLoads(w), nil, make([]bool, len(w.Instance.Hosts))
	var hosts []int32
	for h := range int32(len(d.load)) {
		if len(w.VMsOn(h)) > 0 && !w.Busy(h) {
			hosts = append(hosts, h)
		}
	}
	slices.SortStableFunc(hosts, func(a, b int32) int { return cmp.Compare(d.used(a), d.used(b)) })
	d.byRoom = newHostsByRoom(w, hosts, func(h int32) float64 { return w.Machine(h).Limit - d.load[h] })
	for _, h := range hosts {
		if d.relieves && d.load[h] > w.Machine(h).Limit {
			d.relieve(h)
		}
	}
	for _, h := range hosts {
		if !d.taken[h] && d.used(h) < d.low && !w.Instance.Hosts[h].AlwaysOn {
			d.byRoom.empty(h, w.VMsOn(h), d.moves())
		}
	}
}

func (d *drainer) moves() moves {
	m := d.cpuLoads.moves()
	m.keep = func(target int32) { d.taken[target] = true }
	return m
}

// relieve moves the busiest VMs off host h until the others fit.
func (d *drainer) relieve(h int32) {
	m, excess := d.moves(), d.load[h]-d.view.Machine(h).Limit
	for _, v := range m.largestFirst(d.view.VMsOn(h)) {
		if excess <= 0 || !d.view.Movable(v) {
			continue
		}
		target := d.byRoom.tightest(v, m)
		if target == none {
			target = d.wake(d.view, v, m.size(v))
		}
		if target != none {
			d.byRoom.move(v, target, m)
			d.taken[target], excess = true, excess-m.size(v)
		}
	}
}
