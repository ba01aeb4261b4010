package sa

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

// At a fixed temperature T, the Metropolis rule spends time in a placement in proportion to e^(−total ÷ T).
func TestChainFollowsTheBoltzmannDistribution(t *testing.T) {
	in := testkit.Parse(t, `{
		"hosts": [{"id": "cheap", "capacity": {"cpu": 1}, "cost": 1}, {"id": "dear", "capacity": {"cpu": 1}, "cost": 3}],
		"vms": [{"id": "v", "demand": {"cpu": 1}}]}`)
	const samples, temperature = 20000, 2
	onDear := 0.0
	algorithm := Algorithm
	algorithm.Solve = func(job *solve.Job) {
		c := newChain(job, job.Problem.Start(), rand.New(rand.NewPCG(1, 1)))
		for range samples {
			c.walk(temperature)
			if c.state.Host(0) == 1 {
				onDear++
			}
		}
	}
	testkit.Solve(t, in, algorithm, solve.Options{Iterations: 1, Settings: map[string]string{"steps": "5"}})
	if got, want := onDear/samples, 1/(1+math.Exp((3.0-1)/temperature)); math.Abs(got-want) > 0.02 {
		t.Errorf("the VM is on the dear host %.3f of the time, want %.3f", got, want)
	}
}

func TestAnnealingBeatsDescent(t *testing.T) {
	in := testkit.Generated(t, "cloud", 300, 1, map[string]string{"sizes": "measured"})
	totalAt := func(temperature string) float64 {
		options := solve.Options{Iterations: 30, Workers: 1, Settings: map[string]string{"temperature": temperature}}
		return testkit.Solve(t, in, Algorithm, options).Objective.Total
	}
	if annealed, descended := totalAt("0.3"), totalAt("0"); annealed >= descended {
		t.Errorf("annealing ends at %g, descent alone at %g", annealed, descended)
	}
}

func TestTheDefaultIsHotEnoughToChangeHosts(t *testing.T) {
	in := testkit.Generated(t, "cloud", 1000, 1, map[string]string{"sizes": "measured"})
	total := func(settings map[string]string) float64 {
		return testkit.Solve(t, in, Algorithm,
			solve.Options{Iterations: 100, Workers: 1, Settings: settings}).Objective.Total
	}
	if ours, cold := total(nil), total(map[string]string{"per": "vm", "temperature": "1"}); ours > 0.9*cold {
		t.Errorf("the default ends at %g, and a temperature per VM at %g", ours, cold)
	}
}

func TestAChainThatHasScatteredItsVMsReturns(t *testing.T) {
	in := testkit.Generated(t, "ecrwm", 300, 1, nil)
	total := func(settings map[string]string) float64 {
		return testkit.Solve(t, in, Algorithm,
			solve.Options{Iterations: 50, Workers: 1, Settings: settings}).Objective.Total
	}
	if ours, never := total(nil), total(map[string]string{"return": "1"}); ours >= never {
		t.Errorf("the default ends at %g, and without a return at %g", ours, never)
	}
}
