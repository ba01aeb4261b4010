package compare

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/csvtext"
	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/internal/table"
)

type outcome int

const (
	complete outcome = iota
	partial
	failed
)

var outcomeOfStatus = map[string]outcome{
	"optimal": complete, "feasible": complete, "partial": partial,
	"failed": failed, "error": failed, "infeasible": failed,
}

// noSeed equals itself, as NaN would not, so that two runs without a seed are doubles.
const noSeed = math.MaxFloat64

// run is one row of a file.
type run struct {
	place                                             table.Place
	instance, group, algorithm, hash                  string
	problem                                           string // how the sweep changed the instance
	terms                                             string
	front                                             [][]float64
	verified                                          bool
	settings                                          settings
	outcome                                           outcome
	seed, vms, value, total, bound, seconds, unplaced float64
}

// settings should be the same in all runs that are averaged.
type settings [len(settingsColumns)]string

func runColumns(metric *table.Column) []*table.Column {
	return slices.Concat([]*table.Column{
		instanceColumn, algorithmColumn, totalColumn, metric, seedColumn, statusColumn, unplacedColumn,
		groupColumn, vmsColumn, hashColumn, boundColumn, secondsColumn, versionColumn,
	}, problemColumns[:], settingsColumns[:])
}

// parseRun leaves its faults in the row.
func parseRun(row table.Row, metric *table.Column, ofFront bool) run {
	r := run{
		place:    row.Place(),
		instance: nameIn(row, instanceColumn), algorithm: nameIn(row, algorithmColumn),
		group: csvtext.Unescape(row.Text(groupColumn)), hash: row.Text(hashColumn),

		seed: known(row.Figure(seedColumn), noSeed), vms: row.Figure(vmsColumn),
		total: row.Figure(totalColumn), bound: row.Figure(boundColumn),
		seconds: row.Figure(secondsColumn), unplaced: known(row.Figure(unplacedColumn), 0),
	}
	r.terms, r.verified = row.Text(termsColumn), row.Text(versionColumn) != ""
	if ofFront {
		r.front = frontIn(row, metric)
	} else {
		r.value = row.Figure(metric)
	}
	if ofFront && r.front == nil {
		r.value = math.NaN()
	}
	for i, column := range settingsColumns {
		r.settings[i] = row.Text(column)
	}
	for _, column := range problemColumns {
		r.problem += strings.ToLower(row.Text(column))
	}
	if status := row.Text(statusColumn); status != "" {
		var ok bool
		r.outcome, ok = outcomeOfStatus[strings.ToLower(status)]
		if !ok {
			row.Failf(statusColumn, "is no status%s", suggest.Hint(status, slices.Sorted(maps.Keys(outcomeOfStatus))))
		}
	}
	r.judge(metric.Names[0])
	return r
}

// judge decides whether the run's value of a metric can stand beside those of other runs.
func (r *run) judge(metric string) {
	switch {
	case r.outcome != complete:
	case r.unplaced > 0:
		r.outcome = partial
	case math.IsNaN(r.total):
		r.outcome = failed
	case isBelow(r.total, r.bound) && (metric == "total" || metric == "gap"): // it has left load unserved
		r.outcome = partial
	case isBelow(r.total, r.bound):
		r.total = math.NaN()
	}
	// giving up cannot flatter these
	if r.outcome == partial && slices.Contains([]string{"unplaced", "unfinished", "finished", "on_time"}, metric) {
		r.outcome, r.total, r.bound = complete, math.NaN(), math.NaN()
	}
}

func isBelow(total, bound float64) bool { return total < bound-math.Abs(bound)*1e-6 }

// known returns x, or the fallback if x is unknown.
func known(x, fallback float64) float64 {
	if math.IsNaN(x) {
		return fallback
	}
	return x
}
