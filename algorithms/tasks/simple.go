package tasks

import (
	"math/rand/v2"

	"github.com/vmpack/vmpack/internal/agenda"
	"github.com/vmpack/vmpack/solve"
)

// roundRobin passes over the VMs that are down.
type roundRobin struct {
	*dispatcher
	next int32
}

func newRoundRobin(d *dispatcher, _ solve.Parameters) rule { return &roundRobin{dispatcher: d} }

func (r *roundRobin) pick(int32) int32 {
	vms := int32(len(r.Instance.VMs))
	for range vms {
		v := r.next
		if r.next = (v + 1) % vms; r.Up(v) {
			return v
		}
	}
	return none
}

func (*roundRobin) changed(int32) {}

// lottery has random numbers of its own, so that tasks meet the same VMs whatever else the policy draws.
type lottery struct {
	roundRobin
	random *rand.Rand
}

func newLottery(d *dispatcher, _ solve.Parameters) rule {
	return &lottery{roundRobin{dispatcher: d}, rand.New(rand.NewPCG(d.Rand.Uint64(), 0))}
}

func (l *lottery) pick(task int32) int32 {
	const mostDraws = 64 // after which nearly all VMs must be down
	for draw := 0; draw < mostDraws && len(l.Instance.VMs) > 0; draw++ {
		if v := int32(l.random.IntN(len(l.Instance.VMs))); l.Up(v) {
			return v
		}
	}
	return l.roundRobin.pick(task)
}

type throttled struct {
	*dispatcher
	idle *agenda.Agenda
}

func newThrottled(d *dispatcher, _ solve.Parameters) rule {
	return &throttled{d, agenda.New(agenda.NewPlaces(len(d.Instance.VMs)))}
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
