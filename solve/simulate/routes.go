package simulate

import (
	"fmt"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// routes knows the bandwidth at which a task's data reaches a VM.
type routes struct {
	own        []float64   // per VM: its demand of net, for tasks without an origin
	bandwidths [][]float64 // per origin and host
	kind       []int32     // per host: the same for hosts that every origin reaches equally fast
}

func findRoutes(in *instance.Instance) (*routes, error) {
	r := &routes{own: slices.Repeat([]float64{math.Inf(1)}, len(in.VMs)), kind: make([]int32, len(in.Hosts))}
	net := slices.IndexFunc(in.Resources, func(r instance.Resource) bool { return r.Name == "net" })
	for v := range int32(len(in.VMs)) {
		if net >= 0 && in.Demand(v)[net] > 0 {
			r.own[v] = in.Amount(v, net)
		}
	}
	type route struct {
		kind      int32
		bandwidth float64
	}
	for origin, node := range in.Workload.Origins {
		bandwidths, kinds := in.Graph.MeanBandwidths(node), map[route]int32{}
		for h, bandwidth := range bandwidths {
			if bandwidth == 0 {
				task := slices.IndexFunc(in.Workload.Tasks, func(t instance.Task) bool { return int(t.Origin) == origin })
				return nil, fmt.Errorf("tasks[%d]: from: no path in the graph leads from there to the host %.80q",
					task, in.Hosts[h].ID)
			}
			key := route{r.kind[h], bandwidth}
			if _, known := kinds[key]; !known {
				kinds[key] = int32(len(kinds))
			}
			r.kind[h] = kinds[key]
		}
		r.bandwidths = append(r.bandwidths, bandwidths)
	}
	return r, nil
}

// bandwidth is infinite where the instance gives none.
func (r *routes) bandwidth(task *instance.Task, v, h int32) float64 {
	if task.Origin != none {
		return r.bandwidths[task.Origin][h]
	}
	return r.own[v]
}

func (e *executor) nominalTime(task, v int32) float64 {
	t := &e.work.Tasks[task]
	return t.Length/e.nominal[v] + t.Size/e.routes.bandwidth(t, v, e.at[v])
}

func (e *executor) runTime(task, v int32) float64 { return e.nominalTime(task, v) * e.paces[task] }
