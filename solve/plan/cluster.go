package plan

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// cluster is the running VMs on their way to a target. Unlike a placement.State it lets a moving VM
// take room on two hosts, and lets VMs that must be together part for a while.
type cluster struct {
	problem *placement.Problem
	target  *placement.State
	perHost int

	at      []int32 // per VM
	ledger  *placement.Ledger
	waiting [][]int32 // per host: VMs that are bound for it; some may have arrived
	leaving [][]int32 // per host: VMs that are or were on it and are bound for another
	pending int

	wave    []Move
	busy    []int32 // per host: its moves in the wave
	stirred []int32 // the hosts whose waiting VMs may be able to come now
	listed  []bool  // per host: whether it is among them
}

func newCluster(target *placement.State, perHost int) *cluster {
	p := target.Problem
	c := &cluster{
		problem: p, target: target, perHost: perHost, at: make([]int32, len(p.VMs)),
		ledger:  placement.NewMigrationLedger(p, nil),
		waiting: make([][]int32, len(p.Hosts)), leaving: make([][]int32, len(p.Hosts)),
		busy: make([]int32, len(p.Hosts)), listed: make([]bool, len(p.Hosts)),
	}
	for v, vm := range p.VMs {
		c.at[v] = vm.Current
		if vm.Current == none {
			continue
		}
		c.ledger.Add(int32(v), vm.Current, none, 1)
		if to := target.Host(int32(v)); to != none && to != vm.Current {
			c.waiting[to], c.leaving[vm.Current] = append(c.waiting[to], int32(v)), append(c.leaving[vm.Current], int32(v))
			c.pending++
			c.stir(to)
		}
	}
	// Where room is short, it goes first to the VMs that others wait for.
	unblocks := func(v int32) int { return min(1, len(c.waiting[c.at[v]])) }
	for _, vms := range c.waiting {
		slices.SortStableFunc(vms, func(a, b int32) int { return unblocks(b) - unblocks(a) })
	}
	return c
}

// clone returns a copy that has no limit on the moves per host. No wave may be open.
func (c *cluster) clone() *cluster {
	twin := *c
	twin.at, twin.ledger = slices.Clone(c.at), c.ledger.Clone()
	twin.waiting, twin.leaving = slices.Clone(c.waiting), slices.Clone(c.leaving)
	twin.busy, twin.listed, twin.stirred, twin.perHost = slices.Clone(c.busy),
		slices.Clone(c.listed), slices.Clone(c.stirred), 0
	return &twin
}

func (c *cluster) takes(v, h int32) bool { return c.ledger.Takes(v, c.at[v], h) }

func (c *cluster) isBusy(h int32) bool {
	return c.perHost > 0 && h != none && int(c.busy[h]) >= c.perHost
}

func (c *cluster) stir(h int32) {
	if !c.listed[h] && len(c.waiting[h]) > 0 {
		c.listed[h], c.stirred = true, append(c.stirred, h)
	}
}

// begin adds a move to the wave.
func (c *cluster) begin(v, to int32) {
	c.wave = append(c.wave, Move{v, c.at[v], to})
	c.ledger.Add(v, to, c.at[v], 1)
	c.busy[to]++
	if c.at[v] != none {
		c.busy[c.at[v]]++
	}
}

// finish ends the wave, which frees the hosts that its VMs have left, and returns it.
func (c *cluster) finish() (wave []Move) {
	wave, c.wave = c.wave, nil
	for _, move := range wave {
		if move.From != none {
			c.depart(move.VM, move.To)
		}
		c.at[move.VM], c.busy[move.To] = move.To, 0
		if target := c.target.Host(move.VM); move.To == target {
			c.pending--
		} else {
			c.leaving[move.To] = append(slices.Clip(c.leaving[move.To]), move.VM)
			c.stir(target)
		}
	}
	return wave
}

// depart takes VM v off its host, for another or for none.
func (c *cluster) depart(v, to int32) {
	from := c.at[v]
	c.ledger.Add(v, from, to, -1)
	c.busy[from] = 0
	c.stir(from)
	for _, rule := range c.problem.RulesOf(v) {
		if r := &c.problem.Rules[rule]; !r.Local && c.ledger.Enters(rule, to, from) {
			if hosts := c.problem.HostsIn(r.Label, c.problem.DomainOf(rule, from)); len(hosts) < len(r.VMs) {
				for _, h := range hosts {
					c.stir(h)
				}
			} else {
				for _, mate := range r.VMs {
					if h := c.target.Host(mate); h != none {
						c.stir(h)
					}
				}
			}
		}
	}
	c.at[v] = to
}

// welcome begins the moves to host h that can be made in this wave.
func (c *cluster) welcome(h int32) {
	for len(c.waiting[h]) > 0 && c.at[c.waiting[h][0]] == h {
		c.waiting[h] = c.waiting[h][1:]
	}
	for _, v := range c.waiting[h] {
		switch {
		case c.at[v] == h || !c.takes(v, h):
		case c.isBusy(h):
			c.stir(h)
			return
		case c.isBusy(c.at[v]):
			c.stir(h)
		default:
			c.begin(v, h)
		}
	}
}

// advance runs waves of moves to the VMs' targets for as long as any can move, and returns them.
func (c *cluster) advance() (waves [][]Move) {
	for len(c.stirred) > 0 {
		hosts := c.stirred
		c.stirred = nil
		for _, h := range hosts {
			c.listed[h] = false
			c.welcome(h)
		}
		if len(c.wave) > 0 {
			waves = append(waves, c.finish())
		}
	}
	return waves
}
