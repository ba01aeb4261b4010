package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms/rsbp"
	"github.com/vmpack/vmpack/internal/csvtext"
	"github.com/vmpack/vmpack/internal/prose"
)

func (p *Program) predictCommand() *cli.Command {
	return &cli.Command{
		Name: "predict", Usage: "predict the run times of tasks from past runs",
		ArgsUsage: "[FLAGS] RUNS.csv [QUERIES.csv]",
		Description: `With queries, it learns from all runs and writes a prediction for each query. Without, it learns
from all but the last runs, and writes the relative errors on those of RSBP, its network, a linear fit and a mean.

Parameters, for -set:
` + describeParameters(rsbp.Parameters) + `
Examples:
  vmpack predict -node-attrs cpu,bandwidth -task-attrs size runs.csv
  vmpack predict -node-attrs cpu,bandwidth -task-attrs size runs.csv planned.csv`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "node", DefaultText: "node, vm or host",
				Usage: "the `COLUMN` that names where a task ran"},
			&cli.StringFlag{Name: "seconds", DefaultText: "seconds or runtime", Usage: "the `COLUMN` of run times"},
			&cli.StringFlag{Name: "work", DefaultText: "work or length, if there is one",
				Usage: "the `COLUMN` to which run times on one node are about proportional"},
			&cli.StringSliceFlag{Name: "node-attrs", Usage: "the `COLUMNS` of numbers that describe a node"},
			&cli.StringSliceFlag{Name: "task-attrs", Usage: "the `COLUMNS` of other numbers that describe a task"},
			&cli.StringFlag{Name: "method", Value: rsbp.Best,
				Usage: "answer queries by `NAME`: " + strings.Join(rsbp.Methods(), ", ")},
			switchFlag("network", "short for -method network"),
			countFlag("hold-out", "a fifth", "without queries, test on the last `N` runs"),
			decimalFlag(), seedFlag(), setFlag(), outputFlag(),
		},
		Action: p.predict,
	}
}

// pastRuns is what predict reads.
type pastRuns struct {
	runs []rsbp.Run
	rows []int
}

func (p *Program) predict(c *cli.Context) error {
	settings, settingsErr := pairs(c, "set")
	mark, markErr := decimalMark(c)
	if err := cmp.Or(arguments(c, "a table of past runs", 2), oneStandardInput(c),
		checkCounts(c, "hold-out"), settingsErr, markErr); err != nil {
		return err
	}
	values, err := rsbp.Values(settings)
	if err != nil {
		return usageError{err}
	}
	method, err := predictMethod(c)
	if err != nil {
		return err
	}
	if c.NArg() == 2 && c.IsSet("hold-out") {
		return usagef("-hold-out tests on past runs; leave out the queries")
	}
	write, err := p.output(c, c.Args().Slice()...)
	if err != nil {
		return err
	}
	log := &rsbp.Log{
		Node: c.String("node"), Seconds: c.String("seconds"), Work: c.String("work"),
		NodeAttributes: c.StringSlice("node-attrs"), TaskAttributes: c.StringSlice("task-attrs"), Decimal: mark,
	}
	tables := make([]pastRuns, c.NArg())
	for i, name := range c.Args().Slice() {
		tables[i], err = read(p, name, func(r io.Reader, name string) (t pastRuns, err error) {
			t.runs, t.rows, err = log.Read(r, name, i == 0)
			return t, err
		})
		if err != nil {
			return err
		}
	}
	for _, note := range log.Notes {
		fmt.Fprintln(p.stderr, prose.Harmless(note))
	}
	runs, random := tables[0].runs, func() *rand.Rand { return rand.New(rand.NewPCG(uint64(c.Int("seed")), 0)) }
	if c.NArg() == 2 {
		predict := method(runs, values, random)
		return write(func(w io.Writer) error { return writePredictions(w, predict, tables[1], log.Nodes) })
	}
	scores, err := rsbp.Evaluate(runs, cmp.Or(c.Int("hold-out"), len(runs)/5), values, random)
	if err != nil {
		return inFile(c.Args().First(), err)
	}
	return write(func(w io.Writer) error { return writeScores(w, scores) })
}

func predictMethod(c *cli.Context) (rsbp.Method, error) {
	name := c.String("method")
	if c.Bool("network") {
		if c.IsSet("method") {
			return nil, usagef("-network is short for -method network; give one of the two")
		}
		name = "network"
	}
	method, err := rsbp.MethodNamed(name)
	if err != nil {
		return nil, usageError{err}
	}
	return method, nil
}

func writePredictions(w io.Writer, predict rsbp.Answer, queries pastRuns, nodes []string) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "row,node,seconds,source")
	for i, query := range queries.runs {
		seconds, source := predict(query)
		cell := fmt.Sprintf("%.6g", seconds)
		if source == rsbp.Unknown {
			cell = ""
		}
		fmt.Fprintf(out, "%d,%s,%s,%v\n", queries.rows[i], csvtext.Quote(nodes[query.Node]), cell, source)
	}
	return out.Flush()
}

func writeScores(w io.Writer, scores []rsbp.Score) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "method,runs,least_error,mean_error,worst_error")
	for _, s := range scores {
		fmt.Fprintf(out, "%s,%d,%.4f,%.4f,%.4f\n", s.Method, s.Runs, s.Least, s.Mean, s.Worst)
	}
	return out.Flush()
}
