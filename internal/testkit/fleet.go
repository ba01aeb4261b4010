package testkit

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"

	"github.com/vmpack/vmpack/instance"
)

// meanCapacity is about what a host has of every resource.
const meanCapacity = 16

// meanWatts is about what a full host draws.
const meanWatts = 170

var siteNames = []string{"east", "west", "north"}

func (d *draft) addResources() {
	names := []string{"cpu", "mem", "net", "gpu"}
	for r := range cmp.Or(d.shape.Resources, oneOf(d, 1, 2, 2, 3, 3, 4)) {
		if r >= len(names) {
			names = append(names, fmt.Sprint("r", r))
		}
		d.resources = names[:r+1]
	}
	if d.sometimes(Overcommit, 0.5) {
		d.spec.Overcommit = d.ratio()
	}
}

func (d *draft) ratio() instance.Amounts {
	return instance.Amounts{{Resource: oneOf(d, d.resources...), Value: oneOf(d, 0.75, 1.5, 2)}}
}

func (d *draft) addHosts() {
	types := make([]instance.HostSpec, 1+d.IntN(min(max(1, d.shape.Hosts), 4)))
	for i := range types {
		types[i] = d.hostType(i)
	}
	for h := range d.shape.Hosts {
		// The first host has every resource and label, so that nothing refers to one that no host has.
		host := types[0]
		if h > 0 {
			host = oneOf(d, types...)
		}
		host.ID, host.AlwaysOn = fmt.Sprint("h", h), d.sometimes(AlwaysOn, 0.2)
		if d.sometimes(HostStates, 0.25) {
			host.State = oneOf(d, instance.Cordon, instance.Drain)
		}
		host.Labels = map[string]string{}
		if d.has(Rules|Filters) && (h == 0 || d.chance(0.9)) {
			host.Labels["rack"] = fmt.Sprint("rack", d.IntN(2+d.shape.Hosts/4))
		}
		if d.has(Sites) && (h < len(siteNames) || d.chance(0.9)) {
			host.Labels["site"] = siteNames[h%len(siteNames)]
		}
		d.hosts = append(d.hosts, host)
	}
}

func (d *draft) hostType(i int) instance.HostSpec {
	var host instance.HostSpec
	for _, name := range d.resources {
		if i == 0 || !d.sometimes(Lacking, 0.25) {
			host.Capacity = append(host.Capacity,
				instance.Amount{Resource: name, Value: meanCapacity * oneOf(d, 0.5, 1, 1, 1.5)})
		}
	}
	if d.sometimes(Overcommit, 0.3) {
		host.Overcommit = d.ratio()
	}
	if d.has(Costs) {
		host.Cost = new(float64(50 + 10*d.IntN(20)))
	}
	if d.has(Curves) {
		host.Power = fmt.Sprint("curve", i)
		d.spec.Curves = append(d.spec.Curves, d.curve(host.Power))
	}
	return host
}

// curve is a straight line, a bent one, or points with steps of any size.
func (d *draft) curve(name string) instance.Curve {
	curve := instance.Curve{Name: name, Points: []float64{float64(20 * d.IntN(8))}, Exponent: 1}
	pieces := oneOf(d, 1, 1, 3, 10)
	if pieces == 1 {
		curve.Exponent = oneOf(d, 1, 1, 0.5, 2)
	}
	for i := range pieces {
		curve.Points = append(curve.Points, curve.Points[i]+float64(d.IntN(200/pieces)))
	}
	return curve
}

func (d *draft) addVMs() {
	fill := 0.25 + 0.35*d.Float64()
	if d.has(Overfull) {
		fill = 0.7 + 0.7*d.Float64()
	}
	mean := meanCapacity * min(0.45, fill*float64(d.shape.Hosts)/float64(d.shape.VMs))
	for v := range d.shape.VMs {
		vm := instance.VMSpec{ID: fmt.Sprint("v", v), Demand: d.demand(mean)}
		if v > 0 && d.chance(0.25) {
			vm.Demand = oneOf(d, d.vms...).Demand
		}
		if len(d.hosts) > 0 {
			d.tieToHosts(&vm)
		}
		d.vms = append(d.vms, vm)
	}
}

func (d *draft) demand(mean float64) instance.Amounts {
	demand := make(instance.Amounts, len(d.resources))
	for r, name := range d.resources {
		demand[r] = instance.Amount{Resource: name, Value: math.Ceil(d.Float64()*2*mean*10) / 10}
		if d.sometimes(Lacking, 0.3) {
			demand[r].Value = 0
		}
	}
	if d.sometimes(Overfull, 0.03) {
		demand[0].Value = 2 * meanCapacity
	}
	return demand
}

func (d *draft) tieToHosts(vm *instance.VMSpec) {
	if d.sometimes(Running, 0.75) {
		vm.Host, vm.Pinned = oneOf(d, d.hosts...).ID, d.sometimes(Pins, 0.15)
	}
	if d.sometimes(Sites, 0.8) {
		vm.IP = netip.AddrFrom4([4]byte{10, byte(d.IntN(len(siteNames))), 0, 1})
	}
	if d.sometimes(Filters, 0.2) {
		vm.Requires = d.match(1 + d.IntN(3))
	}
	if d.sometimes(Filters, 0.2) {
		vm.Avoids = d.match(1)
	}
}

func (d *draft) label() string {
	if d.sometimes(Sites, 0.25) {
		return "site"
	}
	return oneOf(d, "host", "rack")
}

// match names the values that some hosts have for one label.
func (d *draft) match(hosts int) map[string][]string {
	label := d.label()
	var values []string
	for range hosts {
		host := oneOf(d, d.hosts...)
		if label == "host" {
			values = append(values, host.ID)
		} else {
			values = append(values, cmp.Or(host.Labels[label], d.hosts[0].Labels[label]))
		}
	}
	return map[string][]string{label: values}
}

// exampleWatts returns what a full host draws, and well above what all that are always on do when they are empty.
func (d *draft) exampleWatts() (watts float64) {
	if !d.has(Curves) {
		return 0
	}
	for _, host := range d.hosts {
		for _, curve := range d.spec.Curves {
			if host.AlwaysOn && curve.Name == host.Power {
				watts += 1.5 * curve.Points[0]
			}
		}
	}
	return watts + meanWatts
}
