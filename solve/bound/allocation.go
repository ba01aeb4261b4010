package bound

import (
	"math"
	"slices"
)

// Allocation is a solution of a relaxation with whole hosts: which to run, how full, and with what.
type Allocation struct {
	Total  float64 // if VMs were divisible
	Groups []Group

	grid  *shapeGrid
	split [][]float64 // per shape: the share that goes to each group
}

// Group is hosts that an allocation fills with the same mix of VMs.
type Group struct {
	Hosts []int32
	// Levels holds the CPU load up to which each costs what the allocation expects.
	Levels []int64
}

// level returns the whole CPU load of a point, which may lie a rounding error under it.
func level(p Point) int64 { return int64(p.Load * (1 + 1e-12)) }

func (d *divisible) allocation() *Allocation {
	allocation := &Allocation{Total: d.offset + d.program.Objective()*d.costScale,
		grid: d.grid, split: make([][]float64, len(d.grid.shapes))}
	used := make([]int, len(d.Classes))
	for _, g := range d.groups {
		hosts := int(math.Round(d.program.Activity(g.counter)))
		if hosts == 0 {
			continue
		}
		class, top := &d.Classes[g.class], Point{}
		for i, column := range g.points {
			if d.program.Value(column) > wholeTolerance {
				top = class.Bands[g.band][i]
			}
		}
		allocation.Groups = append(allocation.Groups,
			Group{class.Hosts[used[g.class]:][:hosts], slices.Repeat([]int64{level(top)}, hosts)})
		used[g.class] += hosts
		for i, column := range g.shapes {
			share := 0.0
			if column >= 0 {
				share = max(0, d.program.Value(column)) / d.program.Activity(i)
			}
			allocation.split[i] = append(allocation.split[i], share)
		}
	}
	return allocation
}

// Shares writes, for each group, the share of a VM's demand that the allocation sends there.
func (p *Allocation) Shares(demand []int64, shares []float64) {
	if len(shares) == 1 {
		shares[0] = 1
		return
	}
	clear(shares)
	parts, mass := p.grid.cut(demand), 0.0
	for _, part := range parts {
		mass += part.mass
	}
	for _, part := range parts {
		for g, share := range p.split[part.shape] {
			shares[g] += share * part.mass / mass
		}
	}
}
