package cli

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/inventory"
)

func inventoryFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "cluster", Usage: "import only the cluster `NAME`; may be repeated"},
		&cli.StringSliceFlag{Name: "map-host",
			Usage: "rename the unknown hosts of VMs: `NAME=HOST`, or with a *, as in 'bo*=*'"},
		switchFlag("skip-unmatched", "leave out the VMs whose hosts the export lacks"),
		&cli.StringSliceFlag{Name: "ratio", Usage: "allow a load of R times a host's capacity: `RESOURCE=R`, as in vcpu=4"},
		&cli.StringSliceFlag{Name: "headroom", Usage: "keep part of every host free: `RESOURCE=PERCENT`, as in mem=10"},
		&cli.StringFlag{Name: "rules", Usage: "merge in the JSON list of rules in `FILE`"},
		&cli.StringSliceFlag{Name: "pin", Usage: "keep the VM `NAME` where it is; may be repeated"},
		&cli.StringFlag{Name: "watts", Usage: "give hosts the power curve `IDLE,PEAK`, or one of more points"},
		&cli.StringFlag{Name: "power", Usage: "take power curves by host model or name from the JSON `FILE`"},
		countFlag("failover", "1 where the cluster does today", "survive the failure of `N` hosts, 0 or 1"),
		countFlag("max-migrations", "no limit", "allow the plan `N` moves"),
		decimalFlag(),
	}
}

func inventoryOptions(c *cli.Context) (inventory.Options, error) {
	opts := inventory.Options{
		Clusters: c.StringSlice("cluster"), Pins: c.StringSlice("pin"),
		SkipUnmatched: c.Bool("skip-unmatched"),
	}
	switch {
	case c.Int("failover") != 0 && c.Int("failover") != 1:
		return opts, usagef("-failover takes 0 or 1, not %d", c.Int("failover"))
	case c.Int("max-migrations") < 0:
		return opts, usagef("-max-migrations must be at least 0, not %d", c.Int("max-migrations"))
	}
	if c.IsSet("failover") {
		opts.Failover = new(c.Int("failover") == 1)
	}
	if c.IsSet("max-migrations") {
		opts.MaxMigrations = new(c.Int("max-migrations"))
	}
	var errs [5]error
	opts.HostMap, errs[0] = pairList(c, "map-host", func(from, to string) inventory.Mapping {
		return inventory.Mapping{From: from, To: to}
	})
	opts.Ratios, errs[1] = resourceNumbers(c, "ratio", "a number above 0", func(text string) (float64, bool) {
		ratio, err := strconv.ParseFloat(text, 64)
		return ratio, err == nil && ratio > 0 && !math.IsInf(ratio, 0)
	})
	// Between 0 and 1, a value without the sign could be meant as a share.
	opts.Headroom, errs[2] = resourceNumbers(c, "headroom",
		"a percentage below 100, such as 10; below 1 it needs the sign, as in 0.5%", func(text string) (float64, bool) {
			digits, signed := strings.CutSuffix(text, "%")
			percent, err := strconv.ParseFloat(digits, 64)
			return percent / 100, err == nil && percent >= 0 && percent < 100 && (signed || percent == 0 || percent >= 1)
		})
	opts.Watts, errs[3] = watts(c)
	opts.Decimal, errs[4] = decimalMark(c)
	return opts, cmp.Or(errs[:]...)
}

func resourceNumbers(c *cli.Context, flag, wanted string, parse func(string) (float64, bool)) (map[string]float64, error) {
	texts, err := pairs(c, flag)
	numbers := map[string]float64{}
	for resource, text := range texts {
		number, ok := parse(text)
		if !ok {
			return nil, usagef("-%s %s=%s: the value must be %s", flag, resource, text, wanted)
		}
		numbers[resource] = number
	}
	return numbers, err
}

func watts(c *cli.Context) (points []float64, err error) {
	if !c.IsSet("watts") {
		return nil, nil
	}
	valid := true
	for text := range strings.SplitSeq(c.String("watts"), ",") {
		point, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		points, valid = append(points, point), valid && err == nil && point >= 0
	}
	if !valid || len(points) < 2 || !slices.IsSorted(points) {
		return nil, usagef("-watts takes the watts from idle to full load, such as 180,420, not %q", c.String("watts"))
	}
	return points, nil
}

// readSideFiles adds the files of -rules and -power to the options.
func (p *Program) readSideFiles(c *cli.Context, opts *inventory.Options) (err error) {
	if c.IsSet("rules") {
		opts.Rules, err = read(p, c.String("rules"), decoded(instance.ReadRules))
	}
	if c.IsSet("power") && err == nil {
		opts.Curves, err = read(p, c.String("power"), decoded(instance.ReadCurves))
	}
	return err
}
