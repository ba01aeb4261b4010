package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// numeral matches a number with a decimal point. Its digits may be grouped by threes, or as in India.
var numeral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\+?((\d+|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
})

// parse reads text as a number of some kind that has the given decimal mark.
func parse(text string, kind Kind, decimal rune) (float64, bool) {
	if x, err := strconv.ParseUint(text, 10, 64); err == nil {
		return float64(x), true
	}
	text = strings.Map(func(c rune) rune {
		switch c {
		case decimal:
			return '.'
		case '.':
			return ','
		case '’':
			return '\''
		}
		return c
	}, norm.NFKC.String(text))
	if kind == Percent {
		text = strings.TrimRight(text, " %")
	}
	if !numeral().MatchString(text) {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.Map(ungroup, text), 64)
	return x, err == nil && (kind != Whole || x == math.Trunc(x))
}

func ungroup(c rune) rune {
	if c == ',' || c == '\'' || c == ' ' {
		return -1
	}
	return c
}

// learnDecimal takes the decimal mark from the first number that reads with only one of the two.
func (t *Table) learnDecimal(columns []*Column) {
	for _, row := range t.Rows {
		for _, c := range columns {
			if t.decimal != 0 {
				return
			}
			if text := row.cell(c); c.Kind != Text && strings.ContainsAny(text, ".,") {
				_, point := parse(text, c.Kind, '.')
				_, comma := parse(text, c.Kind, ',')
				if point && !comma {
					t.decimal = '.'
				} else if comma && !point {
					t.decimal = ','
				}
			}
		}
	}
}

// Number returns the number in a cell, which must not be empty.
func (r Row) Number(c *Column) float64 {
	t, text := r.table, r.cell(c)
	point, withPoint := parse(text, c.Kind, '.')
	comma, withComma := parse(text, c.Kind, ',')
	switch {
	case !withPoint && !withComma && c.Kind == Whole:
		r.Failf(c, "is not a whole number of at least 0, without a unit")
	case !withPoint && !withComma:
		r.Failf(c, "is not a number of at least 0, without a unit")
	case t.decimal == ',' && withComma:
		return comma
	case t.decimal == '.' && withPoint, withPoint && withComma && point == comma:
		return point
	case t.decimal != 0:
		r.Failf(c, "does not go with the decimal mark %q of this table; write all numbers in one style, and name it with -decimal", t.decimal)
	case withPoint && t.standard && !strings.Contains(text, ","):
		t.decimal = '.'
		t.Notes = append(t.Notes, fmt.Sprintf("%s: read %q with a decimal point; if points separate thousands, use -decimal comma", r.Place(), text))
		return point
	default:
		r.Failf(c, "is %g with -decimal point and %g with -decimal comma; give one of these flags", point, comma)
	}
	return 0
}
