package generate

import (
	"fmt"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// generations are invented servers, oldest first: cores, GiB and Gb/s, and watts at 0, 10, … 100 %.
var generations = []struct {
	capacity vector
	watts    []float64
}{
	{vector{16, 128, 10}, []float64{118, 139, 157, 174, 191, 207, 223, 239, 254, 268, 281}},
	{vector{32, 128, 20}, []float64{82, 121, 141, 159, 177, 196, 216, 238, 263, 291, 322}},
	{vector{48, 384, 25}, []float64{76, 138, 166, 191, 216, 243, 274, 311, 354, 401, 447}},
	{vector{64, 256, 50}, []float64{68, 132, 153, 171, 188, 205, 223, 243, 268, 301, 349}},
	{vector{128, 768, 50}, []float64{121, 214, 251, 284, 315, 346, 378, 413, 455, 512, 598}},
}

func generationID(i int) string { return numbered("gen", i) }

func generationCurves(linear bool) []instance.Curve {
	curves := make([]instance.Curve, len(generations))
	for i, generation := range generations {
		points := slices.Clone(generation.watts)
		if linear {
			points = []float64{points[0], points[len(points)-1]}
		}
		curves[i] = instance.Curve{Name: generationID(i), Points: points}
	}
	return curves
}

// fleet is a row of equally large racks, which hold one generation each, in turn.
type fleet struct {
	racks, rackSize int
	draining        int // the last so many racks
}

// newFleet returns a fleet with at least the needed capacity, and a rack of every generation,
// beside the given share of draining racks.
func newFleet(needed vector, drain float64) fleet {
	const largestRack, coresPerStep = 20, 1000 // small fleets get small racks, to have many
	f := fleet{rackSize: min(1+int(needed[0])/coresPerStep, largestRack)}
	var capacity vector
	for !capacity.covers(needed) || f.racks < len(generations) {
		capacity.add(f.capacity(f.racks), float64(f.rackSize))
		f.racks++
	}
	f.draining = int(math.Ceil(float64(f.racks) * drain / (1 - drain)))
	f.racks += f.draining
	return f
}

func (fleet) capacity(rack int) vector { return generations[rack%len(generations)].capacity }

func (f fleet) drains(rack int) bool { return rack >= f.racks-f.draining }

func rackID(rack int) string { return numbered("rack", rack) }

func (f fleet) hostID(h int) string { return numbered(rackID(h/f.rackSize)+"-", h%f.rackSize) }

// capacities returns the capacity of every host.
func (f fleet) capacities() []vector {
	hosts := make([]vector, f.racks*f.rackSize)
	for h := range hosts {
		hosts[h] = f.capacity(h / f.rackSize)
	}
	return hosts
}

func (f fleet) eachRack(yield func(instance.HostSpec) bool) {
	for rack := range f.racks {
		capacity := f.capacity(rack)
		hosts := instance.HostSpec{
			ID:       rackID(rack),
			Count:    &f.rackSize,
			Capacity: amounts(cpuMemNet, capacity[:]...),
			Power:    generationID(rack % len(generations)),
			Labels:   map[string]string{"rack": rackID(rack)},
		}
		if f.drains(rack) {
			hosts.State = instance.Drain
		}
		if !yield(hosts) {
			return
		}
	}
}

// fatTree gives each rack an edge switch. Those of a pod all link to the pod's aggregation
// switches, and the i-th of these in every pod links to the i-th group of core switches.
func (f fleet) fatTree() *instance.GraphSpec {
	const maxUplinks = 4 // more would add links and shorten no path
	podSize := int(math.Ceil(math.Sqrt(float64(f.racks) / 2)))
	uplinks := min(podSize, maxUplinks)
	aggregation := func(pod, i int) string { return fmt.Sprintf("agg%d.%d", pod+1, i+1) }
	core := func(group, i int) string { return fmt.Sprintf("core%d.%d", group+1, i+1) }

	var switches []string
	var links []instance.LinkSpec
	for rack := range f.racks {
		edge := numbered("edge", rack)
		switches, links = append(switches, edge), append(links, instance.LinkSpec{A: rackID(rack), B: edge, Bandwidth: 25})
		for i := range uplinks {
			links = append(links, instance.LinkSpec{A: edge, B: aggregation(rack/podSize, i), Bandwidth: 100})
		}
	}
	for group := range uplinks {
		for i := range uplinks {
			switches = append(switches, core(group, i))
		}
		for pod := range ceilDiv(f.racks, podSize) {
			switches = append(switches, aggregation(pod, group))
			for i := range uplinks {
				links = append(links, instance.LinkSpec{A: aggregation(pod, group), B: core(group, i), Bandwidth: 400})
			}
		}
	}
	return &instance.GraphSpec{Switches: switches, Links: slices.Values(links)}
}
