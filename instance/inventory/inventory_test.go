package inventory_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/inventory"
)

func files(contents ...string) (files []inventory.File) {
	for i, content := range contents {
		files = append(files, inventory.File{Reader: strings.NewReader(content), Name: fmt.Sprint("file", i+1)})
	}
	return files
}

// outcome returns an import as text: its instance and its notes, or its error.
func outcome(imported *inventory.Import, err error) string {
	var text strings.Builder
	if err == nil {
		err = imported.Spec.WriteJSON(&text)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return text.String() + strings.Join(imported.Notes, "\n")
}

func expect(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("missing %s in:\n%s", want, got)
		}
	}
}

const (
	vHost    = "Host,Cluster,# Cores,# Memory,Speed,CPU usage %,in Maintenance Mode,HT Active\n"
	vInfo    = "VM,Powerstate,CPUs,Memory,Host,Cluster rule(s),Cluster rule name(s)\n"
	twoHosts = "a,C,4,100,1000,50,False,True\nb,C,4,100,1000,10,False,True\n"
)

func TestRVTools(t *testing.T) {
	type options = inventory.Options
	for _, test := range []struct {
		name, hosts, vms string
		opts             options
		wants            []string
	}{
		{"a host's reading is shared", twoHosts, "x,poweredOn,1,10,a\ny,poweredOn,3,10,a\nz,poweredOff,,,b\n", options{},
			[]string{`{"cpu": 500, "vcpu": 1,`, `{"cpu": 1500, "vcpu": 3,`,
				`"dormant": ["z"]`, `"overcommit": {"cpu": 0.8}`}},
		{"the fullest host sets the ratios", "a,C,4,100,1000,90\n", "x,poweredOn,4,60,a\ny,poweredOn,3,60,a\n", options{},
			[]string{`"overcommit": {"cpu": 0.9, "vcpu": 1.75, "mem": 1.2}`, "vcpu up to 1.75 per core"}},
		{"flags set them", twoHosts, "x,poweredOn,1,10,a\n",
			options{Ratios: map[string]float64{"vcpu": 4}, Headroom: map[string]float64{"cpu": 0.1, "mem": 0.25}},
			[]string{`"overcommit": {"cpu": 0.9, "vcpu": 4, "mem": 0.75}`}},
		{"a VM wider than the cores", twoHosts, "x,poweredOn,8,10,a\n", options{},
			[]string{`"b", "capacity": {"cpu": 4000, "vcpu": 8, "mem": 100}, "overcommit": {"cpu": 0.8},`}},
		{"maintenance", "a,C,4,100,1000,5,True\nb,C,4,100,1000,5\n", "x,poweredOn,4,10,a\ny,poweredOn,4,10,b\n", options{},
			[]string{`"state": "drain"`, "vcpu up to 2 per core (what it takes to empty"}},
		{"no readings", "a,C,4,100\n", "x,poweredOn,2,10,a\n", options{}, []string{`"demand": {"cpu": 2, "mem": 10}`}},
		{"rules", twoHosts, "x,poweredOn,1,1,a,\"Anti Affinity, Affinity\",\"r, s\"\ny,poweredOn,1,1,b,anti-affinity,r\nz,poweredOn,1,1,a,Affinity,s\n", options{},
			[]string{`{"kind": "apart", "vms": ["x", "y"]}`, `{"kind": "together", "vms": ["x", "z"]}`}},
		{"unreadable rules", twoHosts,
			"x,poweredOn,1,1,a,Anti Affinity,\"r,s\"\ny,poweredOn,1,1,b,Anti Affinity,r\n", options{},
			[]string{`pinned 2 VMs under the rule "r", which cannot be read: x, y`, `"host": "b", "pinned": true`}},
		{"namesakes", twoHosts, "x,poweredOn,1,1,a\nx,poweredOn,1,1,b\n",
			options{}, []string{`"x (row 2)"`, `"x (row 3)"`}},
		{"case, domain and map", twoHosts, "x,poweredOn,1,1,A.example.com\ny,poweredOn,1,1,old-b\n",
			options{HostMap: []inventory.Mapping{{"old-*", "*"}}},
			[]string{`"host": "a"`, `"host": "b"`}},
		{"a prefix", twoHosts, "y,poweredOn,1,1,old-b\n", options{},
			[]string{`error:`, `"old-b" (y)`, `-map-host 'old-*=*'`}},
		{"two domains", twoHosts, "x,poweredOn,1,1,a.east\ny,poweredOn,1,1,a.west\n",
			options{}, []string{"error: the table of hosts lacks 2 hosts"}},
		{"addresses have no domain", "10.0.0.1,C,4,100\n", "x,poweredOn,1,1,10\n",
			options{}, []string{"error: the table of hosts lacks 1 host"}},
		{"skipping", twoHosts, "x,poweredOn,1,1,a\ny,poweredOn,,,\n",
			options{SkipUnmatched: true}, []string{"left out 1 VM running on unknown hosts: y"}},
		{"an exposed cluster", "solo,,4,100,1000,5\n" + twoHosts, "x,poweredOn,1,1,solo\ny,poweredOn,1,1,a\n", options{},
			[]string{`"host": "solo", "pinned": true`, `"host": "a", "requires": {"cluster": ["C"]}`, `"failover": 1`}},
		{"only an exposed cluster", "a,C,4,100,1000,50\n", "x,poweredOn,1,1,a\n",
			options{}, []string{`"host": "a"}`, "so failover is off"}},
		{"failover by default", twoHosts, "x,poweredOn,1,1,a\n", options{}, []string{`"failover": 1`, "failover is on"}},
		{"failover given up", twoHosts, "x,poweredOn,1,1,a\n",
			options{Failover: new(false)}, []string{"\"host\": \"a\"}\n  ]\n}"}},
		{"a missing curve", twoHosts, "x,poweredOn,1,1,a\n",
			options{Curves: []instance.Curve{{Name: "A", Points: []float64{1, 2}}}},
			[]string{`error: -power has no curve for "b"`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			expect(t, outcome(inventory.RVTools(files(vInfo+test.vms, vHost+test.hosts), test.opts)), test.wants...)
		})
	}
}

