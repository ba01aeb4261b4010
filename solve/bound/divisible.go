package bound

import (
	"math"

	"github.com/vmpack/vmpack/internal/lp"
)

// divisible is the LP in which VMs may be cut at will. A group is the active hosts of one class in one band.
//
//	minimize   Σ cost(point) · hosts(group, point) + Σ closing(tier) · closed(tier)
//	subject to Σ_group mass(shape, group) ≥ the shape's mass
//	           Σ_shape mass(shape, group) · share(resource) ≤ Σ_point hosts(group, point) · room(resource)
//	           a class's active and closed hosts add up to its hosts
//	           the closed hosts take no more migrations than are allowed
//
// Further rows count the active hosts of each class and each group, to branch on.
type divisible struct {
	*Relaxation
	program   *lp.Program
	grid      *shapeGrid
	massScale float64 // makes the mass of a full host about 1
	groups    []group
	counters  []counter // the classes' first
	spareRows []int     // per resource, with failover
}

type group struct {
	class, band int
	counter     int   // the row that counts its hosts
	points      []int // the column of each point of the band
	shapes      []int // the column of each shape, or −1
}

// counter is a row that counts active hosts, and so must be whole.
type counter struct {
	row   int
	hosts float64 // the most there can be
	cost  float64 // of one of them
}

const (
	mostDivisibleRows    = 1500
	mostDivisibleColumns = 8000
)

// newDivisible returns nil if the LP would be too large to be worth solving.
func (r *Relaxation) newDivisible() *divisible {
	d, resources := &divisible{Relaxation: r}, len(r.Demand)
	for c, class := range r.Classes {
		for b := range class.Bands {
			d.groups = append(d.groups, group{class: c, band: b})
		}
	}
	if len(d.groups) == 0 || len(d.groups)*resources > mostDivisibleRows {
		return nil
	}
	d.grid = r.newShapeGrid(min(mostShapes, mostDivisibleColumns/len(d.groups)))
	for k, demand := range r.Demand {
		d.massScale = max(d.massScale, demand*r.Problem.PerMeanHost[k]/float64(resources))
	}

	var rows []lp.Range
	addRow := func(bounds lp.Range) int { rows = append(rows, bounds); return len(rows) - 1 }
	for _, s := range d.grid.shapes {
		addRow(lp.AtLeast(s.mass * d.massScale))
	}
	allHosts := addRow(lp.AtLeast(float64(r.fewestHosts)))
	moves := addRow(lp.AtMost(min(max(0, r.spareMoves), float64(len(r.vms)))))
	for k := 0; r.Problem.Failover && k < resources; k++ {
		d.spareRows = append(d.spareRows, addRow(lp.AtLeast(0)))
	}
	firstClass := len(rows)
	for _, class := range r.Classes {
		addRow(lp.Range{Low: float64(len(class.Hosts)), High: float64(len(class.Hosts))})
	}
	addCounter := func(class *Class, cost float64) int {
		hosts := float64(len(class.Hosts))
		d.counters = append(d.counters, counter{addRow(lp.Range{High: hosts}), hosts, cost})
		return len(rows) - 1
	}
	for c := range r.Classes {
		addCounter(&r.Classes[c], r.Classes[c].peak())
	}
	for i, g := range d.groups {
		d.groups[i].counter = addCounter(&r.Classes[g.class], r.Classes[g.class].Bands[g.band].Top().Cost)
	}
	firstRoom := len(rows)
	for range len(d.groups) * resources {
		addRow(lp.AtMost(0))
	}

	d.program = lp.New(rows)
	for c := range r.Classes {
		r.addClosing(d.program, c, firstClass+c, moves)
	}
	for i := range d.groups {
		g := &d.groups[i]
		d.addHosts(g, firstRoom+i*resources, allHosts, firstClass+g.class, d.counters[g.class].row, g.counter)
		d.addShapes(g, firstRoom+i*resources)
	}
	return d
}

// addClosing adds the columns of the hosts of a class that are closed. The row that sums their migrations may be −1.
func (r *Relaxation) addClosing(program *lp.Program, class, hostsRow, movesRow int) {
	for _, t := range r.Classes[class].tiers {
		if math.IsInf(t.closing, 0) {
			continue
		}
		entries := []lp.Entry{{Index: int32(hostsRow), Value: 1}}
		if movesRow >= 0 && t.moves > 0 {
			entries = append(entries, lp.Entry{Index: int32(movesRow), Value: t.moves})
		}
		program.AddColumn(t.closing/r.costScale, lp.Range{High: float64(t.hosts)}, entries)
	}
}

func (d *divisible) addHosts(g *group, firstRoom int, countRows ...int) {
	class := &d.Classes[g.class]
	for _, point := range class.Bands[g.band] {
		var entries []lp.Entry
		for _, row := range countRows {
			entries = append(entries, lp.Entry{Index: int32(row), Value: 1})
		}
		for k, row := range d.spareRows {
			if limit := float64(d.Problem.HostTypes[class.Type].Limit[k]) * d.Problem.PerMeanHost[k]; limit > 0 {
				entries = append(entries, lp.Entry{Index: int32(row), Value: limit})
			}
		}
		for k, perDemand := range d.grid.perDemand {
			if room := d.room(class, point, k) * perDemand * d.massScale; room > 0 {
				entries = append(entries, lp.Entry{Index: int32(firstRoom + k), Value: -room})
			}
		}
		g.points = append(g.points,
			d.program.AddColumn(point.Cost/d.costScale, lp.Range{High: float64(len(class.Hosts))}, entries))
	}
}

func (d *divisible) addShapes(g *group, firstRoom int) {
	limits := d.Problem.HostTypes[d.Classes[g.class].Type].Limit
	for i, s := range d.grid.shapes {
		entries, fits := []lp.Entry{{Index: int32(i), Value: 1}}, true
		for k, share := range s.shares {
			if share > 0 {
				entries = append(entries, lp.Entry{Index: int32(firstRoom + k), Value: share})
				fits = fits && limits[k] > 0
			}
		}
		column := -1
		if fits {
			// The bound is slack, so that it keeps the dual bound finite without shaping the duals.
			column = d.program.AddColumn(0, lp.Range{High: 2*s.mass*d.massScale + 1}, entries)
		}
		g.shapes = append(g.shapes, column)
	}
}
