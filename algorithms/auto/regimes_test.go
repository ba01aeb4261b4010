package auto_test

import (
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

// regime is an instance, the iterations for two workers, and the total that they must reach with all VMs placed.
type regime struct {
	name       string
	build      func(*testing.T) *instance.Instance
	iterations int
	ceiling    float64
	needs      []string // the operators without any one of which they do not
}

func generated(family string, vms int, settings ...string) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		named := map[string]string{}
		for i := 0; i < len(settings); i += 2 {
			named[settings[i]] = settings[i+1]
		}
		return testkit.Generated(t, family, vms, 1, named)
	}
}

func tight(seed int) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		return tightInstance(t, seed)
	}
}

func few(vms, types int) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		return fewPerHost(t, vms, types)
	}
}

var balance = map[instance.Term]float64{instance.Imbalance: 1, instance.Migrations: 0}

var regimes = []regime{
	{"perfect fits", generated("planted", 60, "per_host", "3"), 40, 0, nil},
	{"tight packing", generated("planted", 600, "per_host", "10"), 20, 0, nil},
	{"tight packing, large", generated("planted", 17000, "per_host", "10"), 6, 0, nil},
	{"mixed hosts", generated("cloud", 300, "sizes", "measured"), 30, 0, nil},
	{"mixed hosts, flavors", generated("cloud", 1500, "sizes", "flavors"), 20, 0, nil},
	{"mixed hosts, large", generated("cloud", 2500, "sizes", "measured"), 10, 0, nil},
	{"few VMs to a host", few(800, 80), 50, 0, nil},
	{"few VMs to a host, large", few(2000, 12), 80, 0, nil},
	{"running", generated("cloud", 400, "sizes", "measured", "running", "1"), 30, 0, nil},
	{"running, large", generated("cloud", 2500, "sizes", "measured", "running", "1"), 10, 0, nil},
	{"running, full", newCluster(40, 1).fill(0.75, 1).build, 40, 0, nil},
	{"traffic", generated("cloud", 300, "traffic", "1"), 30, 0, nil},
	{"traffic, large", generated("cloud", 2500, "traffic", "1"), 10, 0, nil},
	{"sites", generated("htes", 3000), 6, 0, nil},
	{"apart by zone", newCluster(60, 3).groups(instance.Apart, 3, 3, 0.85).build, 10, 0, nil},
	{"apart by zone, large", newCluster(1500, 3).groups(instance.Apart, 3, 3, 0.85).build, 4, 0, nil},
	{"apart by zone, full", newCluster(30, 3).groups(instance.Apart, 3, 3, 0.985).build, 20, 0, nil},
	{"together by rack", newCluster(160, 20).groups(instance.Together, 2, 30, 0.85).shuffled().build, 6, 0, nil},
	{"together by rack, large", newCluster(1500, 200).groups(instance.Together, 2, 30, 0.85).shuffled().build, 4, 0, nil},
	{"overloads", newCluster(60, 1).fill(0.3, 0.9).overload(15).build, 10, 0, nil},
	{"overloads, large", newCluster(400, 1).fill(0.3, 0.9).overload(80).build, 6, 0, nil},
	{"balance", newCluster(100, 1).fill(0.2, 0.95).weigh(balance).limit(25).build, 10, 0, nil},
	{"balance, large", newCluster(800, 1).fill(0.2, 0.95).weigh(balance).limit(150).build, 10, 0, nil},
	{"failover on few hosts", newCluster(90, 1).fill(0.1, 0.3).special(4).build, 20, 0, nil},
	{"failover in the last slots", newCluster(70, 1).desktops().build, 2, 0, nil},
	{"failover, running", newCluster(40, 1).fill(0.75, 1).failover().build, 60, 0, nil},
	{"failover, large", newCluster(250, 1).fill(0.6, 1).failover().build, 10, 0, nil},
	{"t686", tight(686), 30, 0, nil},
	{"t1353", tight(1353), 30, 0, nil},
	{"t1086", tight(1086), 20, 0, nil},
}
