package formats

import (
	"fmt"
	"io"

	"github.com/vmpack/vmpack/instance"
)

// readVBP reads a vector bin packing problem: the number of dimensions, the capacities, the
// number of items, and each item's sizes and multiplicity. There are as many hosts as VMs.
func readVBP(r io.Reader, name string) (*instance.Instance, error) {
	text := newLines(r, name)
	resources := make([]string, text.next("the number of dimensions", instance.MaxResources))
	for i := range resources {
		resources[i] = fmt.Sprint("r", i+1)
	}
	sizes := func(what string) instance.Amounts {
		numbers := make([]float64, len(resources))
		for i := range numbers {
			numbers[i] = float64(text.next(what, anySize))
		}
		return amounts(resources, numbers)
	}
	capacity := sizes("a capacity")

	// The file is read before its multiplicities are expanded, so that a huge one costs nothing.
	var items []repeated
	total, limit := 0, min(instance.MaxVMs, instance.MaxCells/(2*max(1, len(resources))))
	declared := text.next("the number of items", limit)
	for len(items) < declared && text.err == nil {
		item := repeated{sizes("an item's size"), text.next("an item's multiplicity", limit)}
		items, total = append(items, item), total+item.count
		if total > limit {
			text.check(fmt.Errorf("more than the limit of %d items of %d dimensions", limit, len(resources)))
		}
	}
	if err := text.end(fmt.Sprintf("the %d items that the file announces", declared)); err != nil {
		return nil, err
	}

	var b instance.Builder
	text.check(b.AddHost(instance.HostSpec{ID: "host", Count: &total, Capacity: capacity}))
	vmID := numbered("vm")
	for _, item := range items {
		for range item.count {
			text.check(b.AddVM(instance.VMSpec{ID: vmID(), Demand: item.amounts}))
		}
	}
	if text.err != nil {
		return nil, text.err
	}
	return build(&b, name)
}

// repeated is a count of equal hosts or VMs.
type repeated struct {
	amounts instance.Amounts
	count   int
}
