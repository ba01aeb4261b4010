package inventory

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/internal/table"
)

// Columns says what the columns of two tables mean. Only Capacity is required.
//
// An amount is the name of a column, or a product of columns and numbers, such as "RAM*1024".
// Where there is a resource vcpu, cpu is taken for real use. The label cluster keeps running VMs
// among the hosts that share its value, and the label model selects a power curve.
type Columns struct {
	HostID   string            // by default id, name, host, hostname or node
	Capacity map[string]string // resource → amount
	Labels   map[string]string // label → column

	VMID     string            // by default id, name or vm
	Demand   map[string]string // resource → amount; by default that of Capacity
	Current  string            // the VM's host, or an empty cell for a new VM; by default host or node, if there is one
	Requires map[string]string // label → column of values, parted by |
	Only     []Condition       // if any, only the VMs that meet one of them are imported
	Dormant  []Condition       // VMs that meet one of them take no room
}

// Condition is met by the rows that have a value, in any letter case, in a column.
type Condition struct{ Column, Value string }

// CSV imports a table of hosts and a table of VMs from two files, or from one workbook.
func CSV(files []File, columns Columns, opts Options) (*Import, error) {
	if len(files) == 0 || len(files) > 2 || len(columns.Capacity) == 0 {
		return nil, errors.New("the import takes a table of hosts, a table of VMs and at least one -capacity")
	}
	inv := &inventory{opts: opts, name: "csv", resources: slices.Sorted(maps.Keys(columns.Capacity))}
	for _, name := range slices.Sorted(maps.Keys(columns.Demand)) {
		if columns.Capacity[name] == "" {
			return nil, fmt.Errorf("-demand: no -capacity is given for %q%s", name, suggest.Hint(name, inv.resources))
		}
	}
	if slices.Contains(inv.resources, vcpu) {
		inv.core = "core"
	}
	tables, err := readTables(files)
	if err != nil {
		return nil, err
	}
	hostsOfHosts, err := inv.readHostTable(tables[:1], columns)
	if err != nil {
		return nil, withFlags(err, "-host-id, -capacity and -label name the columns of the first file")
	}
	if err := inv.readVMTable(tables[len(tables)-1:], columns); err != nil {
		return nil, withFlags(err, "-vm-id, -demand and -current name the columns of the second file")
	}
	if slices.ContainsFunc(inv.vms, func(v *vm) bool { return v.isNew && hostsOfHosts[v.name] }) {
		return nil, fmt.Errorf("the rows of %s run on those of %s; give the table of hosts first",
			files[0].Name, files[len(files)-1].Name)
	}
	if err := inv.assemble(); err != nil {
		return nil, err
	}
	inv.respellRequirements(slices.Sorted(maps.Keys(columns.Requires)))
	return inv.finish()
}

func withFlags(err error, hint string) error {
	if errors.Is(err, table.ErrNotFound) {
		return fmt.Errorf("%w (%s)", err, hint)
	}
	return err
}

// readHostTable also returns the other hosts that its rows name, as those of a table of VMs would.
func (inv *inventory) readHostTable(files []*table.File, columns Columns) (named map[string]bool, _ error) {
	var all layout
	id := all.text(columns.HostID, required(table.Text, "id", "name", "host", "hostname", "host name", "node"))
	capacity, labels := all.products(inv.resources, columns.Capacity), all.texts(columns.Labels)
	defer inv.noteBlanks("hosts", capacity)
	current, named := all.add(optional(table.Text, "host", "node")), map[string]bool{}
	return named, inv.scan(files, "hosts", all, func(row table.Row) {
		if row.Text(current) != row.Text(id) {
			named[row.Text(current)] = true
		}
		values := map[string]string{}
		for key, column := range labels {
			values[key] = row.Text(column)
		}
		inv.addHost(row.Name(id), values, evaluate(capacity, row)...)
	})
}

func (inv *inventory) readVMTable(files []*table.File, columns Columns) error {
	var all layout
	id := all.text(columns.VMID, required(table.Text, "id", "name", "vm", "vm name"))
	current := all.text(columns.Current, optional(table.Text, "host", "node"))
	amounts := maps.Clone(columns.Capacity)
	maps.Copy(amounts, columns.Demand)
	demand, requires := all.products(inv.resources, amounts), all.texts(columns.Requires)
	wanted, dormant := all.conditions(columns.Only), all.conditions(columns.Dormant)
	skipped := 0
	err := inv.scan(files, "VMs", all, func(row table.Row) {
		if len(columns.Only) > 0 && !wanted(row) {
			skipped++
			return
		}
		v := &vm{name: row.Name(id), key: rowKey(row), hostName: row.Text(current), dormant: dormant(row)}
		inv.vms, v.isNew = append(inv.vms, v), v.hostName == ""
		if !v.dormant {
			v.Demand, v.Requires = inv.amounts(evaluate(demand, row)...), requirements(requires, row)
		}
	})
	if skipped > 0 {
		inv.notef("left out %s that -only does not select", prose.Plural(skipped, "VM"))
	}
	if len(columns.Dormant) > 0 && !slices.ContainsFunc(inv.vms, func(v *vm) bool { return v.dormant }) {
		inv.notef("no VM meets -dormant, so all count as running")
	}
	inv.noteBlanks("VMs", demand)
	return err
}

func requirements(columns map[string]*table.Column, row table.Row) map[string][]string {
	requires := map[string][]string{}
	for key, column := range columns {
		if text := row.Text(column); text != "" {
			requires[key] = lists.Map(strings.Split(text, "|"), strings.TrimSpace)
		}
	}
	return requires
}

func (inv *inventory) noteBlanks(whose string, products []*product) {
	for _, p := range products {
		if p.blanks > 0 {
			inv.notef("read %s as 0 for the %s of %s", prose.Plural(p.blanks, "empty cell"), p.resource, whose)
		}
	}
}
