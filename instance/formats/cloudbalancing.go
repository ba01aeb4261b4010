package formats

import (
	"io"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
)

var (
	cloudResources = []string{"cpu", "mem", "net"}

	cloudShape = &jsonstream.Shape{Open: true, Required: 2, Fields: []string{"computerList", "processList"}}
)

type computer struct {
	CPU     float64 `key:"cpuPower,required"`
	Memory  float64 `key:"memory,required"`
	Network float64 `key:"networkBandwidth,required"`
	Cost    float64 `key:"cost,required"`
}

type process struct {
	CPU     float64 `key:"requiredCpuPower,required"`
	Memory  float64 `key:"requiredMemory,required"`
	Network float64 `key:"requiredNetworkBandwidth,required"`
}

// readCloudBalancing reads the JSON of OptaPlanner's cloud balancing example.
func readCloudBalancing(r io.Reader, name string) (*instance.Instance, error) {
	var b instance.Builder
	d := jsonstream.NewDecoder(r, name)
	d.Open = true
	computers, processes := jsonstream.Reader[computer](d), jsonstream.Reader[process](d)
	hostID, vmID := numbered("host"), numbered("vm")
	for o := d.Object(cloudShape); o.Next(); {
		for range d.Items() {
			if o.Field == "computerList" {
				c := computers()
				capacity := amounts(cloudResources, []float64{c.CPU, c.Memory, c.Network})
				d.Check(b.AddHost(instance.HostSpec{ID: hostID(), Capacity: capacity, Cost: &c.Cost}))
			} else {
				p := processes()
				d.Check(b.AddVM(instance.VMSpec{ID: vmID(),
					Demand: amounts(cloudResources, []float64{p.CPU, p.Memory, p.Network})}))
			}
		}
	}
	if err := d.End(); err != nil {
		return nil, err
	}
	return build(&b, name)
}

// amounts pairs resources with the first numbers.
func amounts(resources []string, numbers []float64) instance.Amounts {
	list := make(instance.Amounts, len(resources))
	for r, resource := range resources {
		list[r] = instance.Amount{Resource: resource, Value: numbers[r]}
	}
	return list
}
