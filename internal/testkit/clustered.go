package testkit

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/instance"
)

// Clustered deals the hosts of a random instance to clusters, and binds each VM to one. Few rules span two.
func Clustered(tb testing.TB, seed, clusters int, shape Shape, failover bool) *instance.Instance {
	tb.Helper()
	shape.Without |= Traffic
	spec := Spec(seed, shape)
	hosts, vms, clusterOf := slices.Collect(spec.Hosts), slices.Collect(spec.VMs), map[string]string{}
	for h, host := range hosts {
		clusterOf[host.ID] = fmt.Sprint(h % clusters)
		hosts[h].Labels = map[string]string{"cluster": clusterOf[host.ID]}
		maps.Copy(hosts[h].Labels, host.Labels)
	}
	for v, vm := range vms {
		clusterOf[vm.ID] = clusterOf[vm.Host]
		if vm.Host == "" {
			clusterOf[vm.ID] = fmt.Sprint(v % clusters)
		}
		vms[v].Requires = map[string][]string{"cluster": {clusterOf[vm.ID]}}
		maps.Copy(vms[v].Requires, vm.Requires)
	}
	if spec.Rules != nil && seed%8 != 0 {
		rules := slices.Collect(spec.Rules)
		for i, rule := range rules {
			if rule.VMs == nil {
				continue
			}
			home := clusterOf[rule.VMs[0]]
			rules[i].VMs = slices.DeleteFunc(rule.VMs, func(vm string) bool { return clusterOf[vm] != home })
			if rule.Min != nil {
				*rule.Min = min(*rule.Min, float64(len(rules[i].VMs)))
			}
		}
		spec.Rules = slices.Values(rules)
	}
	delete(spec.Objective, instance.Imbalance)
	spec.Hosts, spec.VMs, spec.Failover = slices.Values(hosts), slices.Values(vms), failover
	in, err := spec.Build()
	Check(tb, err)
	return in
}
