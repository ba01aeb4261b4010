package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/benchmarks/figures"
	"github.com/vmpack/vmpack/benchmarks/front"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/internal/outfile"
)

var figureWriters = map[string]func(io.Writer, figures.Drawing) error{".svg": figures.WriteSVG, ".pdf": figures.WritePDF}

func (p *Program) frontCommand() *cli.Command {
	return &cli.Command{
		Name: "front", Usage: "find the trade-offs among two or three terms", ArgsUsage: "-terms A,B[,C] [FLAGS] INSTANCE",
		Description: `It writes the placements that no other beats in every term. Ctrl-C writes those found so far.

Examples:
  vmpack front -terms hosts,migrations -results points -o front.json cluster.json
  vmpack front -terms power,traffic -time 10s -plot front.svg -o front.json fleet.json
  vmpack front -terms power,wastage -alg nsga2 -evals 20000 fleet.json`,
		Flags: []cli.Flag{
			termsFlag("trade off the terms `A,B[,C]`"),
			&cli.StringFlag{Name: "alg", Value: algorithms.Default,
				Usage: "use the algorithm `NAME`, such as nsga2 or aco"},
			execFlag("algorithm"), execTimeoutFlag(),
			&cli.StringFlag{Name: "time", DefaultText: front.DefaultTime.String(), Usage: "end within `DURATION`"},
			countFlag("iters", "no limit", "end after `N` iterations; the run then repeats exactly"),
			evalsFlag(),
			countFlag("workers", "all", "search on `N` cores"),
			seedFlag(), setFlag(), weightFlag(), freshFlag(), movesPerHostFlag(),
			countFlag("points", strconv.Itoa(front.DefaultPoints), "keep `N` points at most"),
			&cli.StringSliceFlag{Name: "reference", Usage: "measure the hypervolume from the point `X,Y[,Z]`"},
			outputFlag(),
			&cli.StringFlag{Name: "plot", Usage: "also draw the front to `FILE`, .svg or .pdf"},
			&cli.StringFlag{Name: "results",
				Usage: "also write each point as a result with its plan, into the new `FOLDER`"},
			switchFlag("quiet", "print no summary"),
		},
		Action: p.front,
	}
}

func termsFlag(usage string) cli.Flag { return &cli.StringSliceFlag{Name: "terms", Usage: usage} }

func terms(c *cli.Context) (list []instance.Term, err error) {
	for _, name := range c.StringSlice("terms") {
		term, err := instance.ParseTerm(name)
		if err != nil {
			return nil, usagef("-terms: %w", err)
		}
		list = append(list, term)
	}
	return list, nil
}

func (p *Program) front(c *cli.Context) error {
	if err := arguments(c, "an instance file, or - for standard input", 1); err != nil {
		return err
	}
	alg, search, err := p.solveOptions(c)
	if err != nil {
		return err
	}
	opts, err := frontOptions(c)
	if err != nil {
		return err
	}
	opts.Search = search
	if err := opts.Validate(alg); err != nil {
		return usageError{err}
	}
	write, err := p.frontOutput(c)
	if err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	found, err := front.Run(p.interruptible(c.Context), in, alg, opts)
	if err != nil {
		return inFile(c.Args().First(), err)
	}
	if err := write(found); err != nil {
		return err
	}
	if !c.Bool("quiet") {
		report.Front(p.stderr, in, found)
	}
	if found.Unplaced > 0 {
		return statusError(exitPartial)
	}
	return nil
}

func frontOptions(c *cli.Context) (opts front.Options, err error) {
	for _, text := range c.StringSlice("reference") {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !(math.Abs(x) < 1e100) {
			return opts, usagef("-reference takes a number for each term, not %q", text)
		}
		opts.Reference = append(opts.Reference, x)
	}
	if err := checkCounts(c, "points"); err != nil {
		return opts, err
	}
	opts.Points = c.Int("points")
	opts.Terms, err = terms(c)
	return opts, err
}

// frontOutput returns the function that writes the front, its plot and its results. It fails now where that would.
func (p *Program) frontOutput(c *cli.Context) (func(*front.Front) error, error) {
	draw := figureWriters[strings.ToLower(filepath.Ext(c.String("plot")))]
	if c.IsSet("plot") && draw == nil {
		return nil, usagef("-plot needs a file that ends in .svg or .pdf, not %q", c.String("plot"))
	}
	write, err := p.output(c, c.Args().First())
	if err != nil {
		return nil, err
	}
	writePlot, err := p.sideOutput(c, "plot")
	if err != nil {
		return nil, err
	}
	folder := c.String("results")
	if c.IsSet("results") {
		if err := emptyFolder(folder); err != nil {
			return nil, err
		}
	}
	return func(found *front.Front) error {
		if err := write(found.WriteJSON); err != nil {
			return err
		}
		for i := 0; folder != "" && i < len(found.Points); i++ {
			name := filepath.Join(folder, fmt.Sprintf("point-%d.json", i+1))
			if err := outfile.Write(name, found.Result(found.Points[i]).WriteJSON); err != nil {
				return err
			}
		}
		return writePlot(func(w io.Writer) error { return draw(w, found.Chart()) })
	}, nil
}

// emptyFolder makes one, and refuses one with files: they would be replaced, or be taken for new ones.
func emptyFolder(name string) error {
	if err := os.MkdirAll(name, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(name)
	if err == nil && len(entries) > 0 {
		return fmt.Errorf("the folder %s is not empty; name a new one", name)
	}
	return err
}
