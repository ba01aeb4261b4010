package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
)

// importer is a format of vmpack import.
type importer struct {
	name, needs        string
	minFiles, maxFiles int
	flags              []cli.Flag
	run                func(*cli.Context) (spec *instance.Spec, notes []string, err error)
}

func (i importer) takes(flag string) bool {
	return slices.ContainsFunc(i.flags, func(f cli.Flag) bool { return f.Names()[0] == flag })
}

func (p *Program) importers() []importer {
	return append(p.inventoryImporters(), p.workloadImporters()...)
}

func (p *Program) importCommand() *cli.Command {
	importers := p.importers()
	var all importer
	for _, format := range importers {
		for _, flag := range format.flags {
			if !all.takes(flag.Names()[0]) {
				all.flags = append(all.flags, flag)
			}
		}
	}
	return &cli.Command{
		Name: "import", Usage: "make an instance from the export of a cluster, from traces or from tasks",
		ArgsUsage: "[FLAGS] FORMAT FILE...",
		Description: `Formats:
  rvtools    the workbook, or the CSV files of vInfo and vHost (and vCPU), in any order
  proxmox    the output of pvesh get /cluster/resources --output-format json
  csv        a table of hosts, then a table of VMs, as text or xlsx
  planetlab  the folder or the .tar.gz of one day of PlanetLab traces
  traces     optionally an instance, then a table of CPU use over time
  tasks      an instance, then a table of tasks

By default a host may carry the highest ratio that one of its cluster runs now, real CPU use
fills it to 80%, and a cluster that survives a host failure today must do so afterwards.
Standard error tells what was decided.

Examples:
  vmpack import rvtools export.xlsx -cluster Production -watts 180,420 -o cluster.json
  vmpack import proxmox resources.json -rules rules.json -headroom mem=10 -o cluster.json
  vmpack import csv hosts.csv vms.csv -capacity 'cpu=Cores,mem=RAM GiB*1024' -demand cpu=vCPUs,mem=MiB
  vmpack import planetlab 20110303.tar.gz -cpu-only -o day.json
  vmpack import traces fleet.json use.csv -o week.json`,
		Flags:  append(all.flags, outputFlag(), switchFlag("quiet", "print no notes")),
		Action: func(c *cli.Context) error { return p.importFiles(c, importers) },
	}
}

func (p *Program) importFiles(c *cli.Context, importers []importer) error {
	format, err := chosenImporter(c, importers)
	if err != nil {
		return err
	}
	write, err := p.output(c, append(c.Args().Tail(), c.String("rules"), c.String("power"))...)
	if err != nil {
		return err
	}
	spec, notes, err := format.run(c)
	if err != nil {
		return err
	}
	if err := write(spec.WriteJSON); err != nil || c.Bool("quiet") {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(p.stderr, prose.Harmless(note))
	}
	return nil
}

func chosenImporter(c *cli.Context, importers []importer) (importer, error) {
	names := func(keep func(importer) bool) []string {
		return lists.Map(lists.Filter(importers, keep), func(i importer) string { return i.name })
	}
	name, all := c.Args().First(), names(func(importer) bool { return true })
	switch {
	case c.NArg() == 0:
		return importer{}, usagef("import needs a format: %s", strings.Join(all, ", "))
	case !slices.Contains(all, name):
		return importer{}, usageError{suggest.Unknown("format", name, all)}
	}
	format := importers[slices.Index(all, name)]
	if c.NArg() <= format.minFiles {
		return format, usagef("import %s needs %s", name, format.needs)
	}
	for _, flag := range c.LocalFlagNames() {
		if takers := names(func(i importer) bool { return i.takes(flag) }); len(takers) > 0 && !format.takes(flag) {
			return format, usagef("-%s is for import %s only", flag, strings.Join(takers, ", "))
		}
	}
	return format, arguments(c, "", 1+format.maxFiles)
}
