package generate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/workload"
	"github.com/vmpack/vmpack/internal/param"
)

var traces = Family{
	Name:       "traces",
	Summary:    "a day of noisy CPU load on the hosts and VMs of CloudSim's PlanetLab examples, for simulate",
	DefaultVMs: 200,
	Params: []param.Spec{
		hostsParam("2 and 0.8 per VM"),
		{Name: "steps", Usage: "steps of 300 s", Default: 288, Min: 1, Max: instance.MaxSteps, Integer: true},
		{Name: "resources", Usage: "whether memory and bandwidth count", Choices: []string{"all", "cpu"}},
		{Name: "load", Usage: "mean use of a VM's cpu, in percent", Default: 12, Min: 1, Max: 80},
		{Name: "churn", Usage: "share of the VMs that arrive in hourly rounds and leave again", Max: 1},
	},
	spec: tracesSpec,
}

func tracesSpec(r recipe) *instance.Spec {
	const interval, stepsPerRound = 300, 12
	steps := r.params.Int("steps")
	fleet := workload.Fleet{Hosts: r.params.Int("hosts"), CPUOnly: r.params.Choice("resources") == "cpu"}
	if fleet.Hosts == 0 {
		fleet.Hosts = min(max(2, ceilDiv(4*r.vms, 5)), maxHosts)
	}
	var use, life *rand.Rand
	var percents []float64
	return fleet.Spec(instance.TimelineSpec{Interval: interval, Steps: steps}, r.vms, func(v int) instance.VMSpec {
		if v == 0 {
			use, life = r.random(loads), r.random(lives)
		}
		percents = appendTrace(slices.Grow(percents[:0], steps), use, steps, r.params.Float("load"))
		vm := instance.VMSpec{ID: vmID(v), Trace: percents}
		if life.Float64() < r.params.Float("churn") {
			vm.Start, vm.Lifetime = stepsPerRound*life.IntN(ceilDiv(steps, stepsPerRound)), 1+life.IntN(ceilDiv(steps, 2))
		}
		return vm
	})
}

// appendTrace draws whole percents around a level of the VM's own: a daily wave that all VMs share, a slow drift,
// noise, and rare bursts.
func appendTrace(percents []float64, rng *rand.Rand, steps int, mean float64) []float64 {
	const (
		stepsPerDay, wave       = 288, 0.15
		memory, wander, noise   = 0.98, 0.06, 0.4
		burstChance, burstLasts = 0.003, 0.7
	)
	level, drift, burst := mean*rng.ExpFloat64(), 0.0, 0.0
	for step := range steps {
		drift = memory*drift + wander*rng.NormFloat64()
		if chance := rng.Float64(); burst > 0 && chance > burstLasts {
			burst = 0
		} else if chance < burstChance {
			burst = 60 * rng.Float64()
		}
		daily := 1 - wave*math.Cos(2*math.Pi*float64(step)/stepsPerDay)
		percents = append(percents, math.Round(min(100, max(0, level*(daily+drift+noise*rng.NormFloat64()))+burst)))
	}
	return percents
}
