package sweep

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/benchmarks/front"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/csvtext"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// failed is the status of a run that gave no result.
const failed = "failed"

// outcome is a finished run, with either a result or an error.
type outcome struct {
	run
	plan       *Plan
	instance   *instance.Instance // nil if it could not be loaded
	result     *solve.Result
	simulation *simulate.Result // in place of result
	front      *front.Front     // beside result, which is its best point
	err        error
}

// column is one of the file of runs. A cell that does not apply is empty.
type column struct {
	name string
	cell func(*outcome) string
}

// layout is the columns of a sweep's files. Both start with those of a runID.
type layout struct {
	columns []column
	common  []column // are the same in all rows of a file, and depend on the plan alone

	runsHeader, tracesHeader []string
}

func newLayout(figures, common []column, traced ...string) *layout {
	l := &layout{common: common, columns: slices.Concat([]column{
		{"instance", func(o *outcome) string { return text(o.source.name) }},
		{"algorithm", func(o *outcome) string { return text(o.variant.label) }},
		{"seed", func(o *outcome) string { return strconv.Itoa(o.seed) }},
		{"group", func(o *outcome) string { return text(o.source.group) }},
		{"vms", vmsCell},
		{"status", statusCell},
	}, figures, []column{
		{"parameters", func(o *outcome) string { return o.variant.parameters }},
		{"instance_hash", func(o *outcome) string { return o.source.hash() }},
	}, common, []column{{"error", errorCell}})}
	l.runsHeader = lists.Map(l.columns, func(c column) string { return c.name })
	l.tracesHeader = slices.Concat(l.runsHeader[:3], traced)
	return l
}

var (
	workersColumn    = column{"workers", func(o *outcome) string { return strconv.Itoa(o.plan.suite.Workers) }}
	iterationsColumn = column{"iteration_limit", func(o *outcome) string {
		return unlessZero(float64(o.plan.suite.Iterations))
	}}
	freshColumn   = column{"fresh", func(o *outcome) string { return strconv.FormatBool(o.plan.suite.Fresh) }}
	versionColumn = column{"version", func(o *outcome) string { return text(o.plan.version) }}
)

// row is a line of either file.
type row []string

func (r row) id() runID { return runID{csvtext.Unescape(r[0]), csvtext.Unescape(r[1]), r[2]} }

// cell is for a row of the file of runs.
func (l *layout) cell(r row, name string) string { return r[slices.Index(l.runsHeader, name)] }

func (o *outcome) row() row {
	return lists.Map(o.plan.columns, func(c column) string { return c.cell(o) })
}

func (o *outcome) trace() (points []row) {
	var figures [][]string
	if o.result != nil {
		figures = improvementCells(o.result)
	} else if o.simulation != nil {
		figures = seriesCells(o.simulation)
	}
	id := o.id()
	for _, cells := range figures {
		points = append(points, append(row{text(id.instance), text(id.algorithm), id.seed}, cells...))
	}
	return points
}

// writeJSON is for an outcome without an error.
func (o *outcome) writeJSON(w io.Writer) error {
	if o.simulation != nil {
		return o.simulation.WriteJSON(w)
	}
	if o.front != nil {
		return o.front.WriteJSON(w)
	}
	return o.result.WriteJSON(w)
}

func vmsCell(o *outcome) string {
	if o.instance == nil {
		return ""
	}
	return strconv.Itoa(len(o.instance.VMs))
}

func statusCell(o *outcome) string {
	switch {
	case o.err != nil:
		return failed
	case o.simulation != nil:
		return string(o.simulation.Status)
	}
	return string(o.result.Status)
}

func errorCell(o *outcome) string {
	if o.err == nil {
		return ""
	}
	return text(o.err.Error())
}

func text(s string) string { return csvtext.Escape(oneLine(s)) }

// oneLine keeps each row on one line, which is how a row that was cut off is known.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ").Replace

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func numberIf(known bool, x float64) string {
	if !known {
		return ""
	}
	return number(x)
}

func unlessZero(x float64) string { return numberIf(x != 0, x) }
