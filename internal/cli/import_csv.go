package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance/inventory"
)

func columnFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "capacity",
			Usage: "csv: what a host has: `RESOURCE=COLUMN`, or a product, as in mem=RAM*1024"},
		&cli.StringSliceFlag{Name: "demand",
			Usage: "csv: what a VM takes, if not in the column of -capacity: `RESOURCE=COLUMN`"},
		&cli.StringFlag{Name: "host-id", DefaultText: "id, name, host, hostname or node",
			Usage: "csv: the `COLUMN` that names hosts"},
		&cli.StringFlag{Name: "vm-id", DefaultText: "id, name or vm", Usage: "csv: the `COLUMN` that names VMs"},
		&cli.StringFlag{Name: "current", DefaultText: "host or node", Usage: "csv: the `COLUMN` with each VM's host"},
		&cli.StringSliceFlag{Name: "label",
			Usage: "csv: label the hosts: `LABEL=COLUMN`; VMs stay within a label called cluster"},
		&cli.StringSliceFlag{Name: "requires",
			Usage: "csv: the values, parted by |, that a VM needs of a label: `LABEL=COLUMN`"},
		&cli.StringSliceFlag{Name: "only", Usage: "csv: import only the VMs with `COLUMN=VALUE`, or one of several"},
		&cli.StringSliceFlag{Name: "dormant", Usage: "csv: keep no room for the VMs with `COLUMN=VALUE`"},
	}
}

func importCSV(c *cli.Context, files []inventory.File, opts inventory.Options) (*inventory.Import, error) {
	if !c.IsSet("capacity") {
		return nil, usagef("import csv needs the columns of the resources, as in -capacity cpu=Cores,mem=RAM")
	}
	condition := func(column, value string) inventory.Condition {
		return inventory.Condition{Column: column, Value: value}
	}
	columns := inventory.Columns{HostID: c.String("host-id"), VMID: c.String("vm-id"), Current: c.String("current")}
	var errs [6]error
	columns.Capacity, errs[0] = pairs(c, "capacity")
	columns.Demand, errs[1] = pairs(c, "demand")
	columns.Labels, errs[2] = pairs(c, "label")
	columns.Requires, errs[3] = pairs(c, "requires")
	columns.Only, errs[4] = pairList(c, "only", condition)
	columns.Dormant, errs[5] = pairList(c, "dormant", condition)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return inventory.CSV(files, columns, opts)
}
