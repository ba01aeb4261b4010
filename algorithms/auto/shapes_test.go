package auto_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

// cluster builds instances of the shapes that real clusters have. All hosts have 64 cores and 256 GiB.
type cluster struct {
	*rand.Rand
	instance.Header
	hosts []instance.HostSpec
	vms   []instance.VMSpec
	rules []instance.RuleSpec
}

const hostCores, hostMemory = 64, 256

func amounts(cpu, mem float64) instance.Amounts {
	return instance.Amounts{{Resource: "cpu", Value: cpu}, {Resource: "mem", Value: mem}}
}

// newCluster lists its hosts domain by domain.
func newCluster(hosts, domains int) *cluster {
	c := &cluster{Rand: rand.New(rand.NewPCG(uint64(hosts), 13))}
	for h := range hosts {
		c.hosts = append(c.hosts, instance.HostSpec{
			ID: fmt.Sprint("h", h), Capacity: amounts(hostCores, hostMemory),
			Labels: map[string]string{"domain": fmt.Sprint(h * domains / hosts)},
		})
	}
	return c
}

func (c *cluster) flavor() (cpu, mem float64) {
	cpu = []float64{1, 1, 2, 2, 2, 4, 4, 8, 16}[c.IntN(9)]
	return cpu, cpu * []float64{2, 2, 4, 6}[c.IntN(4)]
}

func (c *cluster) add(cpu, mem float64, host string) (id string) {
	id = fmt.Sprint("v", len(c.vms))
	c.vms = append(c.vms, instance.VMSpec{ID: id, Demand: amounts(cpu, mem), Host: host})
	return id
}

// fill runs VMs on each host, up to a share of it between low and high.
func (c *cluster) fill(low, high float64) *cluster {
	for _, host := range c.hosts {
		share := low + (high-low)*c.Float64()
		for cores, memory, misses := share*hostCores, share*hostMemory, 0; misses < 3; {
			if cpu, mem := c.flavor(); cpu <= cores && mem <= memory {
				c.add(cpu, mem, host.ID)
				cores, memory = cores-cpu, memory-mem
			} else {
				misses++
			}
		}
	}
	return c
}

// groups adds new VMs that take a share of all cores, in rules of the given sizes.
func (c *cluster) groups(kind instance.RuleKind, least, most int, share float64) *cluster {
	for cores := share * hostCores * float64(len(c.hosts)); cores > 0; {
		rule := instance.RuleSpec{Kind: kind, By: "domain"}
		for range least + c.IntN(most-least+1) {
			cpu, mem := c.flavor()
			rule.VMs, cores = append(rule.VMs, c.add(cpu, mem, "")), cores-cpu
		}
		c.rules = append(c.rules, rule)
	}
	return c
}

// tenants runs a group in each domain, spread thinly over its hosts, which must stay together.
func (c *cluster) tenants(domains, vms int) *cluster {
	for hosts := range slices.Chunk(c.hosts, len(c.hosts)/domains) {
		rule := instance.RuleSpec{Kind: instance.Together, By: "domain"}
		for i := range vms {
			rule.VMs = append(rule.VMs, c.add(float64(1+c.IntN(3)), 4, hosts[i%len(hosts)].ID))
		}
		c.rules = append(c.rules, rule)
	}
	return c
}

// brimful cuts all hosts but one into new VMs of many sizes.
func (c *cluster) brimful() *cluster {
	const vms = 9
	cuts := func(whole int) []int {
		points := slices.Concat(c.Perm(whole)[:vms-1], []int{0, whole})
		slices.Sort(points)
		return points
	}
	for range c.hosts[1:] {
		cores, memory := cuts(hostCores), cuts(hostMemory)
		for i := range vms {
			c.add(float64(cores[i+1]-cores[i]), float64(memory[i+1]-memory[i]), "")
		}
	}
	return c
}

// overload gives some hosts one VM too many, and allows a tenth more moves than that.
func (c *cluster) overload(hosts int) *cluster {
	for _, host := range c.hosts[:hosts] {
		cores := float64(hostCores)
		for _, vm := range c.vms {
			if vm.Host == host.ID {
				cores -= vm.Demand[0].Value
			}
		}
		for ; cores >= 0; cores -= 2 {
			c.add(2, 1, host.ID)
		}
		c.add(12, 1, host.ID)
		c.vms[len(c.vms)-2].Demand = amounts(cores+2, 1)
	}
	return c.limit(hosts + hosts/10)
}

func (c *cluster) limit(moves int) *cluster {
	c.MaxMigrations = &moves
	return c
}

func (c *cluster) failover() *cluster {
	c.Failover = true
	return c
}

func (c *cluster) weigh(objective map[instance.Term]float64) *cluster {
	c.Objective = objective
	return c
}

// desktops fills every host but for one slot, so that a failure needs the last room on nearly all others.
func (c *cluster) desktops() *cluster {
	for _, host := range c.hosts {
		for range hostCores - 1 {
			c.add(1, 4, host.ID)
		}
	}
	return c.failover()
}

// special confines some VMs to the last few hosts, which are fuller than all others.
func (c *cluster) special(hosts int) *cluster {
	for i := len(c.hosts) - hosts; i < len(c.hosts); i++ {
		c.hosts[i].Labels["gpu"], c.hosts[i].AlwaysOn = "yes", true
		c.vms = slices.DeleteFunc(c.vms, func(vm instance.VMSpec) bool { return vm.Host == c.hosts[i].ID })
		for range 2 {
			c.vms = append(c.vms, instance.VMSpec{
				ID: fmt.Sprint("gpu", len(c.vms), "-", i), Demand: amounts(20, 20), Host: c.hosts[i].ID,
				Requires: map[string][]string{"gpu": {"yes"}},
			})
		}
	}
	return c.failover()
}

func (c *cluster) shuffled() *cluster {
	c.Shuffle(len(c.hosts), func(i, j int) { c.hosts[i], c.hosts[j] = c.hosts[j], c.hosts[i] })
	c.Shuffle(len(c.vms), func(i, j int) { c.vms[i], c.vms[j] = c.vms[j], c.vms[i] })
	return c
}

func (c *cluster) build(t *testing.T) *instance.Instance {
	t.Helper()
	spec := instance.Spec{Header: c.Header, Hosts: slices.Values(c.hosts),
		VMs: slices.Values(c.vms), Rules: slices.Values(c.rules)}
	in, err := spec.Build()
	testkit.Check(t, err)
	return in
}
