package report

import (
	"slices"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
)

// The table of hosts is left out for a fleet with more, and has columns for so many resources.
const maxTableHosts, maxTableResources = 64, 4

// profiles charts each resource over the active hosts that have it, the fullest first.
// A path has a step for each tenth of a percent at most, so its size does not grow with the fleet.
func profiles(e *solve.Evaluation) (charts []chart) {
	for r, resource := range first(e.Instance.Resources) {
		levels := func(hosts []check.HostUse) (list []float64) {
			for _, use := range hosts {
				if e.Instance.TypeOf(use.Host).Full[r] > 0 {
					list = append(list, use.Utilization[r])
				}
			}
			slices.Sort(list)
			slices.Reverse(list)
			return list
		}
		if before, after := levels(hostsBefore(e)), levels(e.Hosts); len(before)+len(after) > 0 {
			charts = append(charts, profile(resource.Name, before, after))
		}
	}
	return charts
}

func hostsBefore(e *solve.Evaluation) []check.HostUse {
	if e.Change == nil {
		return nil
	}
	return e.Change.HostsBefore
}

func profile(resource string, before, after []float64) chart {
	const highest = 2 // a host that is overloaded beyond this would flatten all others
	x := axis{0, float64(max(len(before), len(after)))}
	y := axis{0, min(highest, max(1, slices.Max(slices.Concat(before, after))))}
	area := func(levels []float64) string {
		if len(levels) == 0 {
			return ""
		}
		var s staircase
		for i, level := range levels {
			s.step(x.at(float64(i)), y.at(level))
		}
		return s.end(x.at(float64(len(levels)))) + "V100H0Z"
	}
	note := "mean " + percent(mean(after))
	if len(before) > 0 {
		note = "mean " + percent(mean(before)) + " → " + percent(mean(after))
	}
	return chart{
		Title: resource, Note: note, Main: area(after), Reference: area(before),
		X: x.roundTicks(1, prose.Number), Y: y.roundTicks(0, func(share float64) string {
			return prose.Number(100*share) + "%"
		}),
	}
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(max(1, len(values)))
}

// hostsView is a row for each host that is active before or after.
type hostsView struct {
	Resources []string
	Rows      []hostRow
}

type hostRow struct {
	ID     string
	States []hostState // before, if VMs are running, and after
}

type hostState struct {
	Before, Active bool
	VMs            int
	Shares         []string // per resource; empty for one that the host lacks
}

func hostTable(e *solve.Evaluation) *hostsView {
	in := e.Instance
	hosts := lists.Map(slices.Concat(hostsBefore(e), e.Hosts), func(use check.HostUse) int32 { return use.Host })
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	if len(hosts) == 0 || len(hosts) > maxTableHosts {
		return nil
	}
	view := &hostsView{}
	for _, resource := range upTo(in.Resources, maxTableResources) {
		view.Resources = append(view.Resources, resource.Name)
	}
	state := func(h int32, active []check.HostUse, before bool) hostState {
		s := hostState{Before: before, Shares: make([]string, len(view.Resources))}
		if i := slices.IndexFunc(active, func(use check.HostUse) bool { return use.Host == h }); i >= 0 {
			s.Active, s.VMs = true, active[i].VMs
			for r := range s.Shares {
				if in.TypeOf(h).Full[r] > 0 {
					s.Shares[r] = wholePercent(active[i].Utilization[r])
				}
			}
		}
		return s
	}
	for _, h := range hosts {
		row := hostRow{ID: in.Hosts[h].ID}
		if e.Change != nil {
			row.States = append(row.States, state(h, e.Change.HostsBefore, true))
		}
		row.States = append(row.States, state(h, e.Hosts, false))
		view.Rows = append(view.Rows, row)
	}
	return view
}
