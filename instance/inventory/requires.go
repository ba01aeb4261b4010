package inventory

import (
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
)

// respellRequirements gives the values that VMs require of the labels the letter case that hosts use.
// One that hosts spell in several other ways is ambiguous, and is left for the instance to refuse.
func (inv *inventory) respellRequirements(labels []string) {
	for _, label := range labels {
		spellings := inv.spellings(label)
		count, example := 0, ""
		for _, v := range inv.vms {
			for i, value := range v.Requires[label] {
				meant := spellings.Of(value)
				if len(meant) != 1 || meant[0] == value {
					continue
				}
				if count == 0 {
					example = value + " as " + meant[0]
				}
				v.Requires[label][i] = meant[0]
				count++
			}
		}
		if count > 0 {
			inv.notef("matched %s of the label %s in another letter case, such as %s",
				prose.Plural(count, "required value"), label, example)
		}
	}
}

// spellings returns the values that the hosts have of a label.
func (inv *inventory) spellings(label string) suggest.Spellings {
	spellings, seen := suggest.Spellings{}, map[string]bool{}
	for _, h := range inv.hosts {
		value := h.Labels[label]
		if label == hostLabel {
			value = h.ID
		}
		if value != "" && !seen[value] {
			seen[value] = true
			spellings.Add(value)
		}
	}
	return spellings
}
