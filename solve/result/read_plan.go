package result

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/plan"
)

var moveShape = openShape(3, "vm", "from", "to")

func (r claimReader) waves() {
	r.plan.Waves = [][]plan.Move{}
	for range r.Items() {
		var wave []plan.Move
		for range r.Items() {
			wave = append(wave, r.move())
		}
		r.plan.Waves = append(r.plan.Waves, wave)
	}
}

func (r claimReader) move() (m plan.Move) {
	for o := r.Object(moveShape); o.Next(); {
		switch o.Field {
		case "vm":
			m.VM = r.vmIDs.find(r.ID())
		case "from":
			m.From = r.hostIDs.find(r.ID())
		case "to":
			m.To = r.hostIDs.find(r.ID())
		}
	}
	return m
}

func (r claimReader) restarts() {
	r.plan.Restarts = slices.Repeat([]int32{instance.None}, len(r.Instance.VMs))
	r.failsWith = slices.Clone(r.plan.Restarts)
	seen := make([]bool, len(r.Instance.VMs))
	for failed := range r.keys(r.hostIDs) {
		for key := range r.Keys() {
			v, ok := r.vmIDs.findOnce(key, seen)
			if !ok {
				return
			}
			r.failsWith[v], r.plan.Restarts[v] = failed, r.hostIDs.find(r.ID())
		}
	}
}
