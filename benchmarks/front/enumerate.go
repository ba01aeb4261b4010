package front

import (
	"context"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// mostEnumerated assignments take a fraction of a second.
const mostEnumerated = 100_000

func isTiny(p *placement.Problem) bool {
	return math.Pow(float64(len(p.Hosts)), float64(len(p.VMs))) <= mostEnumerated && len(p.VMs) <= 16
}

// enumerate offers every assignment, and reports whether it has come to the end.
// Unless all VMs have been placed, that includes those that leave some out.
func enumerate(ctx context.Context, found *archive) (complete bool) {
	p, first := found.problem, int32(0)
	if found.shortfall.Unplaced > 0 {
		first = instance.None
	}
	if len(p.Hosts) == 0 {
		return true
	}
	assignment := slices.Repeat([]int32{first}, len(p.VMs))
	for tried := 0; ctx.Err() == nil && tried < 10*mostEnumerated; tried++ {
		found.offer(slices.Clone(assignment))
		v := 0
		for ; v < len(assignment) && int(assignment[v]) == len(p.Hosts)-1; v++ {
			assignment[v] = first
		}
		if v == len(assignment) {
			return true
		}
		assignment[v]++
	}
	return false
}
