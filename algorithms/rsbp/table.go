package rsbp

import (
	"fmt"
	"io"

	"github.com/vmpack/vmpack/internal/table"
)

// Log reads tables of runs, and gives the nodes of all of them one numbering.
type Log struct {
	// The names of the columns. Node, Seconds and Work have defaults, and without a column of work all runs have the same.
	Node, Seconds, Work            string
	NodeAttributes, TaskAttributes []string
	Decimal                        rune // '.' or ','; 0 leaves it to the numbers

	Nodes   []string // by Run.Node
	Notes   []string // what was left out or assumed
	numbers map[string]int
	hasWork *bool
}

func column(kind table.Kind, name string, defaults ...string) *table.Column {
	if name != "" {
		defaults = []string{name}
	}
	return &table.Column{Names: defaults, Kind: kind}
}

// Read returns the runs of a table, which errors call name, and the row that each is in. Finished runs need their seconds;
// among them, a row without a node and seconds is one that did not finish, and is left out.
func (l *Log) Read(r io.Reader, name string, finished bool) (runs []Run, rows []int, err error) {
	file, err := table.Read(r, name)
	if err != nil {
		return nil, nil, err
	}
	node, seconds, work := column(table.Text, l.Node, "node", "vm", "host"),
		column(table.Number, l.Seconds, "seconds", "runtime"), column(table.Number, l.Work, "work", "length")
	work.Optional, seconds.Optional = l.Work == "" && (l.hasWork == nil || !*l.hasWork), !finished
	columns := []*table.Column{node, seconds, work}
	for _, names := range [][]string{l.NodeAttributes, l.TaskAttributes} {
		for _, name := range names {
			columns = append(columns, column(table.Number, name))
		}
	}
	t, err := table.Find([]*table.File{file}, table.Query{Title: "runs", Columns: columns, Wary: true, Decimal: l.Decimal})
	if err != nil {
		return nil, nil, err
	}
	if l.hasWork == nil {
		l.hasWork, l.numbers = new(t.Has(work)), map[string]int{}
	}
	for _, row := range t.Rows {
		if finished && row.Text(node) == "" && row.Text(seconds) == "" {
			continue
		}
		run := Run{Node: l.number(row.Name(node)), Work: 1}
		if *l.hasWork {
			run.Work = bounded(row, work, 1/largest)
		}
		if finished {
			run.Seconds = bounded(row, seconds, 1/largest)
		}
		for _, c := range columns[3:] {
			run.TaskAttributes = append(run.TaskAttributes, bounded(row, c, 0))
		}
		run.NodeAttributes, run.TaskAttributes = run.TaskAttributes[:len(l.NodeAttributes)],
			run.TaskAttributes[len(l.NodeAttributes):]
		runs, rows = append(runs, run), append(rows, row.Line())
	}
	l.Notes = append(l.Notes, t.Notes...)
	if len(runs) < len(t.Rows) {
		l.Notes = append(l.Notes, fmt.Sprintf("%s: left out %d rows without a node and seconds",
			t.Place, len(t.Rows)-len(runs)))
	}
	return runs, rows, t.Err()
}

// largest keeps products and ratios finite.
const largest = 1e30

func bounded(row table.Row, c *table.Column, least float64) float64 {
	x := row.Number(c)
	if x < least || x > largest {
		row.Failf(c, "is not from %g to %g", least, largest)
	}
	return x
}

func (l *Log) number(node string) int {
	if _, known := l.numbers[node]; !known {
		l.numbers[node], l.Nodes = len(l.Nodes), append(l.Nodes, node)
	}
	return l.numbers[node]
}
