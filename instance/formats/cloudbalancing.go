package formats

import (
	"io"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
)

var (
	cloudResources = []string{"cpu", "mem", "net"}

	cloudShape = &jsonstream.Shape{Open: true, Required: 2, Fields: []string{"computerList", "processList"}}
	// These two start with the fields of cloudResources.
	computerShape = &jsonstream.Shape{Open: true, Required: 4, Fields: []string{
		"cpuPower", "memory", "networkBandwidth", "cost",
	}}
	processShape = &jsonstream.Shape{Open: true, Required: 3, Fields: []string{
		"requiredCpuPower", "requiredMemory", "requiredNetworkBandwidth",
	}}
)

// readCloudBalancing reads the JSON of OptaPlanner's cloud balancing example.
func readCloudBalancing(r io.Reader, name string) (*instance.Instance, error) {
	var b instance.Builder
	d := jsonstream.NewDecoder(r, name)
	hostID, vmID := numbered("host"), numbered("vm")
	for o := d.Object(cloudShape); o.Next(); {
		for range d.Items() {
			if o.Field == "computerList" {
				numbers := readNumbers(d, computerShape)
				d.Check(b.AddHost(instance.HostSpec{ID: hostID(), Capacity: amounts(cloudResources, numbers), Cost: &numbers[3]}))
			} else {
				d.Check(b.AddVM(instance.VMSpec{ID: vmID(), Demand: amounts(cloudResources, readNumbers(d, processShape))}))
			}
		}
	}
	if err := d.End(); err != nil {
		return nil, err
	}
	return build(&b, name)
}

// readNumbers returns the fields of an object in the order of its shape.
func readNumbers(d *jsonstream.Decoder, shape *jsonstream.Shape) []float64 {
	numbers := make([]float64, len(shape.Fields))
	for o := d.Object(shape); o.Next(); {
		numbers[slices.Index(shape.Fields, o.Field)] = d.Float()
	}
	return numbers
}

// amounts pairs resources with the first numbers.
func amounts(resources []string, numbers []float64) instance.Amounts {
	list := make(instance.Amounts, len(resources))
	for r, resource := range resources {
		list[r] = instance.Amount{Resource: resource, Value: numbers[r]}
	}
	return list
}
