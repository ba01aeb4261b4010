// Package mps exports an instance as a mixed-integer program in free MPS, so that any MIP solver
// gives an exact baseline.
//
// With x(v,h) = 1 if VM v runs on host h, and y(h) = 1 if host h is active, the core is
//
//	minimize    Σ price(h) y(h) + Σ price(v,h) x(v,h) + the power above idle
//	subject to  Σ_h x(v,h) = 1                          for each VM
//	            x(v,h) ≤ y(h)                           for each pair
//	            Σ_v demand(v,r) x(v,h) ≤ limit(h,r) y(h)  for each host and resource
//
// Filters, pins and host states leave pairs out. The program places every VM, and does not ask
// whether a safe plan of migrations leads there.
package mps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// MaxPairs limits VMs × hosts, which is the number of the program's main columns, and with failover VMs × hosts².
const MaxPairs = 5_000_000

// New returns the program of an instance. The weights replace single ones of its objective.
// The error names all that the program cannot express.
func New(in *instance.Instance, weights map[instance.Term]float64) (*Program, error) {
	if int64(len(in.VMs))*int64(len(in.Hosts)) > MaxPairs {
		return nil, fmt.Errorf("%d VMs on %d hosts are too many for MPS: the limit is %d pairs",
			len(in.VMs), len(in.Hosts), MaxPairs)
	}
	if in.Failover && int64(len(in.VMs))*int64(len(in.Hosts))*int64(len(in.Hosts)) > MaxPairs {
		return nil, fmt.Errorf("%d VMs on %d hosts are too many for MPS with failover: VMs × hosts² may be %d at most",
			len(in.VMs), len(in.Hosts), MaxPairs)
	}
	problem, err := placement.NewProblem(in, weights)
	if err != nil {
		return nil, err
	}
	if err := inexpressible(problem); err != nil {
		return nil, err
	}
	return formulate(problem)
}

func inexpressible(p *placement.Problem) error {
	var refused, advice []string
	for _, term := range p.Lacking(placement.RunningCost | placement.Assigned) {
		refused, advice = append(refused, "term "+term.String()), append(advice, fmt.Sprintf("give -weight %v=0", term))
	}
	if i := slices.IndexFunc(p.Rules, isInexpressible); i >= 0 {
		refused, advice = append(refused, fmt.Sprintf("rules[%d] (%v)", i, p.Rules[i].Kind)),
			append(advice, "remove such rules")
	}
	bent := slices.IndexFunc(p.HostTypes, func(t instance.HostType) bool { return t.Curve != nil && t.Curve.Exponent != 1 })
	if bent >= 0 && p.Weights[instance.Power] > 0 {
		refused = append(refused, fmt.Sprintf("the exponent of power curve %q", p.HostTypes[bent].Curve.Name))
		advice = append(advice, `list the curve's "watts"`)
	}
	if len(refused) == 0 {
		return nil
	}
	return fmt.Errorf("the MPS export cannot express %s; to do without, %s",
		strings.Join(refused, ", "), strings.Join(advice, ", "))
}

func isInexpressible(rule instance.Rule) bool {
	return rule.Measure.Of == instance.Watts || (rule.Slack > 0 && (!rule.Spreads() || rule.Max != 1))
}