func TestRVToolsPrefersTheReadingsOfVMs(t *testing.T) {
	export := files(vHost+twoHosts, "VM,Overall\nx,300\n", vInfo+"x,poweredOn,1,1,a\ny,poweredOn,1,1,a\n")
	expect(t, outcome(inventory.RVTools(export, inventory.Options{})),
		`"x", "demand": {"cpu": 300,`, `"y", "demand": {"cpu": 1700,`)
}

const resources = `[{"type": "node", "node": "n", "status": "online", "maxcpu": 8, "maxmem": 8589934592},
{"type": "node", "node": "down", "status": "offline"},
{"type": "qemu", "vmid": 100, "node": "down", "status": "unknown"},
{"type": "lxc", "vmid": 101, "name": "ct", "node": "n", "status": "running", "maxcpu": "2", "cpu": 0.25, "maxmem": 1073741824}]`

func TestProxmox(t *testing.T) {
	const container = `{"id": "ct", "demand": {"cpu": 0.5, "vcpu": 2, "mem": 1024}, "host": "n"`
	expect(t, outcome(inventory.Proxmox(files(resources)[0], inventory.Options{})),
		container+`, "pinned": true}`, `"dormant": ["100"]`, `"state": "drain"`, "holds no affinity rules")
	expect(t, outcome(inventory.Proxmox(files(`{"data": ` + resources + "}")[0],
		inventory.Options{MoveContainers: true})), container+"}")
}

func FuzzProxmox(f *testing.F) {
	f.Add(resources)
	f.Fuzz(func(t *testing.T, content string) {
		if imported, err := inventory.Proxmox(files(content)[0], inventory.Options{}); err == nil {
			if _, err := instance.Read(strings.NewReader(outcome(&inventory.Import{Spec: imported.Spec}, nil)),
				"import"); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestBytesAndMebibytesGiveTheSameIntegers(t *testing.T) {
	integers := func(unit int64) []int64 {
		export := files(fmt.Sprintf("id,mem\na,%d\n", 9001*unit),
			fmt.Sprintf("id,mem,host\nx,%d,a\ny,%d,a\n", 4096*unit, 7003*unit))
		imported, err := inventory.CSV(export,
			inventory.Columns{Capacity: map[string]string{"mem": "mem"}}, inventory.Options{})
		if err != nil {
			t.Fatal(err)
		}
		in, err := imported.Spec.Build()
		if err != nil {
			t.Fatal(err)
		}
		return slices.Concat(in.Demands, in.HostTypes[0].Limit, in.HostTypes[0].Largest)
	}
	if mebibytes, bytes := integers(1), integers(1<<20); !slices.Equal(mebibytes, bytes) {
		t.Errorf("MiB give %v, bytes %v", mebibytes, bytes)
	}
}
