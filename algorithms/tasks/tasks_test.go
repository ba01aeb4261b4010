package tasks_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/algorithms/tasks"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

const joulesPerKWh = 3.6e6

func run(t *testing.T, in *instance.Instance, name string, settings map[string]string) *simulate.Result {
	t.Helper()
	policy, err := policies.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Simulate(t, in, policy, simulate.Options{Settings: settings})
}

// inTurn runs a way to migrate under round-robin, which leaves no VM to chance.
func inTurn(t *testing.T, in *instance.Instance, migration string, settings map[string]string) *simulate.Result {
	t.Helper()
	all := map[string]string{"migration": migration}
	maps.Copy(all, settings)
	return run(t, in, "round-robin", all)
}

// expect compares the VM, the start and the end of each task.
func expect(t *testing.T, r *simulate.Result, want ...[3]float64) {
	t.Helper()
	var got [][3]float64
	for _, run := range r.Tasks.Runs {
		got = append(got, [3]float64{float64(run.VM), run.Start, run.End})
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		t.Errorf("%s: %s", r.Policy, diff)
	}
}

// pair has a slow, cheap VM on one host and a fast, dear one on another. A host draws 100 W and 10 W for each unit of cpu.
func pair(t *testing.T, rest string) *instance.Instance {
	t.Helper()
	return testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}},
		"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10, "net": 10}, "power": "p", "boot_seconds": 5}],
		"vms": [{"id": "slow", "demand": {"cpu": 1, "net": 2}, "host": "h-1", "price": 1}, {"id": "fast", "demand": {"cpu": 4, "net": 2}, "host": "h-2", "price": 8}], `+rest+`}`)
}

func TestSchedulesStepByStep(t *testing.T) {
	in := pair(t, `"execution": {"transfer_price": 0.5}, "tasks": [
		{"arrival": 0, "length": 8, "size": 4}, {"arrival": 1, "length": 8, "deadline": 3}, {"arrival": 2, "length": 4, "deadline": 5}]`)

	r := run(t, in, "round-robin", nil)
	expect(t, r, [3]float64{0, 0, 10}, [3]float64{1, 1, 3}, [3]float64{0, 10, 14})
	testkit.Near(t, "energy", r.Energy*joulesPerKWh, 2*14*100+14*10+2*40)
	testkit.Near(t, "the bound", r.LowerBound*joulesPerKWh, 20*20)
	testkit.Near(t, "cost", r.Tasks.Cost, 14*1+2*8+4*0.5)
	testkit.Near(t, "mean response", r.Tasks.MeanResponse, (10+2+12)/3.0)
	testkit.Near(t, "worst response", r.Tasks.WorstResponse, 12)
	testkit.Near(t, "on time", *r.Tasks.OnTime, 0.5)

	// The third task waits for whichever VM is free first.
	expect(t, run(t, in, "throttled", nil), [3]float64{0, 0, 10}, [3]float64{1, 1, 3}, [3]float64{1, 3, 4})

	// Finish time, price and load, weighed 2 : 1 : 1 as shares of the larger of the two:
	// the first task scores 0.5 + 0.25 × 10/32 on slow and 0.5 × 4/10 + 0.25 on fast;
	// the second 0.5 + 0.25 × 8/16 on slow and 0.5 × 5/8 + 0.25 + 0.25 on fast;
	// the third 0.5 + 0.25 × 4/8 + 0.25 on slow and 0.5 × 3/11 + 0.25 + 0.25 × 2/7 on fast.
	expect(t, run(t, in, "mqlb", nil), [3]float64{1, 0, 4}, [3]float64{0, 1, 9}, [3]float64{1, 4, 5})
}

func TestDeadlineStartsOnlyWhatItMust(t *testing.T) {
	in := pair(t, `"execution": {"boot_seconds": 2}, "tasks": [
		{"arrival": 0, "length": 8, "deadline": 100}, {"arrival": 1, "length": 40, "deadline": 100}, {"arrival": 2, "length": 1, "deadline": 12},
		{"arrival": 50, "length": 4, "deadline": 51}]`)
	r := run(t, in, "deadline", map[string]string{"linger": "3"})

	// The fast VM keeps its host on for less long. The second task joins it, the third is only in time on the other,
	// and the last, which finds both switched off again, is in time nowhere.
	expect(t, r, [3]float64{1, 7, 9}, [3]float64{1, 9, 19}, [3]float64{0, 9, 10}, [3]float64{1, 57, 58})
	testkit.Near(t, "energy", r.Energy*joulesPerKWh, 100*(22+11+8)+40*13+10*1)
	testkit.Near(t, "on time", *r.Tasks.OnTime, 0.75)
}

func TestBandwidthIsTheMeanOfThePath(t *testing.T) {
	in := pair(t, `"graph": {"switches": ["users", "core"], "links": [{"a": "users", "b": "core", "bandwidth": 2}, {"a": "core", "b": "h", "bandwidth": 6}]},
		"tasks": [{"arrival": 0, "length": 12, "size": 12, "from": "users"}]`)
	// The paper's effective speed is 1 × 4 ÷ (1 + 4).
	expect(t, run(t, in, "round-robin", nil), [3]float64{0, 0, 12 / 0.8})
}

func TestFaultsStepByStep(t *testing.T) {
	const task = `"execution": {"migration_seconds": 2}, "tasks": [{"arrival": 0, "length": 20}], `
	slowed := pair(t, task+`"faults": [{"host": "h-1", "at": 4, "seconds": 100, "speed": 0.25}]`)
	r := run(t, slowed, "round-robin", nil)
	expect(t, r, [3]float64{0, 0, 4 + 16/0.25})
	testkit.Near(t, "SLA violation", r.Withheld, 64*0.75/68)

	// At the first check the node has worked at 55 % of its speed, which is slow.
	r = inTurn(t, slowed, "restart", nil)
	expect(t, r, [3]float64{1, 10, 15})
	if r.Migrations != 1 || r.Tasks.Restarts != 1 {
		t.Errorf("%d migrations and %d restarts", r.Migrations, r.Tasks.Restarts)
	}
	expect(t, inTurn(t, slowed, "restart", map[string]string{"high": "0.5"}), [3]float64{1, 20, 25})

	r = run(t, pair(t, task+`"faults": [{"host": "h-1", "at": 4, "seconds": 30}]`), "round-robin", nil)
	expect(t, r, [3]float64{0, 34, 54})
	testkit.Near(t, "energy", r.Energy*joulesPerKWh, 100*54+110*24)
	testkit.Near(t, "cost", r.Tasks.Cost, 24)

	gone := pair(t, task+`"faults": [{"host": "h-1", "at": 4}]`)
	expect(t, run(t, gone, "round-robin", nil), [3]float64{1, 4, 9})
	expect(t, inTurn(t, gone, "restart", nil), [3]float64{1, 10, 15})
	expect(t, inTurn(t, gone, "reallocate", nil), [3]float64{0, 12, 32})

	r = inTurn(t, pair(t, task+`"faults": [{"host": "h", "at": 4}]`), "restart", nil)
	if r.Tasks.Unfinished != 1 || r.Status != "partial" || len(r.Notes) != 1 {
		t.Errorf("%s with %d unfinished tasks and the notes %q", r.Status, r.Tasks.Unfinished, r.Notes)
	}
	// The first host is still taken for slow when the second fails.
	twice := pair(t, task+`"faults": [{"host": "h-1", "at": 0, "seconds": 11, "speed": 0.5}, {"host": "h-2", "at": 12}]`)
	expect(t, inTurn(t, twice, "restart", nil), [3]float64{0, 20, 40})
}

func TestNPFRKeepsHostsBetweenItsThresholds(t *testing.T) {
	// h-1 is at 90 %, h-2 at 30 % and h-3 at 10 %. One VM leaves the first, and c the last.
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}}, "execution": {"migration_seconds": 1},
		"hosts": [{"id": "h", "count": 4, "capacity": {"cpu": 100}, "power": "p"}], "vms": [
		{"id": "a", "demand": {"cpu": 30}, "count": 3, "host": "h-1"}, {"id": "c", "demand": {"cpu": 10}, "host": "h-3"},
		{"id": "d", "demand": {"cpu": 30}, "host": "h-2"}], "tasks": [{"arrival": 0, "length": 3000}, {"arrival": 0, "length": 3000},
		{"arrival": 0, "length": 3000}, {"arrival": 0, "length": 1000}, {"arrival": 0, "length": 3000}]}`)
	for migration, want := range map[string]int{"npfr": 2, "restart": 0} {
		if r := inTurn(t, in, migration, nil); r.Migrations != want || r.Tasks.Restarts != 0 {
			t.Errorf("%s: %d migrations and %d restarts, want %d and 0", migration, r.Migrations, r.Tasks.Restarts, want)
		}
	}
	slowed := pair(t, `"tasks": [{"arrival": 0, "length": 20}], "faults": [{"host": "h-1", "at": 4, "seconds": 100, "speed": 0.25}]`)
	expect(t, inTurn(t, slowed, "npfr", nil), [3]float64{1, 10, 15})
}

