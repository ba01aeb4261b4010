package front

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

// hostsTried is how many hosts each VM of a host that is being emptied looks at.
const hostsTried = 64

// change makes a random change around VM v, and reports whether it has led to another valid placement.
func (w *walker) change(v int32) bool {
	s := w.states[0]
	from := s.Host(v)
	if from == placement.None {
		return false
	}
	to, kind := w.destination(v), w.random.IntN(100)
	switch {
	case kind < 1:
		return w.empty(s.Active()[w.random.IntN(len(s.Active()))])
	case kind < 3 && s.Problem.VMs[v].Current != placement.None:
		return w.restore(s.Problem.VMs[v].Current)
	case to == placement.None || to == from:
		return false
	case kind < 5:
		return w.moveAll(from, to)
	case kind < 60 && s.Fits(v, to):
		w.move(v, to)
		return true
	}
	return w.swap(v, from, to)
}

// destination is where VM v came from, where one of its peers is, an active host, or any host.
func (w *walker) destination(v int32) int32 {
	s := w.states[w.random.IntN(len(w.states))]
	p, kind := s.Problem, w.random.IntN(10)
	switch peers, current := p.Peers(v), p.VMs[v].Current; {
	case kind < 8 && len(peers) > 0:
		return s.Host(peers[w.random.IntN(len(peers))].VM)
	case kind < 3 && current != placement.None && current != s.Host(v):
		return current
	case kind < 9:
		return s.Active()[w.random.IntN(len(s.Active()))]
	}
	return int32(w.random.IntN(len(p.Hosts)))
}

func (w *walker) move(v, h int32) {
	for _, s := range w.states {
		s.Move(v, h)
	}
}

func (w *walker) swap(v, from, to int32) bool {
	s := w.states[0]
	others := s.VMsOn(to)
	if len(others) == 0 {
		return false
	}
	give, take := []int32{v}, []int32{others[w.random.IntN(len(others))]}
	if s.Stranded(take[0]) || math.IsInf(s.TradeDelta(from, to, give, take), 1) || !s.Trade(from, to, give, take) {
		return false
	}
	for _, other := range w.states[1:] {
		other.Move(v, to)
		other.Move(take[0], from)
	}
	return true
}

// restore brings back those VMs that have left a host and still fit on it.
func (w *walker) restore(h int32) (changed bool) {
	s := w.states[0]
	for _, v := range w.start.VMsOn(h) {
		if at := s.Host(v); at != h && at != placement.None && s.Fits(v, h) {
			w.move(v, h)
			changed = true
		}
	}
	return changed
}

// moveAll takes the VMs of one host to another.
func (w *walker) moveAll(from, to int32) bool {
	return w.evacuate(from, func(v int32) int32 {
		if w.states[0].Fits(v, to) {
			return to
		}
		return placement.None
	})
}

// empty takes each VM of a host to the fullest of some active ones that has room.
func (w *walker) empty(from int32) bool {
	s := w.states[0]
	return w.evacuate(from, func(v int32) int32 {
		best, active := int32(placement.None), s.Active()
		offset := w.random.IntN(len(active))
		for i := range min(hostsTried, len(active)) {
			h := active[(offset+i)%len(active)]
			if h != from && s.Fits(v, h) && (best == placement.None || s.FreeRoom(h) < s.FreeRoom(best)) {
				best = h
			}
		}
		return best
	})
}

func (w *walker) evacuate(from int32, pick func(v int32) int32) bool {
	s := w.states[0]
	w.vms = append(w.vms[:0], s.VMsOn(from)...)
	s.Problem.SortLargestFirst(w.vms)
	for _, v := range w.vms {
		to := pick(v)
		if to == placement.None || s.Stranded(v) {
			return false
		}
		w.move(v, to)
	}
	return len(w.vms) > 0
}
