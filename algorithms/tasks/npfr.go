package tasks

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/internal/indexheap"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

var npfrParameters = []solve.Parameter{
	{Name: "low", Usage: "NPFR: utilization below which a host is emptied, and efficiency below which it is abnormal",
		Default: 0.2, Max: 1},
	{Name: "high", Usage: "NPFR: utilization above which a host sheds VMs, and efficiency below which it is slow",
		Default: 0.8, Max: 1},
	{Name: "risk", Usage: "NPFR: chance of a fault before the next check above which an idle node is passed over",
		Default: 0.05, Max: 1},
}

// mark is what NPFR takes a node for, the most urgent first.
type mark int

const (
	failed mark = iota
	abnormal
	slow
	fast
)

// npfr restarts the tasks of nodes that are not fast. A node's efficiency is the share of their full speed at
// which the VMs of its host have worked since the last check; without such records it stays what it was.
type npfr struct {
	*simulate.Cluster
	assign                    func(task, v int32)
	low, high, risk, interval float64

	busy, done []float64    // per host, since the last check
	efficiency []float64    // per host
	recorded   [][2]float64 // per VM: its records at the last check
}

func newNPFR(d *dispatcher, values solve.Parameters) *npfr {
	hosts, vms := len(d.Instance.Hosts), len(d.Instance.VMs)
	return &npfr{
		Cluster: d.Cluster, assign: d.assign,
		low: values.Float("low"), high: values.Float("high"), risk: values.Float("risk"), interval: values.Float("check"),
		busy: make([]float64, hosts), done: make([]float64, hosts),
		efficiency: slices.Repeat([]float64{1}, hosts), recorded: make([][2]float64, vms),
	}
}

func (n *npfr) rate() {
	clear(n.busy)
	clear(n.done)
	for v, before := range n.recorded {
		if h := n.Host(int32(v)); h != none {
			busy, done := n.Records(int32(v))
			n.busy[h], n.done[h], n.recorded[v] = n.busy[h]+busy-before[0], n.done[h]+done-before[1], [2]float64{busy, done}
		}
	}
	for h, busy := range n.busy {
		if busy > 0 {
			n.efficiency[h] = n.done[h] / busy
		}
	}
}

func (n *npfr) markOf(v int32) mark {
	if !n.Up(v) {
		return failed
	}
	return n.markOfHost(n.Host(v))
}

// markOfHost goes by the efficiency alone.
func (n *npfr) markOfHost(h int32) mark {
	switch {
	case n.efficiency[h] < n.low:
		return abnormal
	case n.efficiency[h] < n.high-1e-9:
		return slow
	}
	return fast
}

func (n *npfr) check() {
	n.rate()
	n.restart()
}

func (n *npfr) restart() {
	var troubled []int32
	for v := range int32(len(n.recorded)) {
		if !n.Idle(v) && n.markOf(v) != fast {
			troubled = append(troubled, v)
		}
	}
	if troubled == nil {
		return
	}
	slices.SortStableFunc(troubled, func(a, b int32) int { return cmp.Compare(n.markOf(a), n.markOf(b)) })
	targets := n.targets()
	for _, v := range troubled {
		if _, key, ok := targets.First(); !ok || key >= notFast && n.markOf(v) != failed {
			return
		}
		for _, task := range n.Withdraw(v) {
			target, _, _ := targets.First()
			n.assign(task, target)
			targets.Set(target, n.rank(target))
		}
	}
}

func (n *npfr) targets() *indexheap.Heap {
	targets := indexheap.New(indexheap.NewPlaces(len(n.recorded)))
	for v := range int32(len(n.recorded)) {
		if n.Up(v) {
			targets.Set(v, n.rank(v))
		}
	}
	return targets
}

// The ranks from which on nodes are a last resort. Both are beyond any time.
const atRisk, notFast = 1e12, 2e12

// rank puts the idle nodes that pass the failure model first, the safest ahead, and then
// the busy fast nodes by when they are free.
// Idle nodes at risk follow, and those that are not fast take only the tasks of failed ones.
func (n *npfr) rank(v int32) float64 {
	switch {
	case n.markOf(v) != fast:
		return notFast + n.FreeAt(v)
	case !n.Idle(v):
		return min(n.FreeAt(v), atRisk)
	}
	if chance := n.FaultChance(n.Host(v), n.interval); chance <= n.risk {
		return chance - 2
	}
	return atRisk
}
