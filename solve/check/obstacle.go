package check

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// Obstacle is what keeps a VM off a host. The zero value is none.
type Obstacle struct {
	Kind  ObstacleKind
	Index int32 // of the resource, the label or the rule, for the kinds that have one
}

// ObstacleKind tells obstacles apart.
type ObstacleKind uint8

// The kinds of obstacle.
const (
	NoObstacle ObstacleKind = iota
	tooSmall
	draining
	cordoned
	pinnedElsewhere
	notRequired
	avoided
	unlabeled
	// These depend on the other VMs.
	TooFull
	AgainstRule
)

// ObstacleAlone returns the first obstacle that would keep VM v off host h if it were the only VM.
func ObstacleAlone(p *placement.Problem, v, h int32) Obstacle {
	if found := obstacleTo(p.Instance, v, h); found.Kind != NoObstacle {
		return found
	}
	return LabelObstacle(p, v, h)
}

// obstacleTo returns the first obstacle between VM v and host h, leaving rules aside.
func obstacleTo(in *instance.Instance, v, h int32) Obstacle {
	if found := PolicyObstacle(in, in.VMs[v], h); found.Kind != NoObstacle {
		return found
	}
	return SizeObstacle(in.Demand(v), in.TypeOf(h).Largest)
}

// SizeObstacle returns the first resource in which a demand exceeds the largest allowed.
func SizeObstacle(demand, largest []int64) Obstacle {
	for r, amount := range demand {
		if amount > largest[r] {
			return Obstacle{tooSmall, int32(r)}
		}
	}
	return Obstacle{}
}

// PolicyObstacle returns the first obstacle in the state and labels of host h, or in the pin of the VM.
func PolicyObstacle(in *instance.Instance, vm instance.VM, h int32) Obstacle {
	switch state := in.Hosts[h].State; {
	case state == instance.Drain:
		return Obstacle{Kind: draining}
	case vm.Current != h && vm.Pinned:
		return Obstacle{Kind: pinnedElsewhere}
	case vm.Current != h && state == instance.Cordon:
		return Obstacle{Kind: cordoned}
	case vm.Filter == instance.None:
		return Obstacle{}
	}
	for _, match := range in.Filters[vm.Filter].Requires {
		if !in.Meets(h, match) {
			return Obstacle{notRequired, match.Label}
		}
	}
	for _, match := range in.Filters[vm.Filter].Avoids {
		if in.Meets(h, match) {
			return Obstacle{avoided, match.Label}
		}
	}
	return Obstacle{}
}

// Describe completes the sentence "The host is …".
func (o Obstacle) Describe(in *instance.Instance) string {
	switch o.Kind {
	case NoObstacle:
		return "free to take it"
	case TooFull:
		return "too full in " + in.Resources[o.Index].Name
	case AgainstRule:
		return fmt.Sprintf("ruled out by rules[%d] (%v)", o.Index, in.Rules[o.Index].Kind)
	case tooSmall:
		return "too small in " + in.Resources[o.Index].Name
	case draining:
		return "draining"
	case cordoned:
		return "cordoned"
	case pinnedElsewhere:
		return "not the one that the VM is pinned to"
	case notRequired:
		return fmt.Sprintf("ruled out by requires.%s", in.Labels[o.Index].Key)
	case avoided:
		return fmt.Sprintf("ruled out by avoids.%s", in.Labels[o.Index].Key)
	default:
		return fmt.Sprintf("without the label %q that a rule goes by", in.Labels[o.Index].Key)
	}
}

// LabelObstacle returns the first label that a rule of VM v goes by and host h lacks.
func LabelObstacle(p *placement.Problem, v, h int32) Obstacle {
	for _, rule := range p.RulesOf(v) {
		if p.DomainOf(rule, h) == instance.None && !p.Rules[rule].Open {
			return Obstacle{unlabeled, p.Rules[rule].Label}
		}
	}
	return Obstacle{}
}