func TestNPFRSavesEnergyWithoutFaults(t *testing.T) {
	in := testkit.Generated(t, "npfr", 80, 1, map[string]string{"uptime": "0"})
	ours, still := run(t, in, "npfr", nil), run(t, in, "random", nil)
	packed := run(t, in, "random", map[string]string{"migration": "repack"})
	if ours.Energy > 0.8*min(still.Energy, packed.Energy) || still.Withheld != 0 || packed.Migrations <= ours.Migrations {
		t.Errorf("%g kWh, %g without migration and %g with repacking", ours.Energy, still.Energy, packed.Energy)
	}
	for i, task := range ours.Tasks.Runs {
		if task.VM != still.Tasks.Runs[i].VM {
			t.Fatalf("task %d meets another VM without migration", i)
		}
	}
}

func TestAGroupIsReallocatedToAHostThatMustBoot(t *testing.T) {
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 1, "max": 2}}, "hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 2}, "power": "p", "boot_seconds": 100}],
		"vms": [{"id": "v", "count": 2, "demand": {"cpu": 1}}], "rules": [{"kind": "together", "vms": ["v"]}],
		"tasks": [{"arrival": 0, "length": 8}], "faults": [{"host": "h-1", "at": 5}]}`)
	expect(t, inTurn(t, in, "reallocate", nil), [3]float64{0, 10 + 100 + 30, 148})
}

func TestTasksWithoutDeadlinesShareARunningHost(t *testing.T) {
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 1, "max": 2}}, "hosts": [{"id": "h", "capacity": {"cpu": 2}, "power": "p"}],
		"vms": [{"id": "v", "count": 2, "demand": {"cpu": 1}}], "tasks": [{"arrival": 0, "length": 8}, {"arrival": 1, "length": 5}]}`)
	expect(t, run(t, in, "deadline", nil), [3]float64{0, 0, 8}, [3]float64{1, 1, 6})
}

