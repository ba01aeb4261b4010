package inventory

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/table"
)

// layout gathers the columns that a user has named in one table.
type layout []*table.Column

func (l *layout) add(c *table.Column) *table.Column {
	*l = append(*l, c)
	return c
}

func (l *layout) text(name string, byDefault *table.Column) *table.Column {
	if name == "" {
		return l.add(byDefault)
	}
	return l.add(required(table.Text, name))
}

func (l *layout) texts(names map[string]string) map[string]*table.Column {
	columns := map[string]*table.Column{}
	for _, key := range slices.Sorted(maps.Keys(names)) {
		columns[key] = l.add(required(table.Text, names[key]))
	}
	return columns
}

// conditions returns the test of whether a row meets any of them.
func (l *layout) conditions(conditions []Condition) func(table.Row) bool {
	columns := lists.Map(conditions, func(c Condition) *table.Column { return l.add(required(table.Text, c.Column)) })
	return func(row table.Row) bool {
		for i, c := range conditions {
			if strings.EqualFold(row.Text(columns[i]), c.Value) {
				return true
			}
		}
		return false
	}
}

// product is the amount of a resource, as a factor times some columns.
type product struct {
	resource string
	factor   float64
	columns  []*table.Column
	blanks   int // cells that were read as 0
}

func (l *layout) products(resources []string, formulas map[string]string) []*product {
	return lists.Map(resources, func(resource string) *product {
		p := &product{resource: resource, factor: 1}
		for term := range strings.SplitSeq(formulas[resource], "*") {
			if x, err := strconv.ParseFloat(strings.TrimSpace(term), 64); err == nil && x >= 0 && !math.IsInf(x, 0) {
				p.factor *= x
			} else {
				p.columns = append(p.columns, l.add(required(table.Number, term)))
			}
		}
		return p
	})
}

func evaluate(products []*product, row table.Row) []float64 {
	return lists.Map(products, func(p *product) float64 {
		// A machine may well have no GPU, but one without memory is a gap in the table.
		essential := p.resource == cpu || p.resource == vcpu || p.resource == mem
		amount := p.factor
		for _, column := range p.columns {
			if row.Text(column) == "" && !essential {
				p.blanks++
				return 0
			}
			amount *= row.Number(column)
		}
		return amount
	})
}
