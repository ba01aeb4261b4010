package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
)

// setPower gives each host the curve with its name, or else with that of its model, or else the default.
func (inv *inventory) setPower() error {
	if len(inv.opts.Curves) == 0 && inv.opts.Watts == nil {
		inv.notef("no power data, so the goal is the fewest hosts; for watts, give -watts or -power")
		return nil
	}
	if !slices.Contains(inv.resources, cpu) {
		return fmt.Errorf("power follows the resource %q; call one so in -capacity, which has %s", cpu, list(inv.resources))
	}
	const fallback = "default"
	if inv.opts.Watts != nil {
		inv.opts.Curves = lists.Filter(inv.opts.Curves, func(c instance.Curve) bool {
			return !strings.EqualFold(c.Name, fallback)
		})
		inv.opts.Curves = append(inv.opts.Curves, instance.Curve{Name: fallback, Points: inv.opts.Watts})
	}
	named := map[string]string{}
	for _, curve := range inv.opts.Curves {
		named[strings.ToLower(curve.Name)] = curve.Name
	}
	var lacking, defaulted []string
	for _, h := range inv.hosts {
		model := h.Labels[modelLabel]
		h.Power = cmp.Or(named[strings.ToLower(h.ID)], named[strings.ToLower(model)])
		if h.Power != "" {
			continue
		}
		h.Power = named[fallback]
		if h.Power == "" {
			lacking = append(lacking, fmt.Sprintf("%q", cmp.Or(model, h.ID)))
		} else {
			defaulted = append(defaulted, cmp.Or(model, h.ID))
		}
	}
	if lacking != nil {
		return fmt.Errorf("-power has no curve for %s; add them, or give -watts for all other hosts",
			list(distinct(lacking)))
	}
	if defaulted != nil && len(inv.opts.Curves) > 1 {
		inv.notef("the default power curve stands in for %s", list(distinct(defaulted)))
	}
	return nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
