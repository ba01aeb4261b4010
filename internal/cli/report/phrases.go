package report

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
)

// The summary and the HTML page share these phrases.

func describePlacement(e *solve.Evaluation) string {
	in := e.Instance
	placed := prose.Plural(len(in.VMs), "VM")
	if len(e.Unplaced) > 0 {
		placed = prose.Count(len(in.VMs)-len(e.Unplaced)) + " of " + placed
	}
	return fmt.Sprintf("%s placed, %s of %s active", placed, prose.Count(len(e.Hosts)), prose.Plural(len(in.Hosts), "host"))
}

func describeRun(r *solve.Result) string {
	run := fmt.Sprintf("%s took %s", name(r.Algorithm), duration(r.Elapsed))
	if r.Interrupted {
		run = fmt.Sprintf("%s was interrupted after %s", name(r.Algorithm), duration(r.Elapsed))
	}
	if r.Iterations > 0 {
		run += fmt.Sprintf(" and %s; best after %s", prose.Plural(r.Iterations, "iteration"), duration(r.FoundAfter))
	}
	return run
}

// notices tells of the better placements that a run has found and not returned.
func notices(r *solve.Result) (lines []string) {
	if r.Withheld != nil {
		lines = append(lines, describeWithheld(r))
	}
	if d := r.Declined; d != nil {
		lines = append(lines, fmt.Sprintf("A saving of %s was declined, since it takes %s. To get it, add -weight migrations=%g.",
			wholePercent(d.Saving), prose.Plural(d.Migrations, "migration"), d.Weight))
	}
	return lines
}

func describeWithheld(r *solve.Result) string {
	gain := "a total of " + prose.Number(r.Withheld.Total)
	if more := len(r.Unplaced) - r.Withheld.Unplaced; more > 0 {
		gain = prose.Plural(more, "more VM") + " placed"
	}
	return fmt.Sprintf("A placement with %s was found and withheld, since %s.", gain, r.Withheld.Reason)
}

func describePlan(e *solve.Evaluation) string {
	moves, migrations := e.Plan.Moves(), int(e.Objective.Terms[instance.Migrations])
	switch {
	case moves == 0 && migrations == 0:
		return "no VM moves"
	case moves == 0:
		return prose.Plural(migrations, "migration") + ", but no plan for them"
	}
	text := prose.Plural(moves, "move") + " in " + prose.Plural(len(e.Plan.Waves), "wave")
	if parking := e.ParkingMoves(); parking > 0 {
		text += ": " + prose.Count(moves-parking) + " to the final host, " +
			prose.Count(parking) + " to park a VM on the way"
	}
	return text
}

func termValue(o check.Objective, term instance.Term) string {
	if term == instance.Power {
		return prose.Number(o.Terms[term]) + " W"
	}
	return prose.Number(o.Terms[term])
}

func termWeight(o check.Objective, term instance.Term) string {
	if o.Weights[term] == 0 {
		return "-"
	}
	return prose.Number(o.Weights[term])
}
