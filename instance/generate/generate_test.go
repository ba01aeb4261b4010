package generate_test

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/generate"
	"github.com/vmpack/vmpack/internal/testkit"
)

type settings = map[string]string

var busyCloud = settings{"sizes": "measured", "running": "0.9",
	"pinned": "0.2", "drain": "0.1", "rules": "0.5", "traffic": "1"}

func spec(t testing.TB, name string, vms int, seed int, set settings) *instance.Spec {
	t.Helper()
	family, err := generate.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	s, err := family.Spec(vms, seed, set)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func build(t *testing.T, s *instance.Spec) *instance.Instance {
	t.Helper()
	in, err := s.Build()
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func text(t *testing.T, s *instance.Spec) string {
	t.Helper()
	var json strings.Builder
	if err := s.WriteJSON(&json); err != nil {
		t.Fatal(err)
	}
	return json.String()
}

// column returns every VM's demand of a resource.
func column(in *instance.Instance, r int) []float64 {
	amounts := make([]float64, len(in.VMs))
	for v := range amounts {
		amounts[v] = in.Amount(int32(v), r)
	}
	return amounts
}

// extremes returns the defaults, and each parameter in turn at each end of its range.
func extremes(family generate.Family) []settings {
	all := []settings{nil}
	for _, p := range family.Params {
		values := p.Choices
		if values == nil {
			values = []string{fmt.Sprint(p.Min), fmt.Sprint(min(p.Max, 250))}
		}
		for _, value := range values {
			all = append(all, settings{p.Name: value})
		}
	}
	return all
}

func TestEverySettingGivesAValidInstance(t *testing.T) {
	for _, family := range generate.Families() {
		for _, set := range extremes(family) {
			for _, vms := range []int{1, 2, 137} {
				t.Run(fmt.Sprint(family.Name, set, vms), func(t *testing.T) {
					if in := build(t, spec(t, family.Name, vms, 1, set)); len(in.VMs) != vms || len(in.Oversized) > 0 {
						t.Errorf("%d VMs, of which these fit no host: %v", len(in.VMs), in.Oversized)
					}
				})
			}
		}
	}
}

func TestSeedDecidesTheInstance(t *testing.T) {
	for _, family := range generate.Families() {
		name, set := family.Name, map[string]settings{"cloud": busyCloud}[family.Name]
		s := spec(t, name, 200, 1, set)
		first := text(t, s)
		if text(t, s) != first || text(t, spec(t, name, 200, 1, set)) != first {
			t.Errorf("%s: one seed gives different instances", name)
		}
		built := build(t, s)
		other := build(t, spec(t, name, 200, 2, set))
		other.Name = built.Name
		if testkit.Diff(built, other) == "" {
			t.Errorf("%s: two seeds give the same instance", name)
		}
		read, err := instance.Read(strings.NewReader(first), name)
		if err != nil {
			t.Fatal(err)
		}
		if diff := testkit.Diff(built, read); diff != "" {
			t.Errorf("%s: the file differs from the built instance:\n%s", name, diff)
		}
	}
}

func TestWrongArguments(t *testing.T) {
	family := generate.Families()[0]
	_, unknownFamily := generate.Lookup("clod")
	_, noVMs := family.Spec(0, 1, nil)
	_, unknownParam := family.Spec(1, 1, settings{"color": "red"})
	for want, err := range map[string]error{`did you mean "cloud"`: unknownFamily,
		"from 1 to": noVMs, `"color"`: unknownParam} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGaoHasTheChosenCorrelationAndMean(t *testing.T) {
	for _, want := range []float64{-0.75, -0.3, 0, 0.75} {
		in := build(t, spec(t, "gao", 10_000, 1, settings{"correlation": fmt.Sprint(want), "mean": "45"}))
		cpu, mem := column(in, 0), column(in, 1)
		got, cpuMean, memMean := stat.Correlation(cpu, mem, nil), stat.Mean(cpu, nil), stat.Mean(mem, nil)
		if math.Abs(got-want) > 0.03 || math.Abs(cpuMean-45) > 1 || math.Abs(memMean-45) > 1 {
			t.Errorf("correlation %.3f and means %.1f and %.1f, want %g and 45", got, cpuMean, memMean, want)
		}
	}
}

// packs reports whether the VMs from v on fit into the room that is left on the hosts.
func packs(in *instance.Instance, v int32, room [][2]float64) bool {
	if int(v) == len(in.VMs) {
		return true
	}
	for h, before := range room {
		room[h] = [2]float64{before[0] - in.Amount(v, 0), before[1] - in.Amount(v, 1)}
		if min(room[h][0], room[h][1]) >= 0 && packs(in, v+1, room) {
			return true
		}
		room[h] = before
	}
	return false
}

func TestPlantedFillsItsOptimumExactly(t *testing.T) {
	const vms, optimum = 11, 3
	for seed := range 10 {
		in := build(t, spec(t, "planted", vms, seed, settings{"per_host": "4", "resources": "2"}))
		for r := range in.Resources {
			if total := stat.Mean(column(in, r), nil) * vms; math.Round(total) != optimum*1000 {
				t.Errorf("seed %d: the demands of resource %d sum to %g", seed, r, total)
			}
		}
		if !packs(in, 0, [][2]float64{{1000, 1000}, {1000, 1000}, {1000, 1000}}) {
			t.Errorf("seed %d: the VMs do not fit %d hosts", seed, optimum)
		}
	}
}

func TestHTESHasThePapersSize(t *testing.T) {
	for _, topology := range []string{"waxman", "barabasi-albert"} {
		in := build(t, spec(t, "htes", 500, 1, settings{"topology": topology}))
		_, cutOff := in.Graph.CutOffHost()
		if got, want := fmt.Sprint(len(in.Sites), len(in.Hosts), in.Graph.Nodes(), cutOff),
			"10 1000 1200 false"; got != want {
			t.Errorf("%s: sites, hosts, nodes and whether one is cut off: got %s, want %s", topology, got, want)
		}
		for _, rule := range in.Rules {
			for _, v := range rule.VMs {
				if site := in.VMs[v].Site; site == instance.None || site != in.VMs[rule.VMs[0]].Site {
					t.Fatalf("%s: the VMs %v of one user have no common nearest site", topology, rule.VMs)
				}
			}
		}
	}
}

func TestRunningCloudCanBeRepaired(t *testing.T) {
	in := build(t, spec(t, "cloud", 2000, 1, busyCloud))
	loads, pinned := map[[2]int]int64{}, 0
	for v, vm := range in.VMs {
		if vm.Current == instance.None {
			continue
		}
		for r, demand := range in.Demand(int32(v)) {
			key := [2]int{int(vm.Current), r}
			loads[key] += demand
			if loads[key] > in.TypeOf(vm.Current).Limit[r] {
				t.Fatalf("host %d is overloaded", vm.Current)
			}
		}
		if vm.Pinned {
			pinned++
			if in.Hosts[vm.Current].State == instance.Drain {
				t.Errorf("%s is pinned to a draining host", vm.ID)
			}
		}
	}
	for _, rule := range in.Rules {
		for _, v := range rule.VMs {
			if in.VMs[v].Pinned {
				t.Errorf("%s is pinned and in a rule", in.VMs[v].ID)
			}
		}
	}
	if pinned == 0 || len(in.Rules) == 0 || len(in.Traffic) == 0 || in.Hops(0, int32(len(in.Hosts)-1)) != 6 {
		t.Errorf("%d pins, %d rules, %d flows, %d hops across",
			pinned, len(in.Rules), len(in.Traffic), in.Hops(0, int32(len(in.Hosts)-1)))
	}
}

func BenchmarkWriteMillion(b *testing.B) {
	for _, family := range generate.Families() {
		b.Run(family.Name, func(b *testing.B) {
			for b.Loop() {
				if err := spec(b, family.Name, 1_000_000, 1, nil).WriteJSON(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