func TestNPFRPassesOverAnIdleNodeThatIsDueToFail(t *testing.T) {
	// Faults come almost surely after 1,000 s. h-3 has just recovered from a listed one, and so counts as new.
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 1, "max": 2}}, "hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 1}, "power": "p"}],
		"vms": [{"id": "v", "count": 3, "demand": {"cpu": 1}}], "tasks": [{"arrival": 941, "length": 10}],
		"execution": {"random_faults": {"shape": 100, "scale": 1000, "seconds": 1}},
		"faults": [{"host": "h-1", "at": 942, "seconds": 50}, {"host": "h-3", "at": 900, "seconds": 1}]}`)
	expect(t, inTurn(t, in, "restart", map[string]string{"risk": "0.001"}), [3]float64{2, 950, 960})
}

// erlangC returns the mean response time of an M/M/c queue with a mean service time of 1.
func erlangC(servers int, rate float64) float64 {
	term, sum := 1.0, 0.0
	for k := range servers {
		sum, term = sum+term, term*rate/float64(k+1)
	}
	term /= 1 - rate/float64(servers)
	return 1 + term/(sum+term)/(float64(servers)-rate)
}

func TestResponseTimesAgreeWithQueueingTheory(t *testing.T) {
	const count, batches = 100_000, 20
	for servers, rate := range map[int]float64{1: 0.7, 4: 3.2} {
		in := testkit.Parse(t, fmt.Sprintf(`{"power_curves": {"p": {"idle": 1, "max": 2}}, "hosts": [{"id": "h", "capacity": {"cpu": 4}, "power": "p"}],
			"vms": [{"id": "v", "count": %d, "demand": {"cpu": 1}}], "tasks": [{"arrival": 0, "length": 1}]}`, servers))
		random, now := rand.New(rand.NewPCG(uint64(servers), 0)), 0.0
		in.Workload.Tasks = nil
		for range count {
			now += random.ExpFloat64() / rate
			in.Workload.Tasks = append(in.Workload.Tasks,
				instance.Task{Arrival: now, Length: random.ExpFloat64(), Origin: instance.None})
		}
		r := run(t, in, "throttled", nil)
		// Neighboring tasks wait alike, so the sampling error comes from the means of long batches.
		means := make([]float64, batches)
		for i, run := range r.Tasks.Runs {
			means[i*batches/count] += (run.End - in.Workload.Tasks[i].Arrival) * batches / count
		}
		floats.AddConst(-r.Tasks.MeanResponse, means)
		got, want, deviation := r.Tasks.MeanResponse, erlangC(servers, rate),
			floats.Norm(means, 2)/math.Sqrt(batches*(batches-1))
		t.Logf("M/M/%d: %.3f ± %.3f, in theory %.3f", servers, got, deviation, want)
		if math.Abs(got-want) > 3*deviation || deviation > want/30 {
			t.Fail()
		}
	}
}

// troubled returns a random instance with tasks and all kinds of faults, or nil.
func troubled(t *testing.T, seed int) *instance.Instance {
	t.Helper()
	random, spec := rand.New(rand.NewPCG(uint64(seed), 1)), testkit.SimulatedSpec(t, seed, testkit.Shape{VMs: 10, Hosts: 5})
	in, err := spec.Build()
	if err != nil || in.CPU == instance.None || !in.CanPrice(instance.Power) {
		return nil
	}
	var list []instance.TaskSpec
	for range 60 {
		task := instance.TaskSpec{Arrival: float64(random.IntN(200)),
			Length: (1 + 20*random.Float64()) * (0.01 + in.HostTypes[0].Capacity[in.CPU]/4)}
		task.Deadline = float64(random.IntN(2)) * (task.Arrival + 1 + 50*random.Float64())
		list = append(list, task)
	}
	for range random.IntN(8) {
		spec.Faults = append(spec.Faults, instance.FaultSpec{
			Host: in.Hosts[random.IntN(len(in.Hosts))].ID, At: float64(random.IntN(200)),
			Seconds: float64(25 * random.IntN(3)), Speed: 0.1 * float64(random.IntN(2)*random.IntN(10)),
		})
	}
	spec.Tasks, spec.Execution = slices.Values(list), instance.Execution{Variation: 0.2,
		BootSeconds: float64(random.IntN(3)), MigrationSeconds: float64(1 + random.IntN(20))}
	if seed%3 > 0 {
		spec.Execution.RandomFaults = &instance.RandomFaults{Shape: 1.5,
			Scale: 100, Seconds: 15, Slowdowns: 0.5, Speed: 0.3}
	}
	in, err = spec.Build()
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestEveryTaskEndsOnceWhateverFails(t *testing.T) {
	all, restarts, unfinished := tasks.Policies(algorithms.All()), 0, 0
	migrations := []string{"none", "npfr", "restart", "reallocate", "repack"}
	for seed := range 400 {
		in := troubled(t, seed)
		if in == nil {
			continue
		}
		policy, ends := all[seed%len(all)], make([]int, len(in.Workload.Tasks))
		options := simulate.Options{Seed: seed,
			Settings: map[string]string{"migration": migrations[seed/len(all)%len(migrations)]}}
		if seed%50 == 0 {
			options.Settings["times"] = "rsbp"
		}
		r := testkit.Simulate(t, in, counting(policy, ends), options)
		checkRuns(t, in, r, ends)
		again := testkit.Simulate(t, in, policy, options)
		again.Seconds = r.Seconds
		if !cmp.Equal(r, again) {
			t.Errorf("a second run differs: %s", cmp.Diff(r, again))
		}
		restarts, unfinished = restarts+r.Tasks.Restarts, unfinished+r.Tasks.Unfinished
		if t.Failed() {
			t.Fatalf("seed %d, %s with %v", seed, policy.Name, options.Settings)
		}
	}
	if restarts < 1000 || unfinished < 20 {
		t.Errorf("only %d restarts and %d unfinished tasks were tested", restarts, unfinished)
	}
}

// counting returns a policy that also counts how often each task ends.
func counting(policy simulate.Policy, ends []int) simulate.Policy {
	prepare := policy.Prepare
	policy.Prepare = func(values solve.Parameters, model simulate.Model) simulate.Behavior {
		b := prepare(values, model)
		newScheduler := b.NewScheduler
		b.NewScheduler = func(c *simulate.Cluster) simulate.Scheduler {
			s := newScheduler(c)
			finished := s.Finished
			s.Finished = func(task, v int32, seconds float64) { ends[task]++; finished(task, v, seconds) }
			return s
		}
		return b
	}
	return policy
}

func checkRuns(t *testing.T, in *instance.Instance, r *simulate.Result, ends []int) {
	t.Helper()
	finished := 0
	for i, run := range r.Tasks.Runs {
		finished += ends[i]
		if ends[i] > 1 || run.Finished != (ends[i] == 1) {
			t.Errorf("task %d ended %d times: %+v", i, ends[i], run)
		}
		if run.Finished && (run.Start < in.Workload.Tasks[i].Arrival || run.End <= run.Start || run.End > r.Duration) {
			t.Errorf("task %d ran %+v", i, run)
		}
		for _, other := range r.Tasks.Runs[:i] {
			if run.Finished && other.Finished && run.VM == other.VM && run.Start < other.End && other.Start < run.End {
				t.Errorf("%+v and %+v overlap", run, other)
			}
		}
		forGood := slices.ContainsFunc(in.Workload.Faults, func(f instance.Fault) bool {
			return f.Seconds == 0 && f.Speed == 0
		})
		if !run.Finished && !forGood && run.Restarts < 100 && r.Tasks.Finished > 0 {
			t.Errorf("task %d was given up for no reason", i)
		}
	}
	if finished != r.Tasks.Finished || finished+r.Tasks.Unfinished != len(ends) {
		t.Errorf("%d tasks ended, but the summary is %+v", finished, r.Tasks)
	}
	joules := 0.0
	for i, watts := range r.Series.Watts {
		joules += watts * min(r.Series.Interval, r.Duration-float64(i)*r.Series.Interval)
	}
	if math.Abs(joules-r.Energy*joulesPerKWh) > 1e-5*(joules+r.Duration) || r.Energy < r.LowerBound*(1-1e-9) {
		t.Errorf("the series adds up to %g kWh, the energy is %g and the bound %g",
			joules/joulesPerKWh, r.Energy, r.LowerBound)
	}
}

func TestEnergyIsIdleDrawPlusWork(t *testing.T) {
	in := testkit.Generated(t, "mqlb", 30, 1, nil)
	for _, name := range []string{"mqlb", "throttled", "round-robin"} {
		r := run(t, in, name, nil)
		joules := 120 * r.Duration * float64(len(in.Hosts))
		for _, run := range r.Tasks.Runs {
			joules += (250 - 120) * in.Amount(run.VM, in.CPU) / 6000 * (run.End - run.Start)
		}
		testkit.Near(t, name+": energy", r.Energy*joulesPerKWh, joules)
	}
}

func TestPredictionsAreMadeBeforeTheRuns(t *testing.T) {
	// With a variation of 20 %, even the true mean misses by 16 % on average.
	r := run(t, testkit.Generated(t, "rsbp", 20, 1, map[string]string{"variation": "0.2", "tasks": "2000"}),
		"round-robin", map[string]string{"times": "rsbp"})
	if p := r.Tasks.Prediction; p.Runs < 1900 || p.MeanError < 0.15 || p.MeanError > 0.2 {
		t.Errorf("%+v", p)
	}
}
