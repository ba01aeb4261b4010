package pricing

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// mostResources is the number beyond which boxes rule out too little to pay, and a search prices every host with room.
const mostResources = 8

// The first axes of a point. The room in each resource follows, and then the rule's traits.
const (
	tieAxis = iota
	rankAxis
	ruleAxis // 1 while the host has room under the largest apart rule
	roomAxes
)

// space says where a host lies.
type space struct {
	scales    []float64 // per axis
	resources int       // that have an axis
	demands   placement.DemandRange
}

func newSpace(p *placement.Problem, traits []float64) space {
	// Hosts are told apart by their ties and ranks only where nothing else differs much.
	sp := space{demands: p.Asked, scales: []float64{tieAxis: 0.01, rankAxis: 0.01 / float64(1+len(p.Hosts)), ruleAxis: 1}}
	if len(p.Resources) <= mostResources {
		sp.resources = len(p.Resources)
		sp.scales = slices.Concat(sp.scales, slices.Repeat([]float64{1}, sp.resources), traits)
	}
	return sp
}

// traitsOf returns nothing if the space has no axes for them.
func (sp *space) traitsOf(point []float64) []float64 { return point[roomAxes+sp.resources:] }

// room rises with an amount, and most steeply among those that VMs ask for.
func (sp *space) room(r int, amount int64) float64 {
	typical := 1 + sp.demands.Mean[r]
	return -typical / (typical + float64(min(amount, sp.demands.Most[r])))
}

// appendNeed adds what VM v needs of the axes from ruleAxis on.
func (sp *space) appendNeed(need []float64, p *placement.Problem, v int32) []float64 {
	need = append(need, 0)
	if slices.Contains(p.RulesOf(v), p.LargestApart()) {
		need[0] = 1
	}
	for r, amount := range p.Demand(v)[:sp.resources] {
		need = append(need, sp.room(r, amount))
	}
	return need
}

func (x *Index) locate(h int32, point []float64) {
	s := x.state
	point[tieAxis], point[rankAxis], point[ruleAxis] = x.tieOf(h), x.rankOf(h), 1
	if s.Saturated(s.Problem.LargestApart(), h) {
		point[ruleAxis] = 0
	}
	for r, free := range s.Free(h)[:x.resources] {
		point[roomAxes+r] = x.room(r, min(free, s.Problem.TypeOf(h).Largest[r]))
	}
	if traits := x.traitsOf(point); len(traits) > 0 {
		x.rule.Describe(h, traits)
	}
}

func (x *Index) tieOf(h int32) float64 {
	if x.rule.Tie == nil {
		return 0
	}
	return x.rule.Tie(h)
}

func (x *Index) rankOf(h int32) float64 {
	if x.state.IsActive(h) {
		return float64(h)
	}
	return float64(h) + float64(len(x.state.Problem.Hosts))
}
