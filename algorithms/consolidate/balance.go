package consolidate

import (
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/internal/placers"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func balancePolicy(algs placers.List) simulate.Policy {
	return simulate.Policy{
		Name: "balance", Summary: "moves VMs from hosts above the mean utilization to the least used ones",
		Parameters: algs.Parameters(greedy.GRD, placers.UsualOverhead,
			solve.Parameter{Name: "band",
				Usage: "utilization above the mean from which a host sheds VMs", Default: 0.1, Max: 1}),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			b := &balancer{band: values.Float("band")}
			return algs.Behavior(values, b.balance)
		},
	}
}

// balancer evens out the CPU utilization of all hosts, sleeping ones included.
type balancer struct {
	cpuLoads
	band float64
}

func (b *balancer) balance(w *simulate.View) {
	b.cpuLoads = readLoads(w)
	var hosts, targets []int32
	load, capacity := 0.0, 0.0
	for h := range int32(len(b.load)) {
		if len(w.VMsOn(h)) > 0 {
			hosts, load, capacity = append(hosts, h), load+b.load[h], capacity+w.Machine(h).Capacity
		}
		if w.Instance.Hosts[h].State == instance.On && !w.Busy(h) {
			targets = append(targets, h)
		}
	}
	limit := load/capacity + b.band
	byRoom := newHostsByRoom(w, targets, func(h int32) float64 { return 1 - b.used(h) })
	for _, h := range hosts {
		if b.used(h) > limit {
			b.shed(h, limit, byRoom)
		}
	}
}

// shed moves the busiest VMs off host h until it is within the limit, each only to a host that stays below h.
func (b *balancer) shed(h int32, limit float64, byRoom *hostsByRoom) {
	m := b.moves()
	serves := m.takes
	m.takes = func(v, target int32) bool {
		machine, after := b.view.Machine(target), b.load[target]+m.size(v)
		return serves(v, target) && after <= machine.Limit && machine.Utilization(after) < b.used(h)
	}
	for _, v := range m.largestFirst(lists.Filter(b.view.VMsOn(h), b.view.Movable)) {
		if b.used(h) <= limit || m.size(v) == 0 {
			break
		}
		if target := byRoom.roomiest(v, m); target != none {
			byRoom.move(v, target, m)
			m.add(v, h, -1)
		}
	}
}
