package bat

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// decoder turns positions into placements, and offers each to the job. Every worker has its own.
type decoder struct {
	*space
	job    *solve.Job
	state  *placement.State
	center []float64 // hosts × resources: the shape of each center
	trial  point     // scratch for the bat that is in flight
	flat   bool      // makes all centers equally far
}

func newDecoder(job *solve.Job, s *space) *decoder {
	return &decoder{space: s, job: job, state: s.blank.Clone(), center: slices.Clone(s.capacity), trial: s.atHosts()}
}

// atHosts returns the position in which each center is its host's capacity.
func (s *space) atHosts() point {
	return point{centers: slices.Clone(s.capacity), means: slices.Clone(s.capacity)}
}

// repair places the VMs that have no valid host and no others, and returns the position of the outcome.
func (d *decoder) repair() point {
	at := d.atHosts()
	d.job.Evaluate()
	d.state.CopyFrom(d.problem.Start())
	d.assign(&at, d.state.Unplaced())
	copy(at.centers, at.means)
	return at
}

// cluster runs K-means from the hosts on the VMs in a random order, and returns the position that it ends in.
func (d *decoder) cluster(rounds int, random *rand.Rand) point {
	at := d.atHosts()
	order := d.shuffled(random)
	for range rounds {
		d.evaluate(&at, order)
		copy(at.centers, at.means)
	}
	d.evaluate(&at, d.order)
	return at
}

// evaluate decodes a position, and fills in its fitness and its means.
func (d *decoder) evaluate(at *point, order []int32) {
	at.fitness = unfit
	if !d.job.Evaluate() {
		return
	}
	d.state.CopyFrom(d.blank)
	d.assign(at, order)
}

func (d *decoder) assign(at *point, vms []int32) {
	s := d.state
	for _, h := range d.hosts {
		d.follow(at, h)
	}
	hosts := pricing.NewIndex(s, d.hosts, d.nearness())
	chooser := hosts.Chooser(hosts.ActiveFirst, d.job.Stopped)
	chooser.Changed = func(h int32) {
		d.follow(at, h)
		hosts.Update(h)
	}
	if rebuild.Complete(s, vms, chooser) {
		at.fitness = fitness{s.Score(), meanUtilization(s)}
	}
	d.job.Offer(s)
	copy(at.means, at.centers)
	for _, h := range s.Active() {
		if members := len(s.VMsOn(h)); members > 0 {
			d.normalize(d.row(at.means, h), s.Load(h), members)
		}
	}
}

// follow gives the center of host h the shape of its position plus its load, so that it
// attracts VMs that need what is free.
func (d *decoder) follow(at *point, h int32) {
	center := d.row(d.center, h)
	if d.flat || !d.state.IsActive(h) {
		clear(center)
		return
	}
	d.normalize(center, d.state.Load(h), 1)
	floats.Add(center, d.row(at.centers, h))
	toShape(center)
}

// nearness prices a host by the distance of its center, whose shape gives its traits.
// Of active hosts that are equally far, the one with the least room wins. Of sleeping ones the largest does.
func (d *decoder) nearness() pricing.Rule {
	s, corner := d.state, make([]float64, d.resources)
	return pricing.Rule{
		Price: func(v, h int32, _ []int64) float64 {
			if !s.IsActive(h) {
				return 0
			}
			return distance(d.row(d.shapes, v), d.row(d.center, h))
		},
		Tie: func(h int32) float64 {
			if !s.IsActive(h) {
				return -s.FreeRoom(h)
			}
			return s.FreeRoom(h)
		},
		Grain: 1e-9, Scales: slices.Repeat([]float64{1}, d.resources),
		Describe: func(h int32, traits []float64) { copy(traits, d.row(d.center, h)) },
		Floor: func(v int32, box *pricing.Box) float64 {
			if !box.Active {
				return 0
			}
			shape := d.row(d.shapes, v)
			for r, x := range shape {
				corner[r] = box.Low[r]
				if x < 0 {
					corner[r] = box.High[r]
				}
			}
			return distance(shape, corner)
		},
	}
}

// meanUtilization returns the mean over the resources that the active hosts have.
func meanUtilization(s *placement.State) float64 {
	sum, count := 0.0, 0.0
	for _, h := range s.Active() {
		for r, full := range s.Problem.TypeOf(h).Full {
			if full > 0 {
				sum, count = sum+s.Utilization(h, r), count+1
			}
		}
	}
	return sum / max(count, 1)
}
