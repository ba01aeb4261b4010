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

// member is a host in the index. It is in a tree, or among the recent ones, while it is
// active and has room, or is the first of its kind that sleeps.
type member struct {
	host   int32
	index  int // among its kind
	kind   *kind
	point  []float64
	leaf   *node
	recent bool
	within []*Index // the nested ones that have it too
}

// entry is a member in a list, with what rules it out for most VMs quickly.
type entry struct {
	room placement.PackedRoom
	*member
}

func (x *Index) entryOf(member *member) entry {
	return entry{x.state.Problem.Pack(x.state.Free(member.host)), member}
}

func (s *member) indexIn(list []entry) int {
	return slices.IndexFunc(list, func(e entry) bool { return e.member == s })
}

// kind is hosts that cost the same while they sleep.
type kind struct {
	members       []*member
	first         int // no member before it sleeps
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
	x := &Index{state: s, rule: rule, space: newSpace(p, rule.Scales),
		members: make(map[int32]*member, len(hosts)), load: make([]int64, len(p.Resources))}
	members, kinds, families := make([]member, len(hosts)), map[[2]int32]*kind{}, map[family]int{}
	for i, h := range hosts {
		key := [2]int32{p.Hosts[h].Type, p.Hosts[h].Site}
		if rule.Unalike {
			key[1] = h
		}
		if kinds[key] == nil {
			f := familyOf(p, h)
			if _, known := families[f]; !known {
				families[f], x.awake, x.asleep = len(x.awake), append(x.awake, newTree(key[0], x.scales)),
					append(x.asleep, newTree(key[0], x.scales))
			}
			kinds[key] = &kind{awake: x.awake[families[f]], asleep: x.asleep[families[f]]}
		}
		k := kinds[key]
		members[i] = member{host: h, kind: k, index: len(k.members)}
		x.members[h] = &members[i]
		if p.Hosts[h].State == instance.On {
			k.members = append(k.members, &members[i])
		}
	}
	for _, h := range hosts {
		x.Update(h)
	}
	return x
}

// Update takes note that the load of host h has changed. It ignores hosts that are not in the index.
func (x *Index) Update(h int32) {
	s, member := x.state, x.members[h]
	if member == nil || s.Problem.Hosts[h].State != instance.On {
		return
	}
	for _, nested := range member.within {
		nested.Update(h)
	}
	k := member.kind
	switch {
	case s.IsActive(h):
		x.touch(member)
		if member.index != k.first {
			return
		}
		for k.first < len(k.members) && s.IsActive(k.members[k.first].host) {
			k.first++
		}
	case member.index > k.first:
		x.unlist(member)
		return
	case member.index < k.first:
		if k.first < len(k.members) && !s.IsActive(k.members[k.first].host) {
			k.members[k.first].leave()
		}
		k.first = member.index
	}
	if k.first < len(k.members) {
		x.file(k.members[k.first], k.asleep)
	}
}

// touch lists an active host among the recent ones, and files the oldest of them if they are too many.
func (x *Index) touch(member *member) {
	x.unlist(member)
	if placement.Within(x.demands.Least, x.state.Free(member.host)) {
		x.recent, member.recent = append(x.recent, x.entryOf(member)), true
	}
	if len(x.recent) > mostRecent {
		x.file(x.recent[0].member, x.recent[0].kind.awake)
	}
}

func (x *Index) unlist(member *member) {
	member.leave()
	if member.recent {
		i := member.indexIn(x.recent)
		x.recent, member.recent = slices.Delete(x.recent, i, i+1), false
	}
}

func (x *Index) file(member *member, in *tree) {
	x.unlist(member)
	if !placement.Within(x.demands.Least, x.state.Free(member.host)) {
		return
	}
	if member.point == nil {
		member.point = make([]float64, len(x.scales))
	}
	x.locate(member.host, member.point)
	in.insert(x.entryOf(member))
}

func (k *kind) firstFitting(s *placement.State, v int32) int32 {
	rest := k.members[k.first:]
	if i := slices.IndexFunc(rest, func(member *member) bool { return !s.IsActive(member.host) && s.Fits(v, member.host) }); i >= 0 {
		return rest[i].host
	}
	return placement.None
}
