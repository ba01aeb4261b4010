package tasks

import (
	"github.com/vmpack/vmpack/internal/indexheap"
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
	c      *simulate.Cluster
	places indexheap.Places
	kinds  map[simulate.Kind]int
	heaps  [tiers][]*indexheap.Heap // by kind
	vms    []listing
	list   []int32
}

type listing struct {
	heap *indexheap.Heap // nil while the VM is down
	kind int
	host int32 // on which it is of that kind
}

func newShortlist(c *simulate.Cluster) *shortlist {
	s := &shortlist{c: c, places: indexheap.NewPlaces(len(c.Instance.VMs)),
		kinds: map[simulate.Kind]int{}, vms: make([]listing, len(c.Instance.VMs))}
	for v := range s.vms {
		s.vms[v].host = none
	}
	return s
}

func (s *shortlist) changed(v int32) {
	c, l := s.c, &s.vms[v]
	var next *indexheap.Heap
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
		next = s.heaps[t][l.kind]
		if !c.Idle(v) {
			key = c.FreeAt(v)
		}
	}
	if l.heap != nil && l.heap != next {
		l.heap.Remove(v)
	}
	l.heap = next
	if next != nil {
		next.Set(v, key)
	}
}

func (s *shortlist) number(kind simulate.Kind) int {
	if _, known := s.kinds[kind]; !known {
		s.kinds[kind] = len(s.kinds)
		for t := range s.heaps {
			s.heaps[t] = append(s.heaps[t], indexheap.New(s.places))
		}
	}
	return s.kinds[kind]
}

// of returns a VM of each kind in a tier. The list lasts until the next call.
func (s *shortlist) of(t tier) []int32 {
	s.list = s.list[:0]
	for _, a := range s.heaps[t] {
		if v, _, ok := a.First(); ok {
			s.list = append(s.list, v)
		}
	}
	return s.list
}
