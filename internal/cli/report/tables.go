package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/explain"
	"github.com/vmpack/vmpack/solve/result"
)

// The summary and the HTML page share these tables, and differ in how many rows they have room for.

// excerpt is the start of a list.
type excerpt[T any] struct {
	Rows []T
	More int // items that the rows leave out
}

// comparison is a figure before and after. Without a running cluster, it has only the latter.
type comparison struct{ Label, Before, After, Change string }

func comparisons(e *solve.Evaluation) []comparison {
	compare := func(label string, figure func(instance.Terms) float64) comparison {
		after := figure(e.Objective.Terms)
		c := comparison{Label: label, After: prose.Number(coarse(after))}
		if e.Change != nil {
			before := figure(e.Change.Before.Terms)
			c.Before, c.Change = prose.Number(coarse(before)), difference(before, after)
		}
		return c
	}
	list := []comparison{compare("active hosts", func(t instance.Terms) float64 { return t[instance.Hosts] })}
	if e.Instance.CanPrice(instance.Power) {
		list = append(list,
			compare("watts", func(t instance.Terms) float64 { return t[instance.Power] }),
			compare("kWh a year", func(t instance.Terms) float64 { return result.KWhPerYear(t[instance.Power]) }))
	}
	return list
}

// coarse keeps one decimal of a figure, or none if it has three digits without.
func coarse(x float64) float64 {
	if x < 100 {
		return math.Round(10*x) / 10
	}
	return math.Round(x)
}

func difference(before, after float64) string {
	shown := coarse(after) - coarse(before) // so that the figures on a line add up
	if shown == 0 {
		return "none"
	}
	text := prose.Number(shown)
	if shown > 0 {
		text = "+" + text
	}
	if before > 0 {
		text += fmt.Sprintf(" (%+.1f%%)", 100*(after-before)/before)
	}
	return text
}

// switchList is hosts whose power an operator has to attend to.
type switchList struct{ Title, Hosts string }

func switchLists(e *solve.Evaluation, most int) (all []switchList) {
	add := func(format string, hosts []int32) {
		if len(hosts) > 0 {
			ids := names(hosts, most, func(h int32) string { return e.Instance.Hosts[h].ID })
			all = append(all, switchList{fmt.Sprintf(format, prose.Plural(len(hosts), "host")), ids})
		}
	}
	if c := e.Change; c != nil {
		add("switch on %s", c.SwitchOn)
		add("switch on %s for parking only", c.Borrowed)
		add("switch off %s", c.SwitchOff)
	}
	add("keep %s on standby for failover", e.Standby())
	return all
}

// reason is what there is to say of some hosts or VMs.
type reason struct{ Subject, Text string }

// reasonRows gives one row to each run of items with the same text.
func reasonRows[T any](items []T, most int, describe func(T) reason) (list excerpt[reason]) {
	for len(list.Rows) < most && len(items) > 0 {
		row := describe(items[0])
		same := slices.IndexFunc(items, func(item T) bool { return describe(item).Text != row.Text })
		if same < 0 {
			same = len(items)
		}
		list.Rows, items = append(list.Rows, reason{prose.AndMore(name(row.Subject), same-1), row.Text}), items[same:]
	}
	list.More = len(items)
	return list
}

func unplacedReasons(e *solve.Evaluation, most int) excerpt[reason] {
	return reasonRows(e.Unplaced, most, func(u explain.Unplaced) reason {
		return reason{e.Instance.VMs[u.VM].ID, u.Reason}
	})
}

func keptOnReasons(e *solve.Evaluation, most int) excerpt[reason] {
	list := reasonRows(e.KeptOn, most, func(k explain.KeptOn) reason {
		return reason{e.Instance.Hosts[k.Host].ID, k.Reason}
	})
	list.More += len(lists.Filter(e.Hosts, check.HostUse.NearlyEmpty)) - len(e.KeptOn) // which may leave some out
	return list
}

// dormantVMs lists what is out of reach once its host is switched off.
func dormantVMs(e *solve.Evaluation, most int) excerpt[reason] {
	if e.Change == nil {
		return excerpt[reason]{}
	}
	in := e.Instance
	hosts := slices.DeleteFunc(slices.Clone(e.Change.SwitchOff), func(h int32) bool { return len(in.Dormant(h)) == 0 })
	return reasonRows(hosts, most, func(h int32) reason {
		return reason{in.Hosts[h].ID, names(in.Dormant(h), maxRows, func(id string) string { return id })}
	})
}
