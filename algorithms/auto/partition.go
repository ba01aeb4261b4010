package auto

import (
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// partition is a parallelism that works on one placement. In each round the hosts are dealt anew
// among its members, each of whom keeps a copy of the state and afterwards takes over the others' moves.
type partition struct {
	search    *search
	members   []*member
	busy      []*member       // in this round
	record    placement.Score // the best that the partition has offered or started from
	began     float64         // the run's progress when it started to cool
	allowance int             // of migrations, which the members share out
	round     uint64
	deck      []int32 // the hosts, in the order of dealing
}

type member struct {
	*worker
	moved     []relocation
	partition *partition
	failures  int // in a row, to close a host
	idleUntil int // the episode in which it tries again
}

type relocation struct{ vm, host int32 }

func (t *partition) turns(workers int) (turns []func()) {
	workers = max(1, min(workers, len(t.search.best.Active())/leastHosts, mostCopies/len(t.search.Problem.VMs)))
	if len(t.members) == 0 || t.search.best.Score().Better(t.record) {
		t.record, t.began = t.search.best.Score(), min(0.9, t.search.Progress())
		for _, m := range t.members {
			m.state.CopyFrom(t.search.best)
		}
	}
	for len(t.members) < workers {
		m := &member{worker: t.search.newWorker(), partition: t}
		if len(t.members) > 0 {
			m.state.CopyFrom(t.members[0].state)
		}
		t.members = append(t.members, m)
	}
	t.round++
	t.shuffleDeck()
	t.busy = t.members[:workers]
	surcharge := 0.0
	for _, m := range t.busy {
		surcharge += m.annealer.surcharge / float64(workers)
	}
	for i, m := range t.busy {
		hand := t.deck[i*len(t.deck)/workers : (i+1)*len(t.deck)/workers]
		if migrated := m.state.Migrated(); t.search.rationed {
			m.allowance, m.annealer.surcharge = migrated+(t.allowance-migrated+i)/workers, surcharge
		}
		// A rule that spans hosts belongs to one member a round, so that no two break it between them.
		m.frozen = func(rule int32) bool { return int(mix(t.round, rule)%uint64(workers)) != i }
		turns = append(turns, func() { t.play(m, hand) })
	}
	return turns
}

func mix(round uint64, rule int32) uint64 {
	return rand.NewPCG(round, uint64(rule)).Uint64()
}

// shuffleDeck mixes the hosts. Where traffic counts it keeps short runs of neighbors together.
func (t *partition) shuffleDeck() {
	lead := t.members[0].worker
	if t.search.proximity == nil {
		if t.deck == nil {
			t.deck = slices.Clone(t.search.hosts)
		}
		shuffle(lead, t.deck)
		return
	}
	var runs [][]int32
	for rest := t.search.proximity; len(rest) > 0; {
		n := min(len(rest), 1+lead.below(min(longestRun, len(t.search.proximity)/4+1)))
		runs, rest = append(runs, rest[:n]), rest[n:]
	}
	shuffle(lead, runs)
	t.deck = slices.Concat(runs...)
}

// play improves a member's hand of hosts, block by block, until its turn ends.
func (t *partition) play(m *member, hand []int32) {
	m.beginTurn()
	m.own(hand)
	m.remember(hand)
	blocks := 1 + len(m.scope.awake)/blockHosts
	for i, operators := 0, m.improvements(); m.proceed(microsecond); i = (i + 1) % blocks {
		m.focus(hand[i*len(hand)/blocks : (i+1)*len(hand)/blocks])
		m.runEpisode(operators, blockWork*(1+m.scope.vms)<<t.search.stretch)
	}
	m.moved = slices.DeleteFunc(m.moved, func(r relocation) bool { return m.state.Host(r.vm) == r.host })
	for i, r := range m.moved {
		m.moved[i].host = m.state.Host(r.vm)
	}
}

func (m *member) closeHosts(work int) {
	m.failures = min(m.failures+1, mostClosingFailures)
	if m.closeWhileItPays(work) {
		m.failures = 0
		m.gains++
	}
	m.idleUntil = m.episode + 1<<m.failures
}

// anneal works at the temperature of all members.
func (m *member) anneal(work int) {
	inTime, before := m.lasting(work), m.state.Score()
	m.annealer.anneal(func() float64 {
		if !inTime() {
			return 2
		}
		return min(1, m.search.cooling(m.partition.began))
	})
	if m.state.Score().Better(before) {
		m.gains++
	}
}

// remember notes where the VMs of some hosts are, to find out later which have moved.
func (m *member) remember(hosts []int32) {
	for _, h := range hosts {
		for _, v := range m.state.VMsOn(h) {
			m.moved = append(m.moved, relocation{v, m.state.Host(v)})
		}
	}
}

func (t *partition) endRound() {
	if len(t.busy) == 0 {
		return
	}
	t.search.Parallel(len(t.members), func(_, i int) {
		for _, other := range t.busy {
			if other != t.members[i] {
				other.replayOn(t.members[i].state)
			}
		}
	})
	for _, m := range t.busy {
		m.moved = m.moved[:0]
	}
	t.busy = nil
	lead := t.members[0]
	lead.allowance = t.allowance
	if lead.work < lead.nextOffer && t.search.Progress() < 0.9 {
		return
	}
	if lead.state.Score().Better(t.record) && lead.offer() {
		t.record = lead.state.Score()
	} else if t.search.countsHosts {
		t.search.stretch = min(t.search.stretch+1, 4)
	}
	lead.ration(lead.state)
	t.allowance = lead.allowance
}

// replayOn makes the member's moves on another state. All VMs leave before any arrives,
// so that no rule is broken on the way.
func (m *member) replayOn(s *placement.State) {
	for _, r := range m.moved {
		s.Remove(r.vm)
	}
	for _, r := range m.moved {
		if r.host != placement.None {
			s.Move(r.vm, r.host)
		}
	}
}

func (t *partition) stop() {}
