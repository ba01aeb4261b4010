package greedy_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

type placed = map[string]string

func expect(t *testing.T, algorithm solve.Algorithm, settings map[string]string, json string, want placed) {
	t.Helper()
	in := testkit.Parse(t, json)
	got := testkit.Solve(t, in, algorithm, solve.Options{Settings: settings})
	if diff := cmp.Diff(want, testkit.Named(in, got.Assignment)); diff != "" {
		t.Errorf("%s %v (-want +got):\n%s", algorithm.Name, settings, diff)
	}
}

func TestFitRules(t *testing.T) {
	const json = `{
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10}}],
		"vms": [{"id": "1", "demand": {"cpu": 1}}, {"id": "4", "demand": {"cpu": 4}},
		        {"id": "5", "demand": {"cpu": 5}}, {"id": "7", "demand": {"cpu": 7}}]}`
	expect(t, greedy.FirstFit, nil, json, placed{"1": "h-1", "4": "h-1", "5": "h-1", "7": "h-2"})
	expect(t, greedy.FirstFitDecreasing, nil, json, placed{"7": "h-1", "5": "h-2", "4": "h-2", "1": "h-1"})
	expect(t, greedy.BestFitDecreasing, nil, json, placed{"7": "h-1", "5": "h-2", "4": "h-2", "1": "h-2"})
}

func TestSpreadRules(t *testing.T) {
	const json = `{
		"hosts": [{"id": "cores", "capacity": {"cpu": 10, "mem": 2}}, {"id": "memory", "capacity": {"cpu": 2, "mem": 10}},
		          {"id": "both", "capacity": {"cpu": 8, "mem": 8}}],
		"vms": [{"id": "v", "demand": {"cpu": 1, "mem": 1}}]}`
	expect(t, greedy.FCFS, nil, json, placed{"v": "cores"})
	expect(t, greedy.MostMemory, nil, json, placed{"v": "memory"})
	expect(t, greedy.GRD, nil, json, placed{"v": "both"})
}

// The VM adds 0.2 × 100 = 20 W to "steep", 10 W to "flat", and 5 W to "asleep" on top of its idle 50.
func TestMBFDCountsIdleDraw(t *testing.T) {
	expect(t, greedy.MBFD, nil, `{
		"power_curves": {"steep": {"idle": 50, "max": 150}, "flat": {"idle": 200, "max": 250}, "low": {"idle": 50, "max": 75}},
		"hosts": [{"id": "asleep", "capacity": {"cpu": 10}, "power": "low"},
		          {"id": "steep", "capacity": {"cpu": 10}, "power": "steep", "always_on": true},
		          {"id": "flat", "capacity": {"cpu": 10}, "power": "flat", "always_on": true}],
		"vms": [{"id": "v", "demand": {"cpu": 2}}]}`, placed{"v": "flat"})
}

// With the largest peak at 200 W, W = (free share − smallest free share) × (2/3 cpu + 1/3 mem), and a VM of (2, 2):
//
//	host    before      after       Δpower            W before → after   0.8 Δpower + 0.2 ΔW
//	lean    (0.4, 0.1)  (0.6, 0.3)  6/200 = 0.03      0.09 → 0.15        0.036
//	even    (0.3, 0.3)  (0.5, 0.5)  8/200 = 0.04      0 → 0              0.032
//	asleep  (0, 0)      (0.2, 0.2)  76/200 = 0.38     0 → 0              0.304
func TestECRWMWorkedExample(t *testing.T) {
	const json = `{
		"power_curves": {"small": {"idle": 70, "max": 100}, "large": {"idle": 160, "max": 200}},
		"hosts": [{"id": "asleep", "capacity": {"cpu": 10, "mem": 10}, "power": "small"},
		          {"id": "lean", "capacity": {"cpu": 10, "mem": 10}, "power": "small"},
		          {"id": "even", "capacity": {"cpu": 10, "mem": 10}, "power": "large"}],
		"vms": [{"id": "a", "demand": {"cpu": 4, "mem": 1}, "host": "lean"}, {"id": "b", "demand": {"cpu": 3, "mem": 3}, "host": "even"},
		        {"id": "v", "demand": {"cpu": 2, "mem": 2}}]}`
	expect(t, greedy.ECRWM, nil, json, placed{"a": "lean", "b": "even", "v": "even"})
	// The two prices meet at α = 6/7.
	expect(t, greedy.ECRWM, map[string]string{"alpha": "0.85"}, json, placed{"a": "lean", "b": "even", "v": "even"})
	expect(t, greedy.ECRWM, map[string]string{"alpha": "0.86"}, json, placed{"a": "lean", "b": "even", "v": "lean"})
}

func TestECRWMBreaksTiesByFreeRoom(t *testing.T) {
	expect(t, greedy.ECRWM, nil, `{
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10}}],
		"vms": [{"id": "a", "demand": {"cpu": 7}}, {"id": "b", "demand": {"cpu": 4}}, {"id": "c", "demand": {"cpu": 1}}]}`,
		placed{"a": "h-1", "b": "h-2", "c": "h-2"})
}

// VM v of (2, 1, 1) would leave h-1 at (0.4, 0.4, 0.7), with mean 0.5 and variance 0.02, and h-2 at
// (0.5, 0.3, 0.4), with mean 0.4 and variance 0.0067. Without a weight on net the variances are 0 and 0.01.
// No active host has room for w, so it wakes one.
func TestRUVWorkedExample(t *testing.T) {
	const json = `{
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10, "mem": 10, "net": 10}}],
		"vms": [{"id": "a", "demand": {"cpu": 2, "mem": 3, "net": 6}, "host": "h-1"},
		        {"id": "b", "demand": {"cpu": 3, "mem": 2, "net": 3}, "host": "h-2"},
		        {"id": "v", "demand": {"cpu": 2, "mem": 1, "net": 1}}, {"id": "w", "demand": {"cpu": 9}}]}`
	expect(t, greedy.RUV, nil, json, placed{"a": "h-1", "b": "h-2", "v": "h-2", "w": "h-3"})
	expect(t, greedy.RUV, map[string]string{"net": "0"}, json, placed{"a": "h-1", "b": "h-2", "v": "h-1", "w": "h-3"})
}

func TestRandomIsUniformOverTheHostsThatFit(t *testing.T) {
	const runs = 600
	in := testkit.Parse(t, `{
		"hosts": [{"id": "small", "count": 13, "capacity": {"cpu": 1}}, {"id": "large", "count": 3, "capacity": {"cpu": 2}}],
		"vms": [{"id": "v", "demand": {"cpu": 2}}]}`)
	times := map[int32]int{}
	for seed := range runs {
		times[testkit.Solve(t, in, greedy.Random, solve.Options{Seed: seed}).Assignment[0]]++
	}
	for h := int32(13); h < 16; h++ {
		if math.Abs(float64(times[h])-runs/3) > 45 {
			t.Errorf("host %d was picked in %d of %d runs", h, times[h], runs)
		}
	}
}
