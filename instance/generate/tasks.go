package generate

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

const tasksPerVM = 10

// taskParams declares what all families with tasks have.
func taskParams(load float64, own ...param.Spec) []param.Spec {
	return append([]param.Spec{
		{Name: "tasks", Usage: "number of tasks; 0 for 10 per VM", Max: instance.MaxTasks, Integer: true},
		{Name: "load", Usage: "the CPU that arriving tasks ask for, as a share of that of all VMs",
			Default: load, Min: 0.001, Max: 10},
		{Name: "variation", Usage: "standard deviation of a run time, as a share of its mean", Default: 0.05, Max: 1},
	}, own...)
}

func (r recipe) tasks() int {
	return cmp.Or(r.params.Int("tasks"), min(tasksPerVM*r.vms, instance.MaxTasks))
}

// poissonTasks yields tasks of a length between the two given, at the rate that gives the recipe's load on so much CPU.
func (r recipe) poissonTasks(cpu, shortest, longest float64,
	finish func(*rand.Rand, *instance.TaskSpec)) iter.Seq[instance.TaskSpec] {
	return func(yield func(instance.TaskSpec) bool) {
		rng, gap, now := r.random(arrivals), (shortest+longest)/2/(r.params.Float("load")*cpu), 0.0
		for range r.tasks() {
			now += gap * rng.ExpFloat64()
			task := instance.TaskSpec{Arrival: math.Round(now*1e4) / 1e4,
				Length: math.Round(between(rng, shortest, longest))}
			finish(rng, &task)
			if !yield(task) {
				return
			}
		}
	}
}

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// each yields n items.
func each[T any](n int, item func(i int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range n {
			if !yield(item(i)) {
				return
			}
		}
	}
}

var deadline = Family{
	Name:       "deadline",
	Summary:    "real-time tasks on a pool of VMs that start on demand, as in the RUV paper",
	DefaultVMs: 500,
	Params: taskParams(0.3, param.Spec{Name: "slack",
		Usage: "the latest deadline, in run times on the fastest VM; the earliest is 2", Default: 10, Min: 2, Max: 1000}),
	spec: deadlineSpec,
}

func deadlineSpec(r recipe) *instance.Spec {
	const staticShare, hostBoot, vmBoot = 0.8, 60, 15
	servers := []server{{"ML110-G4", []float64{3720, 4096, 1000}, staticShare * 117, 117},
		{"ML110-G5", []float64{5320, 4096, 1000}, staticShare * 135, 135}}
	sizes := [][]float64{{2500, 870, 100}, {2000, 1740, 100}, {1000, 1740, 100}, {500, 613, 100}}
	const meanCPU, fastest = 1500, 2500
	return &instance.Spec{
		Header: instance.Header{Curves: curvesOf(servers),
			Execution: instance.Execution{Variation: r.params.Float("variation"), BootSeconds: vmBoot}},
		Hosts: each(min(max(2, r.vms), maxHosts), func(h int) instance.HostSpec {
			s := servers[h%len(servers)]
			return instance.HostSpec{ID: numbered("host-", h),
				Capacity: amounts(cpuMemNet, s.capacity...), Power: s.name, BootSeconds: hostBoot}
		}),
		VMs: r.eachVM(cpuMemNet, func(_ *rand.Rand, v int, demand []float64) { copy(demand, sizes[v%len(sizes)]) }),
		Tasks: r.poissonTasks(meanCPU*float64(r.vms), 20_000, 200_000, func(rng *rand.Rand, t *instance.TaskSpec) {
			t.Size = math.Round(between(rng, 0, 400))
			t.Deadline = math.Ceil(t.Arrival + between(rng, 2, r.params.Float("slack"))*(t.Length/fastest+t.Size/100))
		}),
	}
}

var mqlb = Family{
	Name:       "mqlb",
	Summary:    "tasks from user groups on ten data centers with different links and prices, as in the MQLB paper",
	DefaultVMs: 300,
	Params: taskParams(0.3, param.Spec{Name: "users",
		Usage: "number of user groups", Default: 10, Min: 1, Max: 100, Integer: true}),
	spec: mqlbSpec,
}

