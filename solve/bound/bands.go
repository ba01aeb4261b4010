package bound

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

const (
	// mostBands is shared among the classes; each band adds a row per resource to the divisible LP.
	mostBands = 60
	// smoothPoints is how many straight pieces stand in for a curve with an exponent.
	smoothPoints = 24
)

// Point is a running cost at a CPU load.
type Point struct{ Load, Cost float64 }

// Band is a convex chain of points that nowhere lies above the running cost. Among hosts in
// one band an even share of load is cheapest, which is what makes their cost linear in an LP.
// A cost that does not depend on load has a band of one point.
type Band []Point

// Top returns the point of highest load.
func (b Band) Top() Point { return b[len(b)-1] }

// bands covers a host type's range of load with at most the given number of bands.
func (r *Relaxation) bands(hostType int32, most int) []Band {
	points := r.costPoints(hostType)
	cuts := []int{0, len(points) - 1}
	for len(cuts) <= most {
		cut, worst := -1, 1e-9*points.Top().Cost
		for i := 1; i < len(cuts); i++ {
			if at, height := points[cuts[i-1] : cuts[i]+1].highestAboveHull(); height > worst {
				cut, worst = cuts[i-1]+at, height
			}
		}
		if cut < 0 {
			break
		}
		cuts = append(cuts, cut)
		slices.Sort(cuts)
	}
	var bands []Band
	for i := 1; i < len(cuts); i++ {
		bands = append(bands, points[cuts[i-1]:cuts[i]+1].hull())
	}
	return bands
}

// levelCommonSlope moves the cost of load into the offset if it is the same on every host.
func (r *Relaxation) levelCommonSlope() {
	least, most := math.Inf(1), 0.0
	for _, class := range r.Classes {
		band := class.Bands[0]
		if len(class.Bands) > 1 || len(band) != 2 {
			return
		}
		slope := (band[1].Cost - band[0].Cost) / band[1].Load
		least, most = min(least, slope), max(most, slope)
	}
	if len(r.Classes) == 0 || most > least*(1+1e-12) {
		return
	}
	r.commonSlope = least * (1 - 1e-12)
	r.offset += r.commonSlope * r.Demand[r.Problem.CPU]
	for i, class := range r.Classes {
		r.Classes[i].Bands = []Band{{{class.Bands[0][1].Load, class.idle()}}}
	}
}

// costPoints returns the corners of a broken line that nowhere lies above a type's running cost.
func (r *Relaxation) costPoints(hostType int32) Band {
	p := r.Problem
	t := &p.HostTypes[hostType]
	idle := p.RunningCost(hostType, make([]int64, len(p.Resources)))
	if p.CPU == instance.None {
		return Band{{0, idle}}
	}
	limit, full := float64(t.Limit[p.CPU]), t.Full[p.CPU]
	if p.RunningCost(hostType, t.Limit) == idle {
		return Band{{limit, idle}}
	}
	cost := func(load float64) float64 {
		return idle + p.Weights[instance.Power]*(t.Curve.Watts(load/full)-t.Curve.Watts(0))
	}
	spacing := full / float64(len(t.Curve.Points)-1)
	if t.Curve.Exponent != 1 {
		spacing = limit / smoothPoints
	}
	var points Band
	// A limit can lie far beyond full load, where that is less than one unit.
	for i := 0.0; i*spacing < limit*(1-1e-9) && i < max(smoothPoints, float64(len(t.Curve.Points))); i++ {
		points = append(points, Point{i * spacing, cost(i * spacing)})
	}
	points = append(points, Point{limit, cost(limit)})
	for i := 1; i < len(points) && t.Curve.Exponent > 1; i++ {
		// A chord is above a convex curve by at most twice its height at the middle.
		a, b := points[i-1].Load, points[i].Load
		sag := cost(a) + cost(b) - 2*cost((a+b)/2)
		points[i-1].Cost, points[i].Cost = math.Min(points[i-1].Cost, cost(a)-sag), cost(b)-sag
	}
	return points
}

// hull returns the lower convex hull.
func (b Band) hull() Band {
	var hull Band
	for _, point := range b {
		for n := len(hull); n >= 2 && hull[n-1].above(hull[n-2], point) >= -1e-13*point.Cost; n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, point)
	}
	return hull
}

// above returns how far p lies above the line through a and b.
func (p Point) above(a, b Point) float64 {
	return p.Cost - a.Cost - (b.Cost-a.Cost)*(p.Load-a.Load)/(b.Load-a.Load)
}

func (b Band) highestAboveHull() (at int, height float64) {
	hull, next := b.hull(), 1
	for i := 1; i < len(b)-1; i++ {
		for hull[next].Load < b[i].Load {
			next++
		}
		if h := b[i].above(hull[next-1], hull[next]); h > height {
			at, height = i, h
		}
	}
	return at, height
}
