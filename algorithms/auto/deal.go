package auto

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// deal builds a placement on the hosts of a plan. Running VMs whose host the plan keeps stay there.
func (g *guide) deal(plan *bound.Plan) {
	p, s := g.Problem, g.state
	s.CopyFrom(g.start)
	var hosts []int32
	planned := make([]bool, len(p.Hosts))
	for _, group := range plan.Groups {
		hosts = append(hosts, group.Hosts...)
		for _, h := range group.Hosts {
			planned[h] = true
		}
	}
	vms := slices.Clone(g.order)
	for _, h := range slices.Clone(s.Active()) {
		if !planned[h] && g.allMovable(s.VMsOn(h)) {
			vms = append(vms, s.VMsOn(h)...)
		}
	}
	if len(vms) > len(g.order) {
		for _, v := range vms[len(g.order):] {
			s.Remove(v)
		}
		p.SortLargestFirst(vms)
	}

	d := newDealer(g.worker, plan)
	s.Fill(vms, placement.Chooser{Pick: d.pick, Stopped: func() bool { return !g.proceed(200) }})
	trace("leftover", s.Score(), len(hosts))
	index := placement.NewIndex(s, hosts, nil)
	s.Fill(vms, placement.Chooser{Pick: index.First, Changed: index.Update, Stopped: g.Stopped})
	trace("leftover", s.Score())
	left := slices.DeleteFunc(vms, func(v int32) bool { return s.Host(v) != placement.None })
	if pool := slices.DeleteFunc(slices.Clone(left), func(v int32) bool { return s.Stranded(v) }); len(pool) > 0 && len(hosts) <= 4*blockHosts {
		g.force(hosts, pool, g.lasting(20*millisecond+10*microsecond*len(p.VMs)))
	}
	g.firstFit(s, left, g.sites)
	g.survey()
}

// dealer sends each VM to the group that is furthest short of its share of VMs like it, and there to
// a host that is short of what the VM brings. Dealt largest first, the hosts fill evenly and to the brim.
type dealer struct {
	*worker
	plan   *bound.Plan
	shares []float64
	owed   [][]float64 // per group and resource, in mean hosts
	scaled []float64   // the VM's demand, in mean hosts
}

// dealWindow is the number of a group's hosts that are compared for a VM.
const dealWindow = 16

func newDealer(w *worker, plan *bound.Plan) *dealer {
	resources := len(w.Problem.Resources)
	d := &dealer{worker: w, plan: plan, shares: make([]float64, len(plan.Groups)), scaled: make([]float64, resources)}
	for range plan.Groups {
		d.owed = append(d.owed, make([]float64, resources))
	}
	return d
}

func (d *dealer) pick(v int32) int32 {
	demand := d.Problem.Demand(v)
	for k, amount := range demand {
		d.scaled[k] = float64(amount) * d.Problem.PerMeanHost[k]
	}
	d.plan.Shares(demand, d.shares)
	for g, share := range d.shares {
		for k, amount := range d.scaled {
			d.owed[g][k] += share * amount
		}
	}
	for {
		group, most := -1, math.Inf(-1)
		for g, share := range d.shares {
			if owed := floats.Dot(d.owed[g], d.scaled); share > 0 && owed > most {
				group, most = g, owed
			}
		}
		if group < 0 {
			return placement.None
		}
		if h := d.pickHost(v, &d.plan.Groups[group]); h != placement.None {
			floats.Sub(d.owed[group], d.scaled)
			return h
		}
		d.shares[group] = 0
	}
}

// pickHost returns the host, in a window of the group, whose load has least of what the VM brings.
func (d *dealer) pickHost(v int32, group *bound.Group) int32 {
	p, s := d.Problem, d.state
	best, least := int32(placement.None), math.Inf(1)
	at := d.below(len(group.Hosts))
	for n := 0; n < min(len(group.Hosts), 8*dealWindow) && (n < dealWindow || best == placement.None); n++ {
		if at++; at == len(group.Hosts) {
			at = 0
		}
		h, overlap := group.Hosts[at], 0.0
		load := s.Load(h)
		for k, amount := range d.scaled {
			overlap += amount * float64(load[k]) * p.PerMeanHost[k]
		}
		if overlap < least && (p.CPU == placement.None || load[p.CPU]+p.Demand(v)[p.CPU] <= group.Level) && s.Fits(v, h) {
			best, least = h, overlap
		}
	}
	return best
}
