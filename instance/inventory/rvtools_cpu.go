package inventory

import (
	"errors"
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/table"
)

// setCPUUse gives each VM its own reading from vCPU, or else a share of that of its host.
func (rv *rvtools) setCPUUse() error {
	readings, err := rv.readCPUUse()
	if err != nil {
		return err
	}
	unread := func(v *vm) bool { return len(readings[v]) != 1 }
	blind := lists.Filter(rv.hosts, func(h *host) bool {
		return h.Capacity[usedCPU].Value == 0 && h.Capacity[allocatedCPU].Value > 0 ||
			h.cpuUse == nil && slices.ContainsFunc(h.vms, unread)
	})
	if len(blind) > 0 {
		rv.notef(`no "Speed" or "CPU usage %%" for %s, so cpu counts allocated vCPUs and not real use`,
			list(hostIDs(blind)))
		rv.dropCPUUse()
		return nil
	}
	shared := 0
	for _, h := range rv.hosts {
		sharers, known, vcpus := lists.Filter(h.vms, unread), 0.0, 0.0
		for _, v := range h.vms {
			if unread(v) {
				vcpus += v.Demand[allocatedCPU].Value
			} else {
				v.Demand[usedCPU].Value = readings[v][0]
				known += readings[v][0]
			}
		}
		for _, v := range sharers {
			v.Demand[usedCPU].Value = math.Round(max(0, *h.cpuUse-known) * v.Demand[allocatedCPU].Value / max(1, vcpus))
		}
		shared += len(sharers)
	}
	if shared > 0 {
		rv.notef("no CPU reading for %s, so each has a share of its host's, in proportion to its vCPUs",
			prose.Plural(shared, "VM"))
	}
	return nil
}

// readCPUUse returns the MHz of the rows of vCPU that can only mean one VM. The table may be missing.
func (rv *rvtools) readCPUUse() (map[*vm][]float64, error) {
	var (
		name = required(table.Text, "VM")
		used = required(table.Whole, "Overall")
		id   = optional(table.Text, "VM ID")
	)
	named := map[string][]*vm{}
	for _, v := range rv.listed {
		named[v.name] = append(named[v.name], v)
	}
	readings := map[*vm][]float64{}
	err := rv.scan(rv.files, "vCPU", []*table.Column{name, used, id}, func(row table.Row) {
		vms := named[row.Text(name)]
		if len(vms) > 1 {
			vms = lists.Filter(vms, func(v *vm) bool { return v.key == row.Text(id) })
		}
		if len(vms) == 1 && row.Text(used) != "" {
			readings[vms[0]] = append(readings[vms[0]], row.Number(used))
		}
	})
	if errors.Is(err, table.ErrNotFound) {
		err = nil
	}
	return readings, err
}

// dropCPUUse makes allocated vCPUs the resource cpu.
func (inv *inventory) dropCPUUse() {
	inv.resources = []string{cpu, mem}
	for _, h := range inv.hosts {
		h.Capacity = h.Capacity[allocatedCPU:]
		h.Capacity[0].Resource = cpu
	}
	for _, v := range inv.vms {
		v.Demand = v.Demand[allocatedCPU:]
		v.Demand[0].Resource = cpu
	}
}
