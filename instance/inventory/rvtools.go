package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/table"
)

// The resources of RVTools and Proxmox, by index.
const (
	usedCPU = iota
	allocatedCPU
)

type rvtools struct {
	*inventory
	files        []*table.File
	affinities   []affinity
	disconnected []*vm
}

// RVTools imports an export of vSphere: the workbook, or its tables vInfo and vHost, and if
// possible vCPU, as files in any order. Its resources are cpu in MHz, vcpu, and mem in MiB.
func RVTools(files []File, opts Options) (*Import, error) {
	if len(files) == 0 {
		return nil, errors.New("no files to import")
	}
	tables, err := readTables(files)
	if err != nil {
		return nil, err
	}
	rv := rvtools{files: tables, inventory: &inventory{opts: opts,
		name: "rvtools", resources: []string{cpu, vcpu, mem}, core: "core"}}
	for _, step := range []func() error{rv.readHosts, rv.readVMs, rv.assemble, rv.setCPUUse} {
		if err := step(); err != nil {
			if errors.Is(err, table.ErrNotFound) && len(files) == 1 {
				err = fmt.Errorf("%w (the import takes the whole workbook, or the files of both vInfo and vHost)", err)
			}
			return nil, err
		}
	}
	rv.pin("that vCenter has lost touch with", rv.disconnected)
	rv.addRules()
	if short := lists.Filter(rv.hosts,
		func(h *host) bool { return h.counted > len(h.vms)+len(h.Dormant) }); len(short) > 0 {
		rv.notef("warning: vHost counts more VMs than vInfo lists, so the plan overlooks some, on %s", list(hostIDs(short)))
	}
	return rv.finish()
}

func (rv *rvtools) readHosts() error {
	var (
		name        = required(table.Text, "Host")
		cores       = required(table.Whole, "# Cores")
		memory      = required(table.Whole, "# Memory", "# Memory MiB", "Memory MiB")
		speed       = optional(table.Whole, "Speed", "Speed MHz")
		usage       = optional(table.Percent, "CPU usage %")
		threaded    = optional(table.Text, "HT Active")
		count       = optional(table.Whole, "# VMs")
		maintenance = optional(table.Text, "in Maintenance Mode")
		quarantine  = optional(table.Text, "in Quarantine Mode")
		server      = optional(table.Text, "VI SDK Server")
		datacenter  = optional(table.Text, "Datacenter")
		cluster     = optional(table.Text, "Cluster")
		model       = optional(table.Text, "Model")
	)
	columns := []*table.Column{name, cores, memory, speed, usage, threaded,
		count, maintenance, quarantine, server, datacenter, cluster, model}
	parents := map[*host][]string{}
	err := rv.scan(rv.files, "vHost", columns, func(row table.Row) {
		labels := map[string]string{clusterLabel: row.Text(cluster), modelLabel: row.Text(model)}
		h := rv.addHost(row.Name(name), labels, 0, row.Number(cores), row.Number(memory))
		parents[h] = []string{row.Text(datacenter), row.Text(server)}
		if row.Text(speed) != "" {
			h.Capacity[usedCPU].Value = row.Number(cores) * row.Number(speed)
		}
		if row.Text(usage) != "" {
			percent := row.Number(usage)
			h.cpuUse = new(h.Capacity[usedCPU].Value * percent / 100)
			if percent > 100 {
				row.Failf(usage, "is more than 100%%")
			}
		}
		if row.Text(count) != "" {
			h.counted = int(row.Number(count))
		}
		if row.Bool(threaded) {
			h.threads = 2 * row.Number(cores)
		}
		if row.Bool(maintenance) {
			h.State = instance.Drain
		} else if row.Bool(quarantine) {
			h.State = instance.Cordon
		}
	})
	qualifyClusters(rv.hosts, parents)
	return err
}

// qualifyClusters puts the datacenter, and then the vCenter, before a name that several clusters share.
func qualifyClusters(hosts []*host, parents map[*host][]string) {
	hosts = lists.Filter(hosts, func(h *host) bool { return h.Labels[clusterLabel] != "" })
	for level := range 2 {
		for _, namesakes := range lists.GroupBy(hosts,
			func(h *host) string { return strings.ToLower(h.Labels[clusterLabel]) }) {
			if slices.ContainsFunc(namesakes,
				func(h *host) bool { return !strings.EqualFold(parents[h][level], parents[namesakes[0]][level]) }) {
				for _, h := range namesakes {
					h.Labels[clusterLabel] = parents[h][level] + "/" + h.Labels[clusterLabel]
				}
			}
		}
	}
}

func (rv *rvtools) readVMs() error {
	var (
		name       = required(table.Text, "VM")
		power      = required(table.Text, "Powerstate")
		cpus       = required(table.Whole, "CPUs")
		memory     = required(table.Whole, "Memory", "Memory MiB")
		host       = required(table.Text, "Host")
		template   = optional(table.Text, "Template")
		connection = optional(table.Text, "Connection state")
		cluster    = optional(table.Text, "Cluster")
		id         = optional(table.Text, "VM ID")
		ruleKinds  = optional(table.Text, "Cluster rule(s)")
		ruleNames  = optional(table.Text, "Cluster rule name(s)")
	)
	columns := []*table.Column{name, power, cpus, memory, host, template, connection, cluster, id, ruleKinds, ruleNames}
	return rv.scan(rv.files, "vInfo", columns, func(row table.Row) {
		v := &vm{name: row.Name(name), key: cmp.Or(row.Text(id), rowKey(row)),
			hostName: row.Text(host), clusterName: row.Text(cluster)}
		rv.vms = append(rv.vms, v)
		rv.affinities = append(rv.affinities, affinities(v, row.Text(ruleKinds), row.Text(ruleNames))...)
		switch state := table.Fold(row.Text(power)); {
		case row.Bool(template) || state == "poweredoff" || state == "suspended":
			v.dormant = true
		case state != "poweredon":
			row.Failf(power, "is none of poweredOn, poweredOff and suspended")
		case v.hostName != "": // else it is reported as unmatched, and may have no size either
			v.Demand = rv.amounts(0, row.Number(cpus), row.Number(memory))
		}
		if state := table.Fold(row.Text(connection)); state != "" && state != "connected" {
			rv.disconnected = append(rv.disconnected, v)
		}
	})
}
