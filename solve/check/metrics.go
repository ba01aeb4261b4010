package check

import (
	"cmp"

	"github.com/vmpack/vmpack/instance"
)

// Metrics are the figures by which the published methods are compared. The shares are means over
// the active hosts, and 0 without any; resources that a host lacks are left out.
type Metrics struct {
	Balance         float64   // 1 − (highest − lowest utilization of a host's resources)
	Evenness        float64   // lowest ÷ highest utilization of a host's resources; 0 for an empty host
	Waste           float64   // the mean free share of a host's resources
	MeanUtilization float64   // the mean used share of a host's resources
	Utilization     []float64 // for each of Instance.Resources
	HostsByType     []int     // active hosts, for each of Instance.HostTypes
}

// Measure returns the metrics of the active hosts.
func Measure(in *instance.Instance, active []HostUse) Metrics {
	var balance, evenness, waste, used mean
	byResource := make([]mean, len(in.Resources))
	byType := make([]int, len(in.HostTypes))
	for _, use := range active {
		byType[in.Hosts[use.Host].Type]++
		var own mean
		var lowest, highest float64
		for r, u := range use.OwnUtilization(in) {
			if own.count == 0 || u < lowest {
				lowest = u
			}
			highest = max(highest, u)
			own.add(u)
			byResource[r].add(u)
		}
		if own.count > 0 {
			balance.add(1 - (highest - lowest))
			evenness.add(lowest / cmp.Or(highest, 1))
			waste.add(1 - own.value())
			used.add(own.value())
		}
	}
	m := Metrics{
		Balance: balance.value(), Evenness: evenness.value(), Waste: waste.value(), MeanUtilization: used.value(),
		HostsByType: byType,
	}
	for _, utilization := range byResource {
		m.Utilization = append(m.Utilization, utilization.value())
	}
	return m
}

type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

func (m *mean) value() float64 { return m.sum / max(1, m.count) }
