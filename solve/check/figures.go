package check

import (
	"iter"

	"github.com/vmpack/vmpack/instance"
)

// Objective is the price of an assignment.
type Objective struct {
	Total   float64
	Terms   instance.Terms // in their natural units; 0 where the instance cannot price one
	Weights instance.Terms

	Bounded    bool    // whether LowerBound and Gap are known
	LowerBound float64 // no placement of all VMs has a lower total
	Gap        float64 // (Total − LowerBound) ÷ Total
}

// HostUse is what an active host holds, counting unplaced VMs that run on it.
type HostUse struct {
	Host        int32 // index into Instance.Hosts
	VMs         int
	Utilization []float64 // per resource; 0 for one that the host lacks
	Watts       float64   // 0 without a power curve
}

// NearlyEmpty reports whether no resource of the host is used by more than a quarter.
func (use HostUse) NearlyEmpty() bool { return use.Peak() <= 0.25 }

// Peak returns the utilization of the fullest resource.
func (use HostUse) Peak() (peak float64) {
	for _, u := range use.Utilization {
		peak = max(peak, u)
	}
	return peak
}

// OwnUtilization yields each resource that the host has, with its utilization.
func (use HostUse) OwnUtilization(in *instance.Instance) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for r, full := range in.TypeOf(use.Host).Full {
			if full > 0 && !yield(r, use.Utilization[r]) {
				return
			}
		}
	}
}
