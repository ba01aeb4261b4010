package tasks

import (
	"math/rand/v2"

	"github.com/vmpack/vmpack/internal/indexheap"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// roundRobin passes over the VMs that are down.
type roundRobin struct {
	*simulate.Cluster
	next int32
}

func newRoundRobin(d *dispatcher, _ solve.Parameters) rule { return &roundRobin{Cluster: d.Cluster} }

func (r *roundRobin) pick(int32) int32 {
	vms := int32(len(r.Instance.VMs))
	for range vms {
		v := r.next
		r.next = (v + 1) % vms
		if r.Up(v) {
			return v
		}
	}
	return none
}

func (*roundRobin) changed(int32) {}

// randomChoice has random numbers of its own, so that tasks meet the same VMs whatever else the policy draws.
type randomChoice struct {
	turns  roundRobin
	random *rand.Rand
}

func newRandomChoice(d *dispatcher, _ solve.Parameters) rule {
	return &randomChoice{roundRobin{Cluster: d.Cluster}, rand.New(rand.NewPCG(d.Rand.Uint64(), 0))}
}

func (l *randomChoice) pick(task int32) int32 {
	const mostDraws = 64 // after which nearly all VMs must be down
	for draw := 0; draw < mostDraws && len(l.turns.Instance.VMs) > 0; draw++ {
		if v := int32(l.random.IntN(len(l.turns.Instance.VMs))); l.turns.Up(v) {
			return v
		}
	}
	return l.turns.pick(task)
}

func (*randomChoice) changed(int32) {}

type throttled struct {
	*simulate.Cluster
	idle *indexheap.Heap
}

func newThrottled(d *dispatcher, _ solve.Parameters) rule {
	return &throttled{d.Cluster, indexheap.New(indexheap.NewPlaces(len(d.Instance.VMs)))}
}

func (t *throttled) pick(int32) int32 {
	if v, _, ok := t.idle.First(); ok {
		return v
	}
	return none
}

func (t *throttled) changed(v int32) {
	if t.Up(v) && t.Idle(v) {
		t.idle.Set(v, 0)
	} else {
		t.idle.Remove(v)
	}
}
