package pricing

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// fewTypes is up to how many types of host each is a family of its own.
const fewTypes = 8

// mostRecent bounds the hosts that every search looks at.
const mostRecent = 32

// seat is a host in the index. It is in a tree, or among the recent ones, while it is active and has room, or is the first of its kind that sleeps.
type seat struct {
	host   int32
	index  int // among its kind
	kind   *kind
	point  []float64
	leaf   *node
	recent bool
	within []*Index // the nested ones that have it too
}

// entry is a seat in a list, with what rules it out for most VMs at a glance.
type entry struct {
	room placement.Sketch
	*seat
}

func (x *Index) entryOf(seat *seat) entry {
	return entry{x.state.Problem.Sketch(x.state.Free(seat.host)), seat}
}

func (s *seat) indexIn(list []entry) int {
	return slices.IndexFunc(list, func(e entry) bool { return e.seat == s })
}

// kind is hosts that cost the same while they sleep.
type kind struct {
	seats         []*seat
	first         int // no seat before it sleeps
	awake, asleep *tree
}

// family is hosts whose prices have one floor.
type family struct {
	hostType  int32
	curve     *instance.Curve
	resources [instance.MaxResources / 64]uint64
}

func familyOf(p *placement.Problem, h int32) family {
	f := family{curve: p.TypeOf(h).Curve}
	if len(p.HostTypes) <= fewTypes {
		f.hostType = p.Hosts[h].Type
	}
	for r, full := range p.TypeOf(h).Full {
		if full > 0 {
			f.resources[r/64] |= 1 << (r % 64)
		}
	}
	return f
}

// NewIndex returns an index of distinct hosts. Of those that sleep and are alike, it offers the first in this list.
func NewIndex(s *placement.State, hosts []int32, rule Rule) *Index {
	p := s.Problem
	x := &Index{state: s, rule: rule, space: newSpace(p, rule.Scales), seats: make(map[int32]*seat, len(hosts)), load: make([]int64, len(p.Resources))}
	seats, kinds, families := make([]seat, len(hosts)), map[[2]int32]*kind{}, map[family]int{}
	for i, h := range hosts {
		key := [2]int32{p.Hosts[h].Type, p.Hosts[h].Site}
		if rule.Unalike {
			key[1] = h
		}
		if kinds[key] == nil {
			f := familyOf(p, h)
			if _, known := families[f]; !known {
				families[f], x.awake, x.asleep = len(x.awake), append(x.awake, newTree(key[0], x.scales)), append(x.asleep, newTree(key[0], x.scales))
			}
			kinds[key] = &kind{awake: x.awake[families[f]], asleep: x.asleep[families[f]]}
		}
		k := kinds[key]
		seats[i] = seat{host: h, kind: k, index: len(k.seats)}
		if x.seats[h] = &seats[i]; p.Hosts[h].State == instance.On {
			k.seats = append(k.seats, &seats[i])
		}
	}
	for _, h := range hosts {
		x.Update(h)
	}
	return x
}

// Update takes note that the load of host h has changed. It ignores hosts that are not in the index.
func (x *Index) Update(h int32) {
	s, seat := x.state, x.seats[h]
	if seat == nil || s.Problem.Hosts[h].State != instance.On {
		return
	}
	for _, nested := range seat.within {
		nested.Update(h)
	}
	k := seat.kind
	switch {
	case s.IsActive(h):
		x.touch(seat)
		if seat.index != k.first {
			return
		}
		for k.first < len(k.seats) && s.IsActive(k.seats[k.first].host) {
			k.first++
		}
	case seat.index > k.first:
		x.unlist(seat)
		return
	case seat.index < k.first:
		if k.first < len(k.seats) && !s.IsActive(k.seats[k.first].host) {
			k.seats[k.first].leave()
		}
		k.first = seat.index
	}
	if k.first < len(k.seats) {
		x.file(k.seats[k.first], k.asleep)
	}
}

// touch lists an active host among the recent ones, and files the oldest of them if they are too many.
func (x *Index) touch(seat *seat) {
	if x.unlist(seat); placement.Within(x.demands.Least, x.state.Free(seat.host)) {
		x.recent, seat.recent = append(x.recent, x.entryOf(seat)), true
	}
	if len(x.recent) > mostRecent {
		x.file(x.recent[0].seat, x.recent[0].kind.awake)
	}
}

func (x *Index) unlist(seat *seat) {
	if seat.leave(); seat.recent {
		i := seat.indexIn(x.recent)
		x.recent, seat.recent = slices.Delete(x.recent, i, i+1), false
	}
}

func (x *Index) file(seat *seat, in *tree) {
	if x.unlist(seat); !placement.Within(x.demands.Least, x.state.Free(seat.host)) {
		return
	}
	if seat.point == nil {
		seat.point = make([]float64, len(x.scales))
	}
	x.locate(seat.host, seat.point)
	in.insert(x.entryOf(seat))
}

func (k *kind) firstFitting(s *placement.State, v int32) int32 {
	rest := k.seats[k.first:]
	if i := slices.IndexFunc(rest, func(seat *seat) bool { return !s.IsActive(seat.host) && s.Fits(v, seat.host) }); i >= 0 {
		return rest[i].host
	}
	return placement.None
}
