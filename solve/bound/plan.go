package bound

import "math"

// Plan is a solution of the divisible LP with whole hosts: which to run, how full, and with what.
type Plan struct {
	Total  float64 // if VMs were divisible
	Groups []Group

	grid  *shapeGrid
	split [][]float64 // per shape: the share that goes to each group
}

// Group is hosts of one class that a plan runs alike.
type Group struct {
	Hosts []int32
	// Level is the CPU load up to which each costs what the plan expects.
	Level int64
}

func (d *divisible) plan() *Plan {
	plan := &Plan{Total: d.offset + d.program.Objective()*d.costScale, grid: d.grid, split: make([][]float64, len(d.grid.shapes))}
	used := make([]int, len(d.Classes))
	for _, g := range d.groups {
		hosts := int(math.Round(d.program.Activity(g.counter)))
		if hosts == 0 {
			continue
		}
		class, level := &d.Classes[g.class], 0.0
		for i, column := range g.points {
			if d.program.Value(column) > wholeTolerance {
				level = class.Bands[g.band][i].Load
			}
		}
		plan.Groups = append(plan.Groups, Group{class.Hosts[used[g.class]:][:hosts], int64(level * (1 + 1e-12))})
		used[g.class] += hosts
		for i, column := range g.shapes {
			share := 0.0
			if column >= 0 {
				share = max(0, d.program.Value(column)) / d.program.Activity(i)
			}
			plan.split[i] = append(plan.split[i], share)
		}
	}
	return plan
}

// Shares writes, for each group, the share of a VM's demand that the plan sends there.
func (p *Plan) Shares(demand []int64, shares []float64) {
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
