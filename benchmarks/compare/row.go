package compare

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/vmpack/vmpack/internal/csvtext"
)

// largestNumber keeps sums, squares and ratios finite.
const largestNumber = 1e100

// row gives the cells of a line by the names of their columns, and keeps the first fault in them.
type row struct {
	header
	place   place
	cells   []string
	decimal byte // the mark that the file's numbers have had so far
	err     error
}

func (r *row) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// text is empty for a column that the file lacks.
func (r *row) text(column string) string {
	if i, ok := r.columns[column]; ok {
		return strings.TrimSpace(r.cells[i])
	}
	return ""
}

// label is the text of a name that the user chose.
func (r *row) label(column string) string {
	text := r.text(column)
	if !utf8.ValidString(text) {
		r.failf(`%s %.60q is not UTF-8; save the file as "CSV UTF-8"`, column, text)
	}
	return norm.NFC.String(csvtext.Unescape(text))
}

// name is a label that must not be empty.
func (r *row) name(column string) string {
	name := r.label(column)
	if name == "" {
		r.failf("the %s has no name", column)
	}
	return name
}

var (
	noValue        = []string{"na", "n/a", "#n/a", "nan", "null", "none", "-", "inf", "-inf", "+inf"}
	maybeThousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
)

// number is NaN for a cell without a value.
func (r *row) number(column string) float64 {
	text := r.text(column)
	if text == "" {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(math.Abs(x) <= largestNumber) {
		if !slices.Contains(noValue, strings.ToLower(text)) {
			r.failf("%s %.60q is not a plain number within ±%g; write it without a unit or thousands separators", column, text, largestNumber)
		}
		return math.NaN()
	}
	if i := strings.IndexAny(text, ".,"); i >= 0 && text[i] != r.decimal && !strings.ContainsAny(text, "eE") {
		if r.decimal != 0 || r.separator != ';' && maybeThousands.MatchString(text) {
			r.failf("%s %q may have a thousands separator; write all numbers without one, and with the same decimal mark", column, text)
		}
		r.decimal = text[i]
	}
	if math.Abs(x) < 1/largestNumber {
		return 0
	}
	return x
}
