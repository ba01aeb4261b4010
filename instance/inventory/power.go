package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
)

// setPower gives each host the curve with its name, or else with that of its model, or else the default.
func (inv *inventory) setPower() error {
	if len(inv.Curves) == 0 && inv.Watts == nil {
		inv.notef("no power data, so the goal is the fewest hosts; for watts, give -watts or -power")
		return nil
	}
	if !slices.Contains(inv.resources, cpu) {
		return fmt.Errorf("power follows the resource %q; call one so in -capacity, which has %s", cpu, list(inv.resources))
	}
	const fallback = "default"
	if inv.Watts != nil {
		inv.Curves = filter(inv.Curves, func(c instance.Curve) bool { return !strings.EqualFold(c.Name, fallback) })
		inv.Curves = append(inv.Curves, instance.Curve{Name: fallback, Points: inv.Watts})
	}
	named := map[string]string{}
	for _, curve := range inv.Curves {
		named[strings.ToLower(curve.Name)] = curve.Name
	}
	var lacking, defaulted []string
	for _, h := range inv.hosts {
		model := h.Labels[modelLabel]
		if h.Power = cmp.Or(named[strings.ToLower(h.ID)], named[strings.ToLower(model)]); h.Power != "" {
			continue
		}
		if h.Power = named[fallback]; h.Power == "" {
			lacking = append(lacking, fmt.Sprintf("%q", cmp.Or(model, h.ID)))
		} else {
			defaulted = append(defaulted, cmp.Or(model, h.ID))
		}
	}
	if lacking != nil {
		return fmt.Errorf("-power has no curve for %s; add them, or give -watts for all other hosts", list(distinct(lacking)))
	}
	if defaulted != nil && len(inv.Curves) > 1 {
		inv.notef("the default power curve stands in for %s", list(distinct(defaulted)))
	}
	return nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
