package tasks

import (
	"github.com/vmpack/vmpack/internal/agenda"
	"github.com/vmpack/vmpack/solve/simulate"
)

// tier is how much has to be switched on before a VM can work.
type tier int

const (
	started tier = iota
	stopped
	stoppedOnSleepingHost
	tiers
)

// shortlist spares a rule the rating of every VM: of those that are of one kind, the one that is free first is the best.
type shortlist struct {
	c       *simulate.Cluster
	places  agenda.Places
	kinds   map[simulate.Kind]int
	agendas [tiers][]*agenda.Agenda // by kind
	vms     []listing
	list    []int32
}

type listing struct {
	agenda *agenda.Agenda // nil while the VM is down
	kind   int
	host   int32 // on which it is of that kind
}

func newShortlist(c *simulate.Cluster) *shortlist {
	s := &shortlist{c: c, places: agenda.NewPlaces(len(c.Instance.VMs)), kinds: map[simulate.Kind]int{}, vms: make([]listing, len(c.Instance.VMs))}
	for v := range s.vms {
		s.vms[v].host = none
	}
	return s
}

func (s *shortlist) changed(v int32) {
	c, l := s.c, &s.vms[v]
	var next *agenda.Agenda
	key := 0.0 // idle VMs stand in the order of their numbers, which keeps the work on few hosts
	if c.Up(v) {
		if l.host != c.Host(v) {
			l.host, l.kind = c.Host(v), s.number(c.Kind(v))
		}
		t := stoppedOnSleepingHost
		if c.On(v) {
			t = started
		} else if c.HostOn(l.host) {
			t = stopped
		}
		if next = s.agendas[t][l.kind]; !c.Idle(v) {
			key = c.FreeAt(v)
		}
	}
	if l.agenda != nil && l.agenda != next {
		l.agenda.Remove(v)
	}
	if l.agenda = next; next != nil {
		next.Set(v, key)
	}
}

func (s *shortlist) number(kind simulate.Kind) int {
	if _, known := s.kinds[kind]; !known {
		s.kinds[kind] = len(s.kinds)
		for t := range s.agendas {
			s.agendas[t] = append(s.agendas[t], agenda.New(s.places))
		}
	}
	return s.kinds[kind]
}

// of returns a VM of each kind in a tier. The list lasts until the next call.
func (s *shortlist) of(t tier) []int32 {
	s.list = s.list[:0]
	for _, a := range s.agendas[t] {
		if v, _, ok := a.First(); ok {
			s.list = append(s.list, v)
		}
	}
	return s.list
}
