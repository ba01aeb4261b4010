package tasks

import (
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
