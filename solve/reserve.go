package solve

import (
	"time"

	"github.com/vmpack/vmpack/instance"
)

// What it takes to check a result and write it, compressed or not: for a million VMs, about twice
// what was measured, since a shared machine can be that much slower. BenchmarkCheck and BenchmarkWriteJSON time the parts.
const (
	reserveFixed       = 3 * time.Millisecond
	reservePerVM       = 500 * time.Nanosecond
	reservePerUnplaced = 700 * time.Nanosecond
	reservePerDemand   = 10 * time.Nanosecond   // VMs × resources
	reservePerLoad     = 400 * time.Nanosecond  // hosts × resources
	reservePerPlanned  = 1500 * time.Nanosecond // running VMs, or all with failover; covers an offer that is being planned
	reservePerType     = 3 * time.Microsecond   // of hosts
	reservePerTie      = 100 * time.Nanosecond  // flows, and VMs in rules
)

// reserve is the part of a time limit that the search does not get, if it places every VM.
type reserve time.Duration

func newReserve(in *instance.Instance) reserve {
	ties := len(in.Traffic)
	for _, rule := range in.Rules {
		ties += len(rule.VMs)
	}
	planned := 0
	for _, vm := range in.VMs {
		if in.Failover || vm.Current != instance.None {
			planned++
		}
	}
	loads := min(len(in.Hosts), len(in.VMs)) * len(in.Resources)
	return reserve(reserveFixed +
		time.Duration(len(in.VMs))*reservePerVM +
		time.Duration(len(in.Demands))*reservePerDemand +
		time.Duration(loads)*reservePerLoad +
		time.Duration(len(in.HostTypes))*reservePerType +
		time.Duration(planned)*reservePerPlanned +
		time.Duration(ties)*reservePerTie)
}

// with adds the time to explain so many unplaced VMs.
func (r reserve) with(unplaced int) time.Duration {
	return time.Duration(r) + time.Duration(unplaced)*reservePerUnplaced
}
