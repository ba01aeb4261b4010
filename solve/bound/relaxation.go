// Package bound proves how good a placement can be at best, and says what the best may look like.
//
// Every bound holds for placements of all VMs, whatever the shape of the power curves. All rest on
// one Relaxation, which keeps the capacities, the running cost of hosts and the migrations that
// closing a host forces, and drops what else could only add to the total.
// From cheap to dear, they are Volume, the LP with divisible VMs (Brancher) and the pattern LP (Patterns).
package bound

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// Proceed is told of work done, in roughly nanoseconds, and reports whether to go on.
type Proceed = func(work int) bool

// Relaxation is a problem in which hosts of one type are interchangeable.
type Relaxation struct {
	Problem *placement.Problem
	Classes []Class
	// Demand holds the sum over all VMs, per resource.
	Demand []float64
	// Limits holds the highest limit of each resource on any usable host.
	Limits []int64
	// Flat is true if the running cost depends only on which hosts are active: on no host does it grow
	// with load, or on all by the same amount per unit.
	Flat bool
	// Step divides the relaxed total of every placement, beyond the offset; 0 if nothing does.
	Step float64

	vms         []int32
	offset      float64   // what every placement pays besides the cost of the classes
	costScale   float64   // the mean cost of a full host, which the LPs count as 1
	spareMoves  float64   // what max_migrations leaves for closing hosts
	volume      float64   // the bound on the cost of the classes
	prices      []float64 // that gave it
	fewestHosts int
	commonSlope float64   // the cost of a unit of CPU load that has gone into the offset
	mostPinned  []float64 // per resource: the highest load of pinned VMs on a host
}

// Class is the usable hosts of one type.
type Class struct {
	Type int32
	// Hosts come in the order in which to use them: by what closing them costs, highest first.
	Hosts []int32
	// Bands bound the running cost from below, over the whole range of CPU load.
	Bands []Band

	hull  Band   // of all Bands
	tiers []tier // the Hosts again, in runs
}

// tier is a run of hosts that cost the same to close; infinitely much if they must stay active.
type tier struct {
	hosts   int
	moves   float64 // the migrations that closing one takes
	closing float64
}

// Relax returns the relaxation of a problem. It leaves out the given VMs, which must be ascending.
func Relax(p *placement.Problem, without []int32) *Relaxation {
	r := classified(p, without)
	r.levelCommonSlope()
	r.measureClasses()
	r.mostPinned = r.pinnedLoad()
	r.Step = r.commonStep()
	r.fewestHosts = max(r.conflictHosts(), r.failoverHosts())
	r.findVolume(len(r.vms))
	return r
}

func classified(p *placement.Problem, without []int32) *Relaxation {
	r := &Relaxation{Problem: p, Flat: true, Demand: make([]float64, len(p.Resources)),
		Limits: make([]int64, len(p.Resources))}
	r.vms = make([]int32, 0, len(p.VMs)-len(without))
	for v := range int32(len(p.VMs)) {
		if len(without) > 0 && without[0] == v {
			without = without[1:]
		} else {
			r.vms = append(r.vms, v)
		}
	}
	r.classify(r.surveyVMs())
	maxBands := max(1, mostBands/max(1, len(r.Classes)))
	for i := range r.Classes {
		r.Classes[i].Bands = r.bands(r.Classes[i].Type, maxBands)
	}
	return r
}

func (r *Relaxation) measureClasses() {
	for i := range r.Classes {
		class := &r.Classes[i]
		class.hull = slices.Concat(class.Bands...).hull()
		r.Flat = r.Flat && class.idle() == class.peak()
		r.costScale += class.peak() / float64(len(r.Classes))
		for k, limit := range r.Problem.HostTypes[class.Type].Limit {
			r.Limits[k] = max(r.Limits[k], limit)
		}
	}
	if r.costScale == 0 {
		r.costScale = 1
	}
}

