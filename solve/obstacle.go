package solve

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// obstacle is what keeps a VM off a host. The zero value is none.
type obstacle struct {
	kind  obstacleKind
	index int32 // of the resource, the label or the rule, for the kinds that have one
}

type obstacleKind uint8

const (
	noObstacle obstacleKind = iota
	tooSmall
	draining
	cordoned
	pinnedElsewhere
	notRequired
	avoided
	unlabeled
	// These depend on the other VMs.
	tooFull
	againstRule
)

// obstacleAlone returns the first obstacle that would keep VM v off host h if it were the only VM.
func obstacleAlone(p *placement.Problem, v, h int32) obstacle {
	if found := obstacleTo(p.Instance, v, h); found.kind != noObstacle {
		return found
	}
	return labelObstacle(p, v, h)
}

// obstacleTo returns the first obstacle between VM v and host h, leaving apart and together rules aside.
func obstacleTo(in *instance.Instance, v, h int32) obstacle {
	if found := policyObstacle(in, in.VMs[v], h); found.kind != noObstacle {
		return found
	}
	return sizeObstacle(in.Demand(v), in.TypeOf(h).Largest)
}

func sizeObstacle(demand, largest []int64) obstacle {
	for r, amount := range demand {
		if amount > largest[r] {
			return obstacle{tooSmall, int32(r)}
		}
	}
	return obstacle{}
}

func policyObstacle(in *instance.Instance, vm instance.VM, h int32) obstacle {
	switch state := in.Hosts[h].State; {
	case state == instance.Drain:
		return obstacle{kind: draining}
	case vm.Current != h && vm.Pinned:
		return obstacle{kind: pinnedElsewhere}
	case vm.Current != h && state == instance.Cordon:
		return obstacle{kind: cordoned}
	case vm.Filter == instance.None:
		return obstacle{}
	}
	for _, match := range in.Filters[vm.Filter].Requires {
		if !in.Meets(h, match) {
			return obstacle{notRequired, match.Label}
		}
	}
	for _, match := range in.Filters[vm.Filter].Avoids {
		if in.Meets(h, match) {
			return obstacle{avoided, match.Label}
		}
	}
	return obstacle{}
}

// describe completes the sentence "The host is …".
func (o obstacle) describe(in *instance.Instance) string {
	switch o.kind {
	case noObstacle:
		return "free to take it"
	case tooFull:
		return "too full in " + in.Resources[o.index].Name
	case againstRule:
		return fmt.Sprintf("ruled out by rules[%d] (%v)", o.index, in.Rules[o.index].Kind)
	case tooSmall:
		return "too small in " + in.Resources[o.index].Name
	case draining:
		return "draining"
	case cordoned:
		return "cordoned"
	case pinnedElsewhere:
		return "not the one that the VM is pinned to"
	case notRequired:
		return fmt.Sprintf("ruled out by requires.%s", in.Labels[o.index].Key)
	case avoided:
		return fmt.Sprintf("ruled out by avoids.%s", in.Labels[o.index].Key)
	default:
		return fmt.Sprintf("without the label %q that a rule goes by", in.Labels[o.index].Key)
	}
}
