package tasks

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/solve/simulate"
)

// thresholds is the half of NPFR that migrates VMs: it keeps the utilization of hosts between low and high.
type thresholds struct {
	*simulate.Cluster
	npfr  *npfr
	loads *meter
	used  []float64 // per host: its utilization once the migrations under way are over
}

func newThresholds(n *npfr) *thresholds {
	return &thresholds{Cluster: n.Cluster, npfr: n, loads: newMeter(n.Cluster),
		used: make([]float64, len(n.Instance.Hosts))}
}

func (t *thresholds) check() {
	// The records of its VMs would make a crowded host look slow, and never clear one that has been emptied.
	for h := range t.npfr.efficiency {
		t.npfr.efficiency[h] = t.Speed(int32(h))
	}
	t.npfr.restart()
	t.loads.read()
	t.survey()
	t.relocate(t.excess(), func(h int32) bool { return t.used[h] <= t.npfr.high })
	t.survey()
	t.relocate(t.movableOn(func(h int32) bool { return t.used[h] < t.npfr.low }),
		func(h int32) bool { return t.used[h] >= t.npfr.low && t.used[h] <= t.npfr.high })
}

func (t *thresholds) survey() {
	clear(t.used)
	for v := range int32(len(t.Instance.VMs)) {
		if h := t.Destination(v); h != none {
			t.used[h] += t.Machine(h).Utilization(t.loads.of(v))
		}
	}
}

func (t *thresholds) movableOn(source func(h int32) bool) (vms []int32) {
	for v := range int32(len(t.Instance.VMs)) {
		if t.Up(v) && t.Destination(v) == t.Host(v) && !t.Instance.VMs[v].Pinned && source(t.Host(v)) {
			vms = append(vms, v)
		}
	}
	return vms
}

// excess returns the fewest VMs without which no host is above the high threshold.
func (t *thresholds) excess() (vms []int32) {
	candidates, left := t.movableOn(func(h int32) bool { return t.used[h] > t.npfr.high }), slices.Clone(t.used)
	slices.SortStableFunc(candidates, func(a, b int32) int { return cmp.Compare(t.loads.of(b), t.loads.of(a)) })
	for _, v := range candidates {
		if h := t.Host(v); left[h] > t.npfr.high && t.loads.of(v) > 0 {
			left[h] -= t.Machine(h).Utilization(t.loads.of(v))
			vms = append(vms, v)
		}
	}
	return vms
}

// relocate gives each VM the fast host, among the open ones, whose draw it raises least.
func (t *thresholds) relocate(vms []int32, open func(h int32) bool) {
	t.Relocate(vms, simulate.Relocation{
		Algorithm: greedy.MBFD, CPU: t.loads.of, Fill: t.npfr.high,
		Open: func(h int32) bool { return t.npfr.markOfHost(h) == fast && open(h) },
	})
}
