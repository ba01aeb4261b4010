package cli

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/inventory"
)

type inventoryFormat func(*cli.Context, []inventory.File, inventory.Options) (*inventory.Import, error)

func (p *Program) inventoryImporters() []importer {
	return []importer{
		{
			name: "rvtools", needs: "the workbook, or the CSV files of vInfo and vHost",
			minFiles: 1, maxFiles: 64, flags: inventoryFlags(),
			run: p.importInventory(func(_ *cli.Context, files []inventory.File,
				opts inventory.Options) (*inventory.Import, error) {
				return inventory.RVTools(files, opts)
			}),
		},
		{
			name: "proxmox", needs: "the output of pvesh get /cluster/resources --output-format json",
			minFiles: 1, maxFiles: 1,
			flags: append(inventoryFlags(),
				switchFlag("move-containers", "proxmox: let containers move, which restarts them")),
			run: p.importInventory(func(c *cli.Context, files []inventory.File,
				opts inventory.Options) (*inventory.Import, error) {
				opts.MoveContainers = c.Bool("move-containers")
				return inventory.Proxmox(files[0], opts)
			}),
		},
		{
			name: "csv", needs: "a table of hosts and a table of VMs", minFiles: 1, maxFiles: 2,
			flags: append(inventoryFlags(), columnFlags()...), run: p.importInventory(importCSV),
		},
	}
}

func (p *Program) importInventory(format inventoryFormat) func(*cli.Context) (*instance.Spec, []string, error) {
	return func(c *cli.Context) (*instance.Spec, []string, error) {
		opts, err := inventoryOptions(c)
		if err != nil {
			return nil, nil, err
		}
		if err := p.readSideFiles(c, &opts); err != nil {
			return nil, nil, err
		}
		imported, err := p.withFiles(c.Args().Tail(), nil, func(files []inventory.File) (*inventory.Import, error) {
			return format(c, files, opts)
		})
		if err != nil {
			return nil, nil, err
		}
		return imported.Spec, imported.Notes, nil
	}
}

// withFiles calls use while all of the named files are open, after those that are open already.
func (p *Program) withFiles(names []string, open []inventory.File,
	use func([]inventory.File) (*inventory.Import, error)) (*inventory.Import, error) {
	if len(names) == 0 {
		return use(open)
	}
	return read(p, names[0], func(r io.Reader, name string) (*inventory.Import, error) {
		return p.withFiles(names[1:], append(open, inventory.File{Reader: r, Name: name}), use)
	})
}
