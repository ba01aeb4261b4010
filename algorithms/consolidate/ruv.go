package consolidate

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func ruvPolicy() simulate.Policy {
	const overhead = 0.15
	return simulate.Policy{
		Name: "ruv", Summary: "empties hosts below 65 % of their CPU onto normally loaded ones", Citation: greedy.RUV.Citation,
		Parameters: commonParameters(greedy.RUV, overhead,
			solve.Parameter{Name: "low", Usage: "utilization below which a host is emptied", Default: 0.65, Max: 1},
			solve.Parameter{Name: "relieve", Usage: "whether a host that is asked for more than it has sheds VMs", Choices: []string{"no", "yes"}}),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			d := &drainer{low: values.Float("low"), relieves: values.Choice("relieve") == "yes"}
			return behavior(values, d.consolidate)
		},
	}
}

// drainer gives each VM the fullest host that has room for it. That is a normally loaded one
// while there is any; a fleet that has none gets its first by filling up the fullest of the low ones.
type drainer struct {
	*simulate.View
	low      float64
	relieves bool

	sleepers
	load  []float64 // per host
	taken []bool
	rooms *rooms
}

func (d *drainer) consolidate(w *simulate.View) {
	d.View, d.asleep, d.load, d.taken = w, nil, make([]float64, len(w.Instance.Hosts)), make([]bool, len(w.Instance.Hosts))
	var hosts []int32
	for h := range int32(len(d.load)) {
		for _, v := range w.VMsOn(h) {
			d.load[h] += w.Loads()[v]
		}
		if len(w.VMsOn(h)) > 0 && !w.Busy(h) {
			hosts = append(hosts, h)
		}
	}
	slices.SortStableFunc(hosts, func(a, b int32) int { return cmp.Compare(d.used(a), d.used(b)) })
	d.rooms = newRooms(w, hosts, func(h int32) float64 { return w.Machine(h).Limit - d.load[h] })
	for _, h := range hosts {
		if d.relieves && d.load[h] > w.Machine(h).Limit {
			d.relieve(h)
		}
	}
	for _, h := range hosts {
		if !d.taken[h] && d.used(h) < d.low && !w.Instance.Hosts[h].AlwaysOn {
			d.rooms.empty(h, w.VMsOn(h), d.moves())
		}
	}
}

func (d *drainer) used(h int32) float64 { return d.Machine(h).Utilization(d.load[h]) }

func (d *drainer) moves() moves {
	loads := d.Loads()
	return moves{
		size:  func(v int32) float64 { return loads[v] },
		takes: func(v, target int32) bool { return loads[v] <= d.Machine(target).Core },
		add:   func(v, target int32, sign float64) { d.load[target] += sign * loads[v] },
		keep:  func(target int32) { d.taken[target] = true },
	}
}

// relieve moves the busiest VMs off host h until the others fit.
func (d *drainer) relieve(h int32) {
	m, excess := d.moves(), d.load[h]-d.Machine(h).Limit
	for _, v := range m.largestFirst(d.VMsOn(h)) {
		if excess <= 0 || !d.Movable(v) {
			continue
		}
		target := d.rooms.tightest(v, m)
		if target == none {
			target = d.wake(d.View, v, m.size(v))
		}
		if target != none {
			d.rooms.move(v, target, m)
			d.taken[target], excess = true, excess-m.size(v)
		}
	}
}
