package instance

import "iter"

// buildDemands chooses each resource's Unit, and states demands and capacities in it.
func (b *Builder) buildDemands(in *Instance) error {
	columns, entry, err := b.vms.demand.arrange(b.hosts.capacity.resources)
	if err != nil {
		return b.vms.fault("vms", entry, at("demand", err))
	}
	n := len(in.Resources)
	in.Demands = make([]int64, len(in.VMs)*n)
	for i := range in.HostTypes {
		t := &in.HostTypes[i]
		t.Full, t.Limit, t.Largest = make([]float64, n), make([]int64, n), make([]int64, n)
	}
	for r, amounts := range columns {
		scaleResource(in, r, b.requests(in, amounts))
	}
	return nil
}

// requests yields the demands above 0 in one column.
func (b *Builder) requests(in *Instance, amounts column) iter.Seq[request] {
	return func(yield func(request) bool) {
		for entry, amount := range amounts {
			vms := b.vms.span(entry)
			if amount > 0 && vms.len() > 0 && !yield(request{amount, vms, in.VMs[vms.first].Current}) {
				return
			}
		}
	}
}

func scaleResource(in *Instance, r int, requests iter.Seq[request]) {
	room := supply{hosts: len(in.Hosts)}
	for _, t := range in.HostTypes {
		limit := t.Capacity[r] * t.Ratios[r]
		room.limit, room.largest = max(room.limit, limit), max(room.largest, min(limit, t.Capacity[r]))
	}
	scale := chooseScale(requests, room)
	in.Resources[r].Unit = scale.unit

	for i := range in.HostTypes {
		in.HostTypes[i].measure(r, scale)
	}
	n := len(in.Resources)
	for req := range requests {
		var units int64
		if room.refuses(req) {
			units = scale.oversized(req.amount, room)
			in.Oversized = append(in.Oversized, Oversized{r, req.vms.first, req.vms.end - 1, req.amount})
		} else {
			units = scale.demand(req.amount)
		}
		for v := int(req.vms.first); v < int(req.vms.end); v++ {
			in.Demands[v*n+r] = units
		}
	}
}
