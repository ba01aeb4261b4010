package placement

import "iter"

// Move places VM v on host h, wherever it was. The caller has asked Fits.
func (s *State) Move(v, h int32) { s.change(v, h, false) }

// Remove makes VM v absent. A running VM must be placed or stranded again before the state is a result.
func (s *State) Remove(v int32) { s.change(v, None, false) }

// Strand leaves VM v unplaced: on its current host if it has one, else absent. The caller has asked CanStrand.
func (s *State) Strand(v int32) {
	current := s.Problem.VMs[v].Current
	s.change(v, current, current != None)
}

// entry is what the journal needs to take one change back.
type entry struct {
	vm, host int32
	stranded bool
}

// Mark is a point to which a state can return. Marks nest; close each, latest first, with Undo or Keep.
type Mark struct {
	entries int
	total   float64
}

// Mark starts recording changes.
func (s *State) Mark() Mark {
	s.marks++
	return Mark{len(s.journal), s.total}
}

// Moved yields the VM of each change since an open mark.
func (s *State) Moved(m Mark) iter.Seq[int32] {
	return func(yield func(v int32) bool) {
		for _, e := range s.journal[m.entries:] {
			if !yield(e.vm) {
				return
			}
		}
	}
}

// Undo takes back every change since the mark, and closes it.
func (s *State) Undo(m Mark) {
	for i := len(s.journal) - 1; i >= m.entries; i-- {
		e := s.journal[i]
		s.relocate(e.vm, e.host, e.stranded)
	}
	s.journal, s.total = s.journal[:m.entries], m.total
	s.marks--
}

// Keep closes the mark and leaves the changes in place. An earlier mark can still undo them.
func (s *State) Keep(Mark) {
	s.marks--
	if s.marks == 0 {
		s.journal = s.journal[:0]
	}
}

func (s *State) change(v, h int32, stranded bool) {
	if s.marks > 0 {
		s.journal = append(s.journal, entry{v, s.host[v], s.stranded[v]})
	}
	s.total += s.vmDelta(v, s.host[v], h)
	s.relocate(v, h, stranded)
}

// relocate updates everything but the journal and the terms that belong to the VM.
func (s *State) relocate(v, to int32, stranded bool) {
	from := s.host[v]
	for r, load := range s.fleetLoad {
		s.fleetLoad[r] += s.fleetShift(v, from, to, r)
		s.total += s.Problem.meanCost(r, s.fleetLoad[r]) - s.Problem.meanCost(r, load)
	}
	if from != None {
		vms := s.members[from]
		last := vms[len(vms)-1]
		vms[s.slot[v]], s.slot[last] = last, s.slot[v]
		s.members[from] = vms[:len(vms)-1]
		s.account(v, from, -1)
	}
	s.host[v], s.stranded[v] = to, stranded
	if to != None {
		s.slot[v] = int32(len(s.members[to]))
		s.members[to] = append(s.members[to], v)
		s.account(v, to, 1)
	}
}

// account adds VM v to the sums of host h (sign 1) or takes it out of them (sign −1).
func (s *State) account(v, h, sign int32) {
	demand, load, free := s.Problem.Demand(v), s.Load(h), s.Free(h)
	for r, amount := range demand {
		load[r] += int64(sign) * amount
		free[r] -= int64(sign) * amount
	}
	if !s.stranded[v] {
		s.unplaced -= int(sign)
	}
	if s.running > 0 {
		s.accountRunning(v, h, sign)
	}
	for _, rule := range s.Problem.rulesOf.at(v) {
		s.accountRule(rule, v, h, sign)
	}
	s.reprice(h)
}

func (s *State) accountRunning(v, h, sign int32) {
	current := s.Problem.VMs[v].Current
	if current != None {
		s.lifted -= int(sign)
		if current != h {
			s.migrated += int(sign)
		}
	}
	if s.stranded[v] {
		s.stuck += int(sign)
		s.strandedOn[h] += sign
		if s.strandedOn[h] == 0 {
			delete(s.strandedOn, h)
		}
		return
	}
	if current != h {
		s.arrivals[h] += sign
	}
	placed := s.row(s.placedLoad, h)
	for r, amount := range s.Problem.Demand(v) {
		placed[r] += int64(sign) * amount
	}
}

// reprice brings the cost and the activity of host h up to date with its load.
func (s *State) reprice(h int32) {
	vms := len(s.members[h])
	cost := s.Problem.hostCost(h, s.Load(h), vms)
	s.total += cost - s.cost[h]
	s.cost[h] = cost
	if active := vms > 0 || s.Problem.Hosts[h].AlwaysOn; active != s.IsActive(h) {
		if !active {
			s.active--
		}
		other := s.hostOrder[s.active]
		s.hostOrder[s.hostRank[h]], s.hostRank[other] = other, s.hostRank[h]
		s.hostOrder[s.active], s.hostRank[h] = h, int32(s.active)
		if active {
			s.active++
		}
	}
}
