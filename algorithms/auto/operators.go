package auto

import (
	"github.com/vmpack/vmpack/solve"
)

// operator is one way to build or improve a placement.
type operator struct {
	name string
	// share returns the work that it gets now, in lengths of an episode; 0 where it does not apply.
	share func() int
	run   func(work int)
}

// runEpisode is the search's one loop: every worker spends its time here, and only its operators and its hosts differ.
func (w *worker) runEpisode(operators []operator, length int) {
	for _, op := range operators {
		share := op.share()
		if share == 0 || w.search.switchedOff[op.name] || !w.proceed(0) {
			continue
		}
		work, gains := w.work, w.gains
		op.run(share * length)
		w.counter(op.name).add(w.gains > gains, w.work-work)
	}
	w.episode++
}

// repairs place VMs that are waiting. They come before any saving, and need all hosts.
func (w *worker) repairs() []operator {
	return []operator{
		{"repair", w.repairShare, func(work int) { w.oscillating().repair(work) }},
		{"admit", w.admitShare, func(work int) {
			w.restart()
			w.admit(work)
		}},
	}
}

// improvements lower the total of a placement that the worker has to itself.
func (w *worker) improvements() []operator {
	return []operator{
		{"close hosts", w.closeShare, func(work int) {
			w.restart()
			w.descend(work)
		}},
		{"anneal", w.annealShare, func(work int) {
			// A placement on fewer hosts may need annealing to beat the best.
			if w.closeShare() == 0 {
				w.restart()
			}
			w.polish(work)
		}},
		{"shake", w.shakeShare, w.shakeAndPolish},
		{"oscillate", w.oscillateShare, func(work int) { w.oscillating().iterate(work) }},
	}
}

// improvements lower the total on the hosts that a member has of a shared placement.
func (m *member) improvements() []operator {
	return []operator{
		{"close hosts", m.closeShare, m.closeHosts},
		{"anneal", m.annealShare, m.anneal},
	}
}

// constructions build placements from scratch or from a relaxation, and raise the bound. Each runs once.
func (g *lpWorker) constructions() []operator {
	return []operator{
		{"enumerate", g.enumerateShare, g.enumerate},
		{"correct values", g.correctValuesShare, func(int) { g.diver().correctValues() }},
		{"repair", g.firstRepairShare, func(work int) { g.oscillating().repair(work) }},
		{"pack domains", g.packDomainsShare, func(int) { g.packDomains() }},
		{"round LP", g.roundShare, func(int) { g.roundLP() }},
	}
}

// dives go on until the run ends, where only the set of active hosts counts.
func (g *lpWorker) dives() []operator {
	return []operator{{"dive", g.diveShare, func(int) { g.diver().followPatterns() }}}
}

// counter is what an operator has done on one worker.
type counter solve.OperatorCount

func (w *worker) counter(name string) *counter {
	if w.counters[name] == nil {
		w.counters[name] = &counter{Name: name}
	}
	return w.counters[name]
}

func (c *counter) add(gained bool, work int) {
	c.Tries++
	c.Work += work
	if gained {
		c.Gains++
	}
}

// reportCounters hands the job the counters of all workers, which must have stopped.
func (s *search) reportCounters() {
	for _, w := range s.workers {
		for _, c := range w.counters {
			s.Count(solve.OperatorCount(*c))
		}
	}
}
