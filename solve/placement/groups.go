package placement

import "slices"

// InGroup reports whether a rule ties VM v to others.
func (p *Problem) InGroup(v int32) bool {
	return slices.ContainsFunc(p.RulesOf(v), func(rule int32) bool { return p.Rules[rule].Ties })
}

// GrowGroup appends to some VMs those that rules tie to them, directly or through others, and that join accepts.
// It follows no rule that is marked as followed, and marks each that it does. Join may see a VM more than once.
func (p *Problem) GrowGroup(vms []int32, followed map[int32]bool, join func(v int32) bool) []int32 {
	for i := 0; i < len(vms); i++ {
		for _, rule := range p.RulesOf(vms[i]) {
			if !p.Rules[rule].Ties || followed[rule] {
				continue
			}
			followed[rule] = true
			for _, v := range p.Rules[rule].VMs {
				if join(v) {
					vms = append(vms, v)
				}
			}
		}
	}
	return vms
}