func mqlbSpec(r recipe) *instance.Spec {
	const centers, meanCPU, hostLink = 10, 2000, 10_000
	speeds := []float64{1000, 2000, 3000} // of the three VMs of a host
	servers := []server{{"server", []float64{6000}, 120, 250}}
	hosts, users, rng := ceilDiv(r.vms, len(speeds)), r.params.Int("users"), r.random(network)
	var switches []string
	var links []instance.LinkSpec
	var tariffs []float64
	for c := range centers {
		switches, tariffs = append(switches, numbered("center-", c)), append(tariffs, hundredths(between(rng, 0.5, 1.5)))
		for u := range users {
			links = append(links, instance.LinkSpec{A: numbered("users-", u),
				B: switches[c], Bandwidth: 1000 * math.Round(between(rng, 1, 10))})
		}
	}
	switches = slices.AppendSeq(switches, each(users, func(u int) string { return numbered("users-", u) }))
	return &instance.Spec{
		Header: instance.Header{Curves: curvesOf(servers),
			Execution: instance.Execution{Variation: r.params.Float("variation"), TransferPrice: 1e-5}},
		Hosts: each(hosts, func(h int) instance.HostSpec {
			return instance.HostSpec{ID: numbered("host-", h),
				Capacity: amounts(cpuMem[:1], servers[0].capacity...), Power: servers[0].name}
		}),
		VMs: each(r.vms, func(v int) instance.VMSpec {
			h, cpu := v/len(speeds), speeds[v%len(speeds)]
			return instance.VMSpec{ID: vmID(v), Demand: amounts(cpuMem[:1], cpu),
				Host: numbered("host-", h), Price: tariffs[h%centers] * cpu / 1e5}
		}),
		Graph: &instance.GraphSpec{Switches: switches, Links: each(len(links)+hosts, func(i int) instance.LinkSpec {
			if h := i - len(links); h >= 0 {
				return instance.LinkSpec{A: numbered("host-", h), B: switches[h%centers], Bandwidth: hostLink}
			}
			return links[i]
		})},
		// The paper takes a task's length for the size of its data.
		Tasks: r.poissonTasks(meanCPU*float64(r.vms), 5000, 50_000, func(rng *rand.Rand, t *instance.TaskSpec) {
			t.Size, t.From = t.Length, switches[centers+rng.IntN(users)]
		}),
	}
}

var rsbp = Family{
	Name:       "rsbp",
	Summary:    "tasks of very different lengths on VMs that all differ, to predict run times on",
	DefaultVMs: 100,
	Params:     taskParams(0.1),
	spec:       rsbpSpec,
}

func rsbpSpec(r recipe) *instance.Spec {
	const vmsPerHost, slowest, fastest = 4, 250, 4000
	servers := []server{{"server", []float64{vmsPerHost * fastest, 0, vmsPerHost * 1000}, 150, 400}}
	return &instance.Spec{
		Header: instance.Header{Curves: curvesOf(servers),
			Execution: instance.Execution{Variation: r.params.Float("variation")}},
		Hosts: only(instance.HostSpec{
			ID: "host", Count: new(ceilDiv(r.vms, vmsPerHost)),
			Capacity: amounts(cpuMemNet, servers[0].capacity...), Power: servers[0].name,
		}),
		VMs: r.eachVM(cpuMemNet, func(rng *rand.Rand, _ int, demand []float64) {
			demand[0], demand[2] = math.Round(between(rng, slowest, fastest)), math.Round(between(rng, 100, 1000))
		}),
		Tasks: r.poissonTasks((slowest+fastest)/2*float64(r.vms),
			2000, 200_000, func(rng *rand.Rand, t *instance.TaskSpec) {
				t.Size = math.Round(between(rng, 0, 2000))
			}),
	}
}

var npfr = Family{
	Name:       "npfr",
	Summary:    "groups of tasks every 5 s on hosts that slow down and fail, as in the NPFR paper",
	DefaultVMs: 80,
	Params: taskParams(0.5,
		param.Spec{Name: "uptime", Usage: "scale of the Weibull distribution of a host's seconds without a fault; 0 for no faults",
			Default: 600, Max: 1e9},
		param.Spec{Name: "slowdowns", Usage: "share of the faults that only slow a host to 30 %", Default: 0.7, Max: 1}),
	spec: npfrSpec,
}

func npfrSpec(r recipe) *instance.Spec {
	const vmsPerHost, round, meanLength, meanVM = 8, 5, 10_000, 250
	speed := func(h int) float64 { return float64(1000 * (1 + h%3)) }
	execution := instance.Execution{Variation: r.params.Float("variation"), MigrationSeconds: 2}
	if uptime := r.params.Float("uptime"); uptime > 0 {
		execution.RandomFaults = &instance.RandomFaults{
			Shape: 1.5, Scale: max(uptime, 1), Seconds: 120, Slowdowns: r.params.Float("slowdowns"), Speed: 0.3,
		}
	}
	return &instance.Spec{
		Header: instance.Header{
			Curves:    []instance.Curve{{Name: "squared", Points: []float64{0, 250}, Exponent: 2}},
			Execution: execution,
		},
		Hosts: each(ceilDiv(r.vms, vmsPerHost), func(h int) instance.HostSpec {
			return instance.HostSpec{ID: numbered("host-", h),
				Capacity: amounts(cpuMem, speed(h), 10_240), Power: "squared"}
		}),
		VMs: each(r.vms, func(v int) instance.VMSpec {
			h := v / vmsPerHost
			return instance.VMSpec{ID: vmID(v),
				Demand: amounts(cpuMem, speed(h)/vmsPerHost, 128), Host: numbered("host-", h)}
		}),
		Tasks: func(yield func(instance.TaskSpec) bool) {
			rng, left := r.random(arrivals), r.tasks()
			perGroup := r.params.Float("load") * meanVM * float64(r.vms) * round / meanLength / 2
			for now := 0.0; left > 0; now += round {
				tasks := 0
				for range 1 + rng.IntN(3) {
					tasks += int(between(rng, 0.5, 1.5)*perGroup + rng.Float64())
				}
				for ; tasks > 0 && left > 0; tasks, left = tasks-1, left-1 {
					if !yield(instance.TaskSpec{Arrival: now, Length: math.Round(between(rng, 0.2, 1.8) * meanLength)}) {
						return
					}
				}
			}
		},
	}
}
