package instance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/internal/suggest"
)

// table holds one Amounts for each entry, as one column for each resource.
type table struct {
	resources []string
	columns   [][]float64 // each stops at the last entry that names its resource
}

// set records the amounts of an entry, which comes after all that were set before.
func (t *table) set(entry int, amounts Amounts) error {
	for i, amount := range amounts {
		if err := t.setOne(entry, i, amount); err != nil {
			return at(fmt.Sprintf("%.80q", amount.Resource), err)
		}
	}
	return nil
}

func (t *table) setOne(entry, position int, amount Amount) error {
	if err := checkNumber(amount.Value); err != nil {
		return err
	}
	r := position // entries tend to list their resources in one order
	if r >= len(t.resources) || t.resources[r] != amount.Resource {
		r = slices.Index(t.resources, amount.Resource)
	}
	if r < 0 {
		if amount.Resource == "" {
			return errors.New("a resource needs a name")
		}
		r = len(t.resources)
		t.resources, t.columns = append(t.resources, amount.Resource), append(t.columns, nil)
		if err := checkLimit(len(t.resources), MaxResources, "resources"); err != nil {
			return err
		}
	}
	if len(t.columns[r]) > entry {
		return errors.New("the resource is repeated")
	}
	t.columns[r] = column(t.columns[r]).with(entry, amount.Value)
	return nil
}

// setRatios is set for overcommit ratios, where 0 has to stay free to mean "not given".
func (t *table) setRatios(entry int, ratios Amounts) error {
	for _, ratio := range ratios {
		if ratio.Value == 0 {
			return fmt.Errorf("%.80q: a ratio must be above 0; 1 means no overcommit", ratio.Resource)
		}
	}
	return cmp.Or(t.set(entry, ratios), checkDivisors(ratios))
}

// checkDivisors refuses amounts so small that a share of them would overflow.
func checkDivisors(amounts Amounts) error {
	for _, amount := range amounts {
		if amount.Value > 0 && amount.Value < 1/maxNumber {
			return fmt.Errorf("%.80q: %g is above 0 but below the limit of %g", amount.Resource, amount.Value, 1/maxNumber)
		}
	}
	return nil
}

// column holds one resource's amount for each entry. It may stop early: the rest are 0.
type column []float64

func (c column) at(entry int) float64 {
	if entry < len(c) {
		return c[entry]
	}
	return 0
}

// with returns the column with the amount of an entry that comes after all that it has.
func (c column) with(entry int, amount float64) column {
	for len(c) < entry {
		c = push(c, 0)
	}
	return push(c, amount)
}

// arrange returns the columns of the given resources, in their order. An amount above 0 of any
// other resource is an error, which comes with the entry that has it.
func (t *table) arrange(resources []string) (columns []column, entry int, err error) {
	columns = make([]column, len(resources))
	for i, name := range t.resources {
		if r := slices.Index(resources, name); r >= 0 {
			columns[r] = t.columns[i]
		} else if entry := slices.IndexFunc(t.columns[i], func(x float64) bool { return x > 0 }); entry >= 0 {
			return nil, entry, fmt.Errorf("no host lists the resource %q%s", name, suggest.Hint(name, resources))
		}
	}
	return columns, 0, nil
}
