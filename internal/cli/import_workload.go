package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/workload"
)

func (p *Program) workloadImporters() []importer {
	fleetFlags := []cli.Flag{
		countFlag("hosts", fmt.Sprint(workload.StandardHosts),
			"planetlab, traces: make `N` hosts, half ML110 G4 and half G5"),
		switchFlag("cpu-only", "planetlab, traces: leave out memory and bandwidth"),
	}
	return []importer{
		{name: "planetlab", needs: "the folder or the archive of one day",
			minFiles: 1, maxFiles: 1, flags: fleetFlags, run: p.importPlanetLab},
		{
			name: "traces", needs: "a table of CPU use over time", minFiles: 1, maxFiles: 2, run: p.importTraces,
			flags: append(fleetFlags, decimalFlag(),
				&cli.StringFlag{Name: "interval", DefaultText: "from the times, else 5m",
					Usage: "traces: let a step last `DURATION`"},
				&cli.Float64Flag{Name: "scale", DefaultText: "1",
					Usage: "traces: multiply the samples by `FACTOR` to get percent"}),
		},
		{name: "tasks", needs: "an instance and a table of tasks", minFiles: 2,
			maxFiles: 2, flags: []cli.Flag{decimalFlag()}, run: p.importTasks},
	}
}

func standardFleet(c *cli.Context) (workload.Fleet, error) {
	if c.Int("hosts") > instance.MaxHosts {
		return workload.Fleet{}, usagef("-hosts must be at most %d, not %d", instance.MaxHosts, c.Int("hosts"))
	}
	return workload.Fleet{Hosts: c.Int("hosts"), CPUOnly: c.Bool("cpu-only")}, checkCounts(c, "hosts")
}

func (p *Program) importPlanetLab(c *cli.Context) (*instance.Spec, []string, error) {
	fleet, err := standardFleet(c)
	if err != nil {
		return nil, nil, err
	}
	name := c.Args().Get(1)
	if info := p.stat(name); info != nil && info.IsDir() {
		spec, err := workload.PlanetLabFolder(os.DirFS(name), name, fleet)
		return spec, nil, err
	}
	spec, err := read(p, name, func(r io.Reader, name string) (*instance.Spec, error) {
		return workload.PlanetLabArchive(r, name, fleet)
	})
	return spec, nil, err
}

func (p *Program) importTraces(c *cli.Context) (spec *instance.Spec, notes []string, err error) {
	fleet, fleetErr := standardFleet(c)
	mark, markErr := decimalMark(c)
	interval, intervalErr := duration(c, "interval")
	opts := workload.TraceOptions{Fleet: fleet, Decimal: mark, Interval: interval.Seconds(), Scale: c.Float64("scale")}
	switch err := cmp.Or(fleetErr, markErr, intervalErr); {
	case err != nil:
		return nil, nil, err
	case c.IsSet("scale") && (!(opts.Scale > 0) || math.IsInf(opts.Scale, 0)):
		return nil, nil, usagef("-scale must be a number above 0, not %g", opts.Scale)
	case c.NArg() == 3 && fleet != workload.Fleet{}:
		return nil, nil, usagef("-hosts and -cpu-only shape the standard fleet, but the instance has its own")
	}
	if c.NArg() == 3 {
		opts.Base, err = read(p, c.Args().Get(1), decoded(instance.ReadSpec))
		if err != nil {
			return nil, nil, err
		}
	}
	spec, err = read(p, c.Args().Get(c.NArg()-1), func(r io.Reader, name string) (spec *instance.Spec, err error) {
		spec, notes, err = workload.Traces(r, name, opts)
		return spec, err
	})
	return spec, notes, err
}

func (p *Program) importTasks(c *cli.Context) (spec *instance.Spec, notes []string, err error) {
	mark, err := decimalMark(c)
	if err != nil {
		return nil, nil, err
	}
	base, err := read(p, c.Args().Get(1), decoded(instance.ReadSpec))
	if err != nil {
		return nil, nil, err
	}
	spec, err = read(p, c.Args().Get(2), func(r io.Reader, name string) (spec *instance.Spec, err error) {
		spec, notes, err = workload.Tasks(r, name, *base, mark)
		return spec, err
	})
	return spec, notes, err
}