// surveyVMs sums demand and unavoidable costs, and returns the migrations that closing each host takes.
func (r *Relaxation) surveyVMs() (moves []float64) {
	p := r.Problem
	moves, r.spareMoves = make([]float64, len(p.Hosts)), float64(p.MaxMigrations)
	for _, v := range r.vms {
		for k, amount := range p.Demand(v) {
			r.Demand[k] += float64(amount)
		}
		switch vm := &p.VMs[v]; {
		case vm.Current == placement.None:
		case !p.Allows(v, vm.Current):
			r.offset += p.Weights[instance.Migrations]
			r.spareMoves--
		case vm.Pinned:
			r.offset += p.AssignmentCost(v, vm.Current)
			moves[vm.Current] = math.Inf(1)
		default:
			moves[vm.Current]++
		}
	}
	return moves
}

func (r *Relaxation) classify(moves []float64) {
	p := r.Problem
	occupied := make([]bool, len(p.Hosts))
	for _, vm := range p.VMs {
		if vm.Current != placement.None {
			occupied[vm.Current] = true
		}
	}
	unusable := func(h int32) bool {
		return p.Hosts[h].State == instance.Drain || (p.Hosts[h].State == instance.Cordon && !occupied[h])
	}
	for h, host := range p.Hosts {
		if host.AlwaysOn {
			moves[h] = math.Inf(1)
			if unusable(int32(h)) {
				r.offset += p.RunningCost(host.Type, make([]int64, len(p.Resources)))
			}
		}
	}
	for t, hosts := range p.HostsByType() {
		hosts = slices.DeleteFunc(hosts, unusable)
		if len(hosts) == 0 {
			continue
		}
		slices.SortStableFunc(hosts, func(a, b int32) int { return cmp.Compare(moves[b], moves[a]) })
		class := Class{Type: int32(t), Hosts: hosts}
		for i, h := range hosts {
			if i == 0 || moves[h] != moves[hosts[i-1]] {
				next := tier{moves: moves[h], closing: math.Inf(1)}
				if moves[h] <= max(0, r.spareMoves) {
					next.closing = moves[h] * p.Weights[instance.Migrations]
				}
				class.tiers = append(class.tiers, next)
			}
			class.tiers[len(class.tiers)-1].hosts++
		}
		r.Classes = append(r.Classes, class)
	}
}

func (c *Class) idle() float64 { return c.Bands[0][0].Cost }

func (c *Class) peak() float64 { return c.Bands[len(c.Bands)-1].Top().Cost }

// commonStep returns the greatest common divisor of flat costs, where they are multiples of a thousandth of a weight.
func (r *Relaxation) commonStep() float64 {
	for _, term := range []instance.Term{instance.Hosts, instance.Cost, instance.Power, instance.Migrations} {
		grain := r.Problem.Weights[term] / 1000
		if !r.Flat || grain == 0 {
			continue
		}
		if step := r.commonDivisor(grain); step > 0 {
			return step
		}
	}
	return 0
}

func (r *Relaxation) commonDivisor(grain float64) float64 {
	var divisor int64
	for _, class := range r.Classes {
		costs := []float64{class.idle()}
		for _, t := range class.tiers {
			if !math.IsInf(t.closing, 0) {
				costs = append(costs, t.closing)
			}
		}
		for _, cost := range costs {
			grains := math.Round(cost / grain)
			if grains > 1e12 || math.Abs(grains*grain-cost) > 1e-14*cost {
				return 0
			}
			for other := int64(grains); other != 0; {
				divisor, other = other, divisor%other
			}
		}
	}
	return float64(divisor) * grain
}

// total turns a bound on the cost of the classes into one on the problem's total.
func (r *Relaxation) total(cost float64) float64 {
	const rounding = 1e-9
	return r.offset + max(0, cost*(1-rounding))
}

// Round raises a bound to the next total that the Step allows. The bounds of this package come without it.
func (r *Relaxation) Round(bound float64) float64 {
	if r.Step == 0 {
		return bound
	}
	return max(bound, r.offset+math.Ceil((bound-r.offset)/r.Step-1e-6)*r.Step)
}
