package compare

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/suggest"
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
	place                                             place
	instance, group, algorithm, hash                  string
	problem                                           string // how the sweep changed the instance
	settings                                          settings
	outcome                                           outcome
	seed, vms, value, total, bound, seconds, unplaced float64
}

// settings should be the same in all runs that are averaged.
type settings struct{ parameters, workers, timeLimit, iterationLimit string }

// parseRun leaves its error in the row.
func parseRun(row *row, metric string) run {
	r := run{
		place:    row.place,
		instance: row.name("instance"), algorithm: row.name("algorithm"),
		group: row.label("group"), hash: row.text("instance_hash"),
		settings: settings{row.text("parameters"), row.text("workers"), row.text("time_limit"), row.text("iteration_limit")},
		problem:  row.text("weights") + strings.ToLower(row.text("fresh")+row.text("model")),
		seed:     known(row.number("seed"), noSeed), vms: row.number("vms"),
		value: row.number(metric), total: row.number("total"), bound: row.number("lower_bound"),
		seconds: row.number("seconds"), unplaced: known(row.number("unplaced"), 0),
	}
	if status := row.text("status"); status != "" {
		var ok bool
		if r.outcome, ok = outcomeOfStatus[strings.ToLower(status)]; !ok {
			row.failf("unknown status %q%s", status, suggest.Hint(status, slices.Sorted(maps.Keys(outcomeOfStatus))))
		}
	}
	switch {
	case r.outcome == complete && r.unplaced > 0:
		r.outcome = partial
	case r.outcome == complete && math.IsNaN(r.total):
		r.outcome = failed
	}
	if r.outcome == partial && slices.Contains([]string{"unplaced", "unfinished", "finished", "on_time"}, metric) { // giving up cannot flatter these
		r.outcome, r.total, r.bound = complete, math.NaN(), math.NaN()
	}
	return r
}

// known returns x, or the fallback if x is unknown.
func known(x, fallback float64) float64 {
	if math.IsNaN(x) {
		return fallback
	}
	return x
}
