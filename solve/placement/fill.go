package placement

import (
	"cmp"
	"slices"
)

// Chooser is the rule of a one-pass algorithm.
type Chooser struct {
	// Pick returns a host on which VM v Fits, or None.
	Pick func(v int32) int32
	// Changed, if set, hears of every host whose load has changed.
	Changed func(h int32)
	// Stopped, if set, is asked before each VM and ends the pass early.
	Stopped func() bool
}

const (
	// fillPasses bounds the passes over VMs that may fit now that stranded VMs have left.
	fillPasses = 8
	// groupTries bounds the domains in which a group is tried as a whole.
	groupTries  = 32
	roomyMargin = 8
	// prefetchRun is how many VMs are read ahead at once.
	prefetchRun = 64
)

// Fill places the unplaced VMs among vms, in that order, each on the host that the chooser picks.
// Running VMs go before new ones.
//
// VMs that must be together are placed with the first of them, in a domain that takes them all;
// only if none is found is a part of the group left unplaced.
func (s *State) Fill(vms []int32, c Chooser) {
	f := filler{State: s, Chooser: c}
	if f.Changed == nil {
		f.Changed = func(int32) {}
	}
	if running := s.Score().Stranded; running > 0 && running < s.unplaced {
		f.fill(slices.DeleteFunc(slices.Clone(vms), func(v int32) bool { return s.Problem.VMs[v].Current == None }))
	}
	f.fill(vms)
}

func (f *filler) fill(vms []int32) {
	s := f.State
	for range fillPasses {
		f.freed, f.seen, f.rank = false, nil, nil
		for i, v := range vms {
			if f.Stopped != nil && f.Stopped() {
				return
			}
			if i%prefetchRun == 0 {
				f.sink += s.Prefetch(vms[i:min(i+prefetchRun, len(vms))])
			}
			if s.Host(v) != None {
				continue
			}
			if group := f.groupOf(v, vms); len(group) > 1 {
				f.placeGroup(group)
			} else if len(group) == 1 {
				f.place(v)
			}
		}
		if !f.freed || s.unplaced == 0 {
			return
		}
	}
}

type filler struct {
	*State
	Chooser
	freed bool            // whether a stranded VM has left its host in this pass
	seen  map[int32]bool  // the together rules that this pass has dealt with
	rank  map[int32]int32 // the place in the order of the VMs that have rules and are still to be grouped
	group []int32
	sink  int64 // keeps the compiler from dropping the reads of Prefetch
}

// Prefetch reads what placing the VMs will need, and returns a sum that the caller must keep. In
// a sorted order of a million VMs each of these reads misses the cache; here they wait for
// memory side by side, instead of one after the other.
func (s *State) Prefetch(vms []int32) (sum int64) {
	p := s.Problem
	for _, v := range vms {
		sum += int64(s.Host(v) + s.slot[v] + p.VMs[v].Filter)
		for _, amount := range p.Demand(v)[:min(p.resources, lanes)] {
			sum += amount
		}
	}
	return sum
}

func (f *filler) place(v int32) bool {
	h := f.Pick(v)
	if h == None {
		return false
	}
	from := f.host[v]
	f.Move(v, h)
	f.Changed(h)
	if from != None {
		f.freed = true
		f.Changed(from)
	}
	return true
}

// groupOf returns the unplaced VMs of the order that together rules link to v, v included.
// It returns each group once in a pass.
func (f *filler) groupOf(v int32, order []int32) []int32 {
	f.group = append(f.group[:0], v)
	if !f.Problem.InGroup(v) {
		return f.group
	}
	if f.seen == nil {
		f.rankVMs(order)
	}
	if slices.ContainsFunc(f.Problem.RulesOf(v), func(rule int32) bool { return f.seen[rule] }) {
		return nil
	}
	f.group = f.Problem.GrowGroup(f.group, f.seen, func(u int32) bool {
		_, listed := f.rank[u]
		return listed && f.Host(u) == None && u != v
	})
	slices.SortFunc(f.group, func(a, b int32) int { return cmp.Compare(f.rank[a], f.rank[b]) })
	f.group = slices.Compact(f.group)
	return f.group
}

func (f *filler) rankVMs(order []int32) {
	f.seen, f.rank = map[int32]bool{}, map[int32]int32{}
	for i, v := range order {
		if len(f.Problem.RulesOf(v)) > 0 {
			f.rank[v] = int32(i)
		}
	}
}

func (f *filler) placeGroup(group []int32) {
	if f.placeWhole(group) {
		return
	}
	// Overlapping rules may have been tied to domains that do not meet. So follow their links from VM to VM,
	// and failing that, let each VM go with its direct partners.
	waiting := map[int32]bool{}
	for _, v := range group[1:] {
		waiting[v] = true
	}
	group = f.Problem.GrowGroup([]int32{group[0]}, map[int32]bool{}, func(v int32) bool {
		defer delete(waiting, v)
		return waiting[v]
	})
	if f.placeWhole(group) {
		return
	}
	for _, v := range group {
		if f.Host(v) != None {
			continue
		}
		if partners := f.partnersOf(v); len(partners) == len(group) || !f.placeWhole(partners) {
			f.place(v)
		}
	}
}

// partnersOf returns VM v, and then the unplaced VMs of the order that its rules of moderate size tie to it.
func (f *filler) partnersOf(v int32) []int32 {
	partners := []int32{v}
	for _, rule := range f.Problem.RulesOf(v) {
		r := &f.Problem.Rules[rule]
		for i := 0; r.Ties && len(r.VMs) <= groupTries && i < len(r.VMs); i++ {
			u := r.VMs[i]
			if _, listed := f.rank[u]; listed && f.Host(u) == None && !slices.Contains(partners, u) {
				partners = append(partners, u)
			}
		}
	}
	return partners
}

// placeWhole places all of a group or none of it. Room that adds up may be in scraps,
// so after many such domains only one that is far from full is worth a try.
func (f *filler) placeWhole(group []int32) bool {
	defer func() { f.lookahead = nil }()
	return f.tryDomains(group, 1) || f.tryDomains(group, roomyMargin)
}

func (f *filler) tryDomains(group []int32, margin float64) (placed bool) {
	f.lookahead = newLookahead(margin)
	for tries, retry := 0, true; tries < groupTries && retry && !placed; tries++ {
		placed, retry = f.tryGroup(group)
	}
	return placed
}

// tryGroup places all of a group or none of it. After a failure it reports whether another try can differ.
func (f *filler) tryGroup(group []int32) (placed, retry bool) {
	mark, freed := f.Mark(), f.freed
	for i, v := range group {
		if f.place(v) {
			continue
		}
		retry = f.lookahead.learn(f.State, v, group[0])
		var touched []int32
		for _, u := range group[:i] {
			touched = append(touched, f.host[u])
			if current := f.Problem.VMs[u].Current; current != None {
				touched = append(touched, current)
			}
		}
		f.Undo(mark)
		f.freed = freed
		for _, h := range touched {
			f.Changed(h)
		}
		return false, retry
	}
	f.Keep(mark)
	return true, false
}
