package cli

import (
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/benchmarks/compare"
	"github.com/vmpack/vmpack/internal/outfile"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
)

var comparisonWriters = map[string]func(io.Writer, compare.Report) error{
	"text": compare.WriteText, "markdown": compare.WriteMarkdown, "latex": compare.WriteLaTeX,
	"csv": compare.WriteCSV, "html": compare.WriteHTML,
}

func (p *Program) compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "turn runs into tables, statistical tests and figures", ArgsUsage: "[FLAGS] RUNS.csv...",
		Description: `The runs are those of "vmpack sweep", or any rows with the columns instance, algorithm and total.

Examples:
  vmpack compare runs.csv other-solver.csv
  vmpack compare -format latex -tables mean,pairs -reference best.csv -o tables.tex runs.csv
  vmpack compare -format html -traces traces.csv -figures figures -o page.html runs.csv`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "text", Usage: "write `FORMAT`: text, markdown, latex, csv or html"},
			&cli.StringFlag{Name: "metric", Value: "total", Usage: "compare by `COLUMN`, hypervolume or igd+"},
			&cli.StringFlag{
				Name: "better", Usage: "say `WHICH` values of the metric are better: lower or higher",
				DefaultText: "higher for " + strings.Join(compare.HigherIsBetter(), ", "),
			},
			&cli.StringFlag{Name: "by", Usage: "make a row for each `UNIT`: instance or group",
				DefaultText: "group beyond 40 instances"},
			&cli.StringSliceFlag{Name: "tables",
				Usage: "write only these `TABLES`: " + strings.Join(compare.TableNames(), ", ")},
			&cli.StringSliceFlag{Name: "algs", Usage: "keep only these `ALGORITHMS`; * is any text"},
			&cli.StringSliceFlag{Name: "instances",
				Usage: "keep only the instances or groups with these `NAMES`; * is any text"},
			&cli.StringFlag{Name: "reference", Usage: "measure gaps from the totals in `FILE`"},
			&cli.StringFlag{Name: "reference-column", Value: "best_known",
				Usage: "take the reference's totals from `COLUMN`"},
			&cli.StringFlag{Name: "control", Usage: "test `ALGORITHM` against each other one, instead of all pairs"},
			&cli.Float64Flag{Name: "alpha", Value: 0.05, Usage: "test at `LEVEL`"},
			switchFlag("relative", "test relative differences, so that large instances weigh no more"),
			&cli.StringFlag{Name: "figures", Usage: "write figures as SVG and PDF into `FOLDER`"},
			&cli.StringFlag{Name: "traces", Usage: "draw convergence from the traces in `FILE`"},
			outputFlag(),
		},
		Action: p.compare,
	}
}

func (p *Program) compare(c *cli.Context) error {
	if err := checkCompareUsage(c); err != nil {
		return err
	}
	write, err := p.output(c, append(c.Args().Slice(), c.String("reference"), c.String("traces"))...)
	if err != nil {
		return err
	}
	comparison, err := p.comparison(c)
	if err != nil {
		return err
	}
	page := comparison.Report(c.StringSlice("tables")...)
	for _, warning := range page.Warnings {
		fmt.Fprintln(p.stderr, "vmpack: warning:", prose.Harmless(warning))
	}
	if drawsFigures(c) {
		page.Figures, err = p.drawFigures(c, comparison)
		if err != nil {
			return err
		}
	}
	return write(func(w io.Writer) error { return comparisonWriters[c.String("format")](w, page) })
}

func drawsFigures(c *cli.Context) bool { return c.IsSet("figures") || c.String("format") == "html" }

func checkCompareUsage(c *cli.Context) error {
	for _, choice := range []struct {
		flag         string
		given, known []string
	}{
		{"format", []string{c.String("format")}, slices.Sorted(maps.Keys(comparisonWriters))},
		{"better", []string{c.String("better")}, []string{string(compare.Lower), string(compare.Higher)}},
		{"by", []string{c.String("by")}, []string{string(compare.ByInstance), string(compare.ByGroup)}},
		{"tables", c.StringSlice("tables"), compare.TableNames()},
	} {
		for _, given := range choice.given {
			if c.IsSet(choice.flag) && !slices.Contains(choice.known, given) {
				return usagef("-%s: unknown value %q%s", choice.flag, given, suggest.Hint(given, choice.known))
			}
		}
	}
	switch alpha := c.Float64("alpha"); {
	case !(alpha > 0 && alpha < 1):
		return usagef("-alpha must be above 0 and below 1, not %g", alpha)
	case c.IsSet("traces") && !drawsFigures(c):
		return usagef("-traces needs -figures or -format html")
	case c.IsSet("reference-column") && !c.IsSet("reference"):
		return usagef("-reference-column needs -reference")
	}
	return arguments(c, "a file of runs", math.MaxInt)
}

func (p *Program) comparison(c *cli.Context) (_ *compare.Comparison, err error) {
	var reference *compare.Reference
	if c.IsSet("reference") {
		reference, err = read(p, c.String("reference"), func(r io.Reader, name string) (*compare.Reference, error) {
			return compare.ReadReference(r, name, c.String("reference-column"))
		})
		if err != nil {
			return nil, err
		}
	}
	runs := compare.NewRuns(compare.Options{
		Metric: c.String("metric"), Better: compare.Direction(c.String("better")), Rows: compare.Rows(c.String("by")),
		Algorithms: c.StringSlice("algs"), Instances: c.StringSlice("instances"),
		Control: c.String("control"), Relative: c.Bool("relative"), Alpha: c.Float64("alpha"),
	})
	for _, name := range c.Args().Slice() {
		if _, err := read(p, name, func(r io.Reader, name string) (any,
			error) {
			return nil, runs.Read(r, name)
		}); err != nil {
			return nil, err
		}
	}
	return runs.Compare(reference)
}

// drawFigures returns the figures, and saves them in the folder of -figures.
func (p *Program) drawFigures(c *cli.Context, comparison *compare.Comparison) ([]compare.Figure, error) {
	all := comparison.Figures()
	if c.IsSet("traces") {
		convergence, err := read(p, c.String("traces"), comparison.Convergence)
		if err != nil {
			return nil, err
		}
		all = append(all, convergence...)
	}
	if !c.IsSet("figures") {
		return all, nil
	}
	folder := c.String("figures")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	if len(all) == 0 {
		fmt.Fprintln(p.stderr, "vmpack: warning: There are too few runs for any figure.")
	}
	for _, figure := range all {
		for ending, draw := range figureWriters {
			if err := outfile.Write(filepath.Join(folder, figure.Name+ending),
				func(w io.Writer) error { return draw(w, figure.Drawing) }); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}
