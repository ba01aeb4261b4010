package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance/inventory"
	"github.com/vmpack/vmpack/internal/report"
	"github.com/vmpack/vmpack/internal/suggest"
)

// importer is a format of vmpack import.
type importer struct {
	needs    string
	maxFiles int
	flags    func() []cli.Flag // that no other format takes
	run      func(*cli.Context, []inventory.File, inventory.Options) (*inventory.Import, error)
}

var importers = map[string]importer{
	"rvtools": {
		needs: "the workbook, or the CSV files of vInfo and vHost", maxFiles: 64,
		flags: func() []cli.Flag { return nil },
		run: func(_ *cli.Context, files []inventory.File, opts inventory.Options) (*inventory.Import, error) {
			return inventory.RVTools(files, opts)
		},
	},
	"proxmox": {
		needs: "the output of pvesh get /cluster/resources --output-format json", maxFiles: 1,
		flags: func() []cli.Flag {
			return []cli.Flag{switchFlag("move-containers", "proxmox: let containers move, which restarts them")}
		},
		run: func(c *cli.Context, files []inventory.File, opts inventory.Options) (*inventory.Import, error) {
			opts.MoveContainers = c.Bool("move-containers")
			return inventory.Proxmox(files[0], opts)
		},
	},
	"csv": {needs: "a table of hosts and a table of VMs", maxFiles: 2, flags: columnFlags, run: importCSV},
}

func (p *Program) importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "make an instance from the export of a running cluster", ArgsUsage: "[FLAGS] FORMAT FILE...",
		Description: `Formats:
  rvtools  the workbook, or the CSV files of vInfo and vHost (and vCPU), in any order
  proxmox  the output of pvesh get /cluster/resources --output-format json
  csv      a table of hosts, then a table of VMs, as text or xlsx

By default a host may carry the highest ratio that one of its cluster runs now, real CPU use
fills it to 80%, and a cluster that survives a host failure today must do so afterwards.
Standard error tells what was decided.

Examples:
  vmpack import rvtools export.xlsx -cluster Production -watts 180,420 -o cluster.json
  vmpack import proxmox resources.json -rules rules.json -headroom mem=10 -o cluster.json
  vmpack import csv hosts.csv vms.csv -capacity 'cpu=Cores,mem=RAM GiB*1024' -demand cpu=vCPUs,mem=MiB`,
		Flags: slices.Concat(inventoryFlags(), importers["proxmox"].flags(), columnFlags(),
			[]cli.Flag{outputFlag(), switchFlag("quiet", "print no notes")}),
		Action: p.importInventory,
	}
}

func (p *Program) importInventory(c *cli.Context) error {
	format, err := chosenImporter(c)
	if err != nil {
		return err
	}
	opts, err := inventoryOptions(c)
	if err != nil {
		return err
	}
	write, err := p.output(c, append(c.Args().Tail(), c.String("rules"), c.String("power"))...)
	if err != nil {
		return err
	}
	if err := p.readSideFiles(c, &opts); err != nil {
		return err
	}
	imported, err := p.withFiles(c.Args().Tail(), nil, func(files []inventory.File) (*inventory.Import, error) {
		return format.run(c, files, opts)
	})
	if err != nil {
		return err
	}
	if err := write(imported.Spec.WriteJSON); err != nil || c.Bool("quiet") {
		return err
	}
	for _, note := range imported.Notes {
		fmt.Fprintln(p.stderr, report.Harmless(note))
	}
	return nil
}

func chosenImporter(c *cli.Context) (importer, error) {
	name, names := c.Args().First(), slices.Sorted(maps.Keys(importers))
	format, known := importers[name]
	switch {
	case c.NArg() == 0:
		return format, usagef("import needs a format: rvtools, proxmox or csv")
	case !known:
		return format, usagef("unknown format %q%s", name, suggest.Hint(name, names))
	case c.NArg() == 1:
		return format, usagef("import %s needs %s", name, format.needs)
	}
	for _, other := range names {
		for _, flag := range importers[other].flags() {
			if other != name && c.IsSet(flag.Names()[0]) {
				return format, usagef("-%s is for import %s only", flag.Names()[0], other)
			}
		}
	}
	return format, arguments(c, "", 1+format.maxFiles)
}

// withFiles calls use while all of the named files are open, after those that are open already.
func (p *Program) withFiles(names []string, open []inventory.File, use func([]inventory.File) (*inventory.Import, error)) (*inventory.Import, error) {
	if len(names) == 0 {
		return use(open)
	}
	return read(p, names[0], func(r io.Reader, name string) (*inventory.Import, error) {
		return p.withFiles(names[1:], append(open, inventory.File{Reader: r, Name: name}), use)
	})
}
