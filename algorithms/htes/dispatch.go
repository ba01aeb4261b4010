package htes

import (
	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/instance/topology"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// dispatcher serves the sites' queues in rounds.
//
// In a round each site plans its queue on a worker's copy of the placement, blind to the other sites.
// The plans are then carried out in site order, which is where a rule that spans sites can object.
// So the outcome is the same for any number of workers.
type dispatcher struct {
	job    *solve.Job
	state  *placement.State
	sites  []site
	placed []int32 // the VMs, in the order in which they got a host
	copies []workingCopy
}

// workingCopy is a worker's own placement, as of the first so many placed VMs.
type workingCopy struct {
	state  *placement.State
	placed int
}

func newDispatcher(job *solve.Job) *dispatcher {
	p := job.Problem
	d := &dispatcher{job: job, state: p.Start(), sites: newSites(p.Instance), copies: make([]workingCopy, job.Workers)}
	for _, r := range newRequests(d.state) {
		d.enqueue(r)
	}
	return d
}

// enqueue puts a request in the queue of the nearest site that has not refused it, if there is one.
func (d *dispatcher) enqueue(r *request) {
	if r.refused == len(d.sites) {
		return
	}
	at := &d.sites[r.home]
	if r.refused > 0 {
		if at.nearest == nil {
			at.nearest = byDistance(d.sites, r.home)
		}
		at = &d.sites[at.nearest[r.refused]]
	}
	at.queue = append(at.queue, r)
}

// round serves every queue once, and reports whether there was any.
// Each round places a request or passes one on, so they come to an end.
func (d *dispatcher) round() bool {
	var busy []*site
	for i := range d.sites {
		if len(d.sites[i].queue) > 0 {
			busy = append(busy, &d.sites[i])
		}
	}
	d.job.Parallel(len(busy), func(worker, i int) { d.plan(busy[i], d.copyFor(worker)) })
	var served []*request
	for _, at := range busy {
		served, at.queue = append(served, at.queue...), nil
	}
	before := len(d.placed)
	for _, r := range served {
		if len(r.steps) > 0 && d.carryOut(r) {
			continue
		}
		// A plan that others have crossed gets another try at the same site.
		if len(r.steps) == 0 || len(d.placed) == before {
			r.refused++
		}
		d.enqueue(r)
	}
	return len(busy) > 0 && !d.job.Stopped()
}

func (d *dispatcher) copyFor(worker int) *placement.State {
	c := &d.copies[worker]
	if c.state == nil {
		c.state = d.job.Problem.Start()
	}
	for _, v := range d.placed[c.placed:] {
		c.state.Move(v, d.state.Host(v))
	}
	c.placed = len(d.placed)
	return c.state
}

// plan finds hosts for the requests in a site's queue, and leaves the state as it was.
func (d *dispatcher) plan(at *site, s *placement.State) {
	parameters := d.job.Parameters
	if graph := s.Problem.Graph; graph == nil {
		at.tree = &topology.Part{Nodes: at.nodes}
	} else if at.tree == nil {
		at.tree = graph.Partition(at.nodes, parameters.Int("split"), parameters.Int("merge"), d.job.Stopped)
	}
	var vms []int32
	for _, r := range at.queue {
		vms = append(vms, r.vms...)
	}
	chooser := newRegion(s, at.tree, vms, parameters.Float("alpha"), d.rule(s)).chooser(d.job.Stopped)
	defer s.Undo(s.Mark())
	for _, r := range at.queue {
		r.plan(s, chooser)
	}
}

func (d *dispatcher) rule(s *placement.State) pricing.Rule {
	if d.job.Parameters.Choice("open") == "smallest" {
		return smallestRule(s)
	}
	return matchRule(s)
}

// carryOut places a request as planned or, if another site's VMs now rule that out, not at all.
func (d *dispatcher) carryOut(r *request) bool {
	s := d.state
	mark := s.Mark()
	// A VM may have been planned into the room of a stranded one that comes after it.
	for _, v := range r.vms {
		s.Remove(v)
	}
	for _, step := range r.steps {
		if !s.Fits(step.vm, step.host) {
			s.Undo(mark)
			return false
		}
		s.Move(step.vm, step.host)
	}
	s.Keep(mark)
	d.placed = append(d.placed, r.vms...)
	return true
}

// placeRest offers the whole fleet to the VMs that every site refused. They may belong to a group that
// must span sites or fits only in part, or fit where a VM has left since.
func (d *dispatcher) placeRest() {
	vms := d.state.Unplaced()
	if len(vms) == 0 {
		return
	}
	var fleet topology.Part
	for _, at := range d.sites {
		fleet.Nodes = append(fleet.Nodes, at.nodes...)
	}
	d.state.Fill(vms, newRegion(d.state, &fleet, vms, 1, d.rule(d.state)).chooser(d.job.Stopped))
}
