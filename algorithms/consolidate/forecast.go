package consolidate

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/vmpack/vmpack/solve/simulate"
)

// loadForecast is the mean and the variance of the next load of a VM. Those of the VMs of a host add up.
type loadForecast struct {
	mean, variance float64
	known          float64 // the load with which the step begins, where that has been read
}

func (o *loadForecast) add(other loadForecast, sign float64) {
	o.mean, o.variance = o.mean+sign*other.mean, max(0, o.variance+sign*other.variance)
	o.known += sign * other.known
}

// peak returns the load that lies so many standard deviations above the mean, or the known one if that is more.
func (o loadForecast) peak(deviations float64) float64 {
	return max(o.mean+deviations*math.Sqrt(o.variance), o.known)
}

// forecaster follows every VM with a slow average of its load, and with its latest departure from that average.
// How much of such a departure lasts into the next step is learned from the whole fleet.
type forecaster struct {
	vms         []track
	next        []loadForecast
	lasted, was float64 // sums for the regression of each departure on the one before
}

type track struct{ level, departure, variance float64 }

const (
	// The weights of the newest step in the averages.
	levelRate, varianceRate = 0.1, 0.05
	// A new VM is taken to vary by this share of usageVariance, which counts as so many steps of its own.
	priorShare, priorWeight = 0.25, 3
)

func (f *forecaster) observe(w *simulate.View) {
	loads := w.Loads()
	if f.vms == nil {
		f.vms, f.next = make([]track, len(loads)), make([]loadForecast, len(loads))
	}
	persistence, prior := 0.0, math.NaN()
	if f.was > 0 {
		persistence = min(max(f.lasted/f.was, 0), 1)
	}
	f.lasted, f.was = f.lasted*(1-varianceRate), f.was*(1-varianceRate)
	for v, load := range loads {
		t, age := &f.vms[v], float64(w.Age(int32(v)))
		switch age {
		case 0:
			f.next[v] = loadForecast{mean: load}
			continue
		case 1:
			if math.IsNaN(prior) {
				prior = usageVariance(w)
			}
			*t = track{level: load, variance: priorShare * prior * w.Nominal(int32(v)) * w.Nominal(int32(v))}
		default:
			miss := load - f.next[v].mean
			t.variance += max(varianceRate, 1/(age+priorWeight-1)) * (miss*miss - t.variance)
			f.lasted, f.was = f.lasted+(load-t.level)*t.departure, f.was+t.departure*t.departure
			t.level += max(levelRate, 1/age) * (load - t.level)
			t.departure = load - t.level
		}
		f.next[v] = loadForecast{mean: t.level + persistence*t.departure, variance: t.variance}
		if w.Model.Ticks { // the reading is then of the step that begins, and not of the last
			f.next[v].known = load
		}
	}
}

// usageVariance measures how much the VMs differ in utilization. It stands in for how much a new one will vary.
func usageVariance(w *simulate.View) float64 {
	var usage []float64
	for v, load := range w.Loads() {
		if w.Age(int32(v)) > 0 && w.Nominal(int32(v)) > 0 {
			usage = append(usage, load/w.Nominal(int32(v)))
		}
	}
	if len(usage) < 2 {
		return 0
	}
	return stat.Variance(usage, nil)
}
