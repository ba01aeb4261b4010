package inventory

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/table"
)

func readTables(files []File) ([]*table.File, error) {
	tables := make([]*table.File, len(files))
	for i, file := range files {
		var err error
		tables[i], err = table.Read(file, file.Name)
		if err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// scan finds a table by its columns, and passes each row to read.
func (inv *inventory) scan(files []*table.File, title string, columns []*table.Column, read func(table.Row)) error {
	t, err := table.Find(files, table.Query{Title: title, Columns: columns, Decimal: inv.opts.Decimal})
	if err != nil {
		return err
	}
	if slices.Contains(inv.scanned, t.Place) {
		return fmt.Errorf("%s cannot also be the table of %s; hosts and VMs need a file or a sheet each", t.Place, title)
	}
	inv.scanned = append(inv.scanned, t.Place)
	for i := 0; i < len(t.Rows) && t.Err() == nil; i++ {
		read(t.Rows[i])
	}
	inv.notes = append(inv.notes, t.Notes...)
	return t.Err()
}

func required(kind table.Kind, names ...string) *table.Column {
	return &table.Column{Names: names, Kind: kind}
}

func optional(kind table.Kind, names ...string) *table.Column {
	return &table.Column{Names: names, Kind: kind, Optional: true}
}

// addHost adds a host with those of the labels that have a value.
func (inv *inventory) addHost(id string, labels map[string]string, capacity ...float64) *host {
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	h := &host{HostSpec: instance.HostSpec{ID: id, Labels: labels, Capacity: inv.amounts(capacity...)}}
	inv.hosts = append(inv.hosts, h)
	return h
}

// rowKey is the key of a VM that has none but its place in the table.
func rowKey(row table.Row) string { return fmt.Sprintf("row %d", row.Line()) }
