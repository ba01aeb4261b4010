package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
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
	case withPoint && (t.separator == ',' || t.separator == 0) && !strings.Contains(text, ","):
		t.decimal = '.'
		t.Notes = append(t.Notes, fmt.Sprintf("%s: read %q with a decimal point; if points separate thousands, use -decimal comma", r.Place(), text))
		return point
	default:
		r.Failf(c, "is %g with -decimal point and %g with -decimal comma; give one of these flags", point, comma)
	}
	return 0
}

// largestFigure keeps sums, squares and ratios finite.
const largestFigure = 1e100

var (
	noFigure       = []string{"na", "n/a", "#n/a", "nan", "null", "none", "-", "inf", "-inf", "+inf"}
	maybeThousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
)

// Figure is Number for what programs have written, and needs no look at later rows: the number may be
// negative but has no thousands separators, and a cell without one gives NaN.
func (r Row) Figure(c *Column) float64 {
	t, text := r.table, r.cell(c)
	if text == "" {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(x) <= largestFigure) {
		if !slices.Contains(noFigure, strings.ToLower(text)) {
			r.Failf(c, "is not a plain number within ±%g; write it without a unit or thousands separators", largestFigure)
		}
		return math.NaN()
	}
	if i := strings.IndexAny(text, ".,"); i >= 0 && rune(text[i]) != t.decimal && !strings.ContainsAny(text, "eE") {
		if t.decimal != 0 || t.separator != ';' && maybeThousands.MatchString(text) {
			r.Failf(c, "may have a thousands separator; write all numbers without one, and with the same decimal mark")
		}
		t.decimal = rune(text[i])
	}
	if math.Abs(x) < 1/largestFigure {
		return 0
	}
	return x
}
