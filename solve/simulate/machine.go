package simulate

import (
	"math"

	"github.com/vmpack/vmpack/instance"
)

// Machine is what the hosts of one type offer, in the user's units of cpu.
type Machine struct {
	Capacity float64 // which overcommit does not raise: it admits more VMs, and gives them no more CPU
	Limit    float64 // less than Capacity where a ratio below 1 keeps headroom
	Core     float64 // the most that one VM is given
	Curve    *instance.Curve
}

func machinesOf(in *instance.Instance, m Model) []Machine {
	machines := make([]Machine, len(in.HostTypes))
	for i, t := range in.HostTypes {
		capacity, ratio := t.Capacity[in.CPU], t.Ratios[in.CPU]
		machines[i] = Machine{capacity, capacity * min(1, ratio), math.Inf(1), t.Curve}
		if m.OneCore && t.Cores > 0 {
			machines[i].Core = capacity / float64(t.Cores)
		}
	}
	return machines
}

// Utilization returns a load as a share of the capacity; 0 for a machine without cpu.
func (m *Machine) Utilization(load float64) float64 {
	if m.Capacity == 0 {
		return 0
	}
	return load / m.Capacity
}

// Watts returns the draw of an active host under a load.
func (m *Machine) Watts(load float64) float64 { return m.Curve.Watts(m.Utilization(load)) }

// exceeds reports whether a load is above the capacity by more than rounding.
func (m *Machine) exceeds(load float64) bool { return load > m.Capacity*(1+1e-9) }

// nominalCPU returns what each VM uses at 100 %.
func nominalCPU(in *instance.Instance) []float64 {
	cpu := make([]float64, len(in.VMs))
	for v := range cpu {
		cpu[v] = in.Amount(int32(v), in.CPU)
	}
	return cpu
}
