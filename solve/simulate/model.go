package simulate

import (
	"math"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/suggest"
)

// Model lists the ways in which a simulation departs from what a real fleet would do.
// The zero value has none.
type Model struct {
	// CPUOnly ignores all other resources of a VM once it is placed.
	CPUOnly bool
	// OneCore holds every VM to one of its host's cores.
	OneCore bool
	// DropsIdleVMs deletes for good a VM that asks for no CPU.
	DropsIdleVMs bool
	// Ticks runs the clock as CloudSim does. Use is interpolated between samples, and is read for all
	// hosts just after a step begins and whenever a migration ends. Policies see that reading. Nothing
	// is charged before the second step, or after the last reading.
	Ticks bool
	// FreeWhenIdle lets a host without load draw nothing and wake at no cost. Hosts count as on at first.
	FreeWhenIdle bool
	// RoundsDown gives the VMs of an oversubscribed host whole units of CPU.
	RoundsDown bool
	// BlamesTargets counts an incoming VM's whole request against its target, which so violates its SLA.
	BlamesTargets bool

	// StalePower makes policies price a host from its load before their own moves, and a sleeping one as if idle.
	StalePower bool
	// MovesTwice lets a VM that is about to migrate be sent on to another host. Both moves take place.
	MovesTwice bool
	// BarsFailedSources keeps VMs off a host that a policy has just failed to empty.
	BarsFailedSources bool
	// UnweightedRegression drops the tricube weights of local regression.
	UnweightedRegression bool
	// BlindCorrelation lets the selector mc regress even where that has no single solution, and rounding errors choose.
	BlindCorrelation bool
}

// CloudSim is the model of the PlanetLab power examples of CloudSim 4.0.
var CloudSim = Model{
	CPUOnly: true, OneCore: true, DropsIdleVMs: true, Ticks: true,
	FreeWhenIdle: true, RoundsDown: true, BlamesTargets: true,
	StalePower: true, MovesTwice: true, BarsFailedSources: true, UnweightedRegression: true, BlindCorrelation: true,
}

// The names of the models.
const (
	DefaultModel  = "default"
	CloudSimModel = "cloudsim"
)

// ModelNamed returns the model with the given name.
func ModelNamed(name string) (Model, error) {
	switch name {
	case DefaultModel, "":
		return Model{}, nil
	case CloudSimModel:
		return CloudSim, nil
	}
	return Model{}, suggest.Unknown("model", name, []string{DefaultModel, CloudSimModel})
}

func (m Model) String() string {
	switch m {
	case Model{}:
		return DefaultModel
	case CloudSim:
		return CloudSimModel
	}
	return "custom"
}

// In the functions below, rounding errors decide ties between hosts, so they do each operation that
// CloudSim does and in its order. The conversions keep the compiler from fusing two into one.

// ticksPerStep puts a tick 0.1 s into a step of 300 s.
const ticksPerStep = 3000

// interpolate returns the value at a time within a step, from those at the step's start and end.
func interpolate(from, to, time float64, step int, interval float64) float64 {
	return from + float64((to-from)/interval*(time-float64(float64(step)*interval)))
}

// Watts returns the draw of a curve at utilization u.
func (m Model) Watts(c *instance.Curve, u float64) float64 {
	if !m.StalePower || len(c.Points) != 11 || u >= 1 {
		return c.Watts(u)
	}
	below, above := math.Floor(u*10), math.Ceil(u*10)
	low, high := c.Points[int(below)], c.Points[int(above)]
	return low + float64(float64((high-low)/10*(u-below/10))*100)
}
