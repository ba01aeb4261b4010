package formats

import (
	"fmt"
	"io"

	"github.com/vmpack/vmpack/instance"
)

var vmpResources = []string{"cpu", "mem"}

// readVMP reads a file of the VMP sets: a name; the hosts' counts, CPU capacities and memory
// capacities, each on a line with one value per type; the number of VMs; a line for each VM.
func readVMP(r io.Reader, name string) (*instance.Instance, error) {
	text := newLines(r, name)
	text.commas = true
	text.nextLine("its name")
	types := readVMPHosts(text)

	var b instance.Builder
	text.nextLine("the number of VMs")
	declared := text.field("the number of VMs", instance.MaxVMs)
	vmID := numbered("vm")
	for i := 0; i < declared && text.err == nil; i++ {
		text.nextLine("the last of its VMs")
		demand := []float64{float64(text.field("a VM's CPU", anySize)), float64(text.field("a VM's memory", anySize))}
		text.check(b.AddVM(instance.VMSpec{ID: vmID(), Demand: amounts(vmpResources, demand)}))
		text.fields = nil // its lifetime plays no part
	}
	if err := text.end(fmt.Sprintf("the %d VMs that the file announces", declared)); err != nil {
		return nil, err
	}

	hostID := numbered("host")
	for _, hosts := range types {
		for range hosts.count {
			text.check(b.AddHost(instance.HostSpec{ID: hostID(), Capacity: hosts.amounts}))
		}
	}
	if text.err != nil {
		return nil, text.err
	}
	return build(&b, name)
}

func readVMPHosts(text *lines) []repeated {
	text.nextLine("the number of hosts")
	types := make([]repeated, len(text.fields))
	total := 0
	for i := range types {
		types[i].count = text.field("the number of hosts", instance.MaxHosts-total)
		total += types[i].count
	}
	for _, resource := range vmpResources {
		what := "the " + resource + " capacity"
		text.nextLine(what)
		if len(text.fields) != len(types) {
			text.check(fmt.Errorf("expected %s of %d host types, found %d values", what, len(types), len(text.fields)))
		}
		for i := range types {
			types[i].amounts = append(types[i].amounts,
				instance.Amount{Resource: resource, Value: float64(text.field(what, anySize))})
		}
	}
	return types
}
