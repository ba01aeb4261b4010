// Package param declares and parses the named parameters of algorithms and generators.
package param

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vmpack/vmpack/internal/suggest"
)

// Spec declares one parameter: a number within a range, or one of several words.
type Spec struct {
	Name     string
	Usage    string
	Default  float64 // with Choices, the index of the default word
	Min, Max float64
	Integer  bool
	Choices  []string
}

// Any takes parameters of any name, if it is the only Spec. Each is a number, or else a word.
var Any = Spec{Name: "*"}

// Range describes the values that the parameter takes.
func (s Spec) Range() string {
	switch {
	case len(s.Choices) > 0:
		return strings.Join(s.Choices, " or ")
	case s.Integer:
		return fmt.Sprintf("a whole number from %.0f to %.0f", s.Min, s.Max)
	}
	return fmt.Sprintf("a number from %g to %g", s.Min, s.Max)
}

// DefaultValue returns the default as Values holds it.
func (s Spec) DefaultValue() any { return s.value(s.Default) }

func (s Spec) value(number float64) any {
	switch {
	case len(s.Choices) > 0:
		return s.Choices[int(number)]
	case s.Integer:
		return int(number)
	}
	return number
}

func (s Spec) parse(text string) (any, error) {
	if slices.Contains(s.Choices, text) {
		return text, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	inRange := number >= s.Min && number <= s.Max && (!s.Integer || number == math.Trunc(number))
	if err != nil || !inRange || len(s.Choices) > 0 {
		return nil, fmt.Errorf("parameter %s must be %s, not %q", s.Name, s.Range(), text)
	}
	return s.value(number), nil
}

// Values holds an int, a float64 or a string for every declared parameter.
// Asking it for an undeclared name, or for another kind, is a programming error and panics.
type Values map[string]any

// Parse applies settings, given as name → text, to the defaults of specs.
func Parse(specs []Spec, settings map[string]string) (Values, error) {
	if len(specs) == 1 && specs[0].Name == Any.Name {
		return parseAny(settings)
	}
	values := make(Values, len(specs))
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i], values[spec.Name] = spec.Name, spec.DefaultValue()
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		i := slices.Index(names, name)
		if len(names) == 0 {
			return nil, fmt.Errorf("unknown parameter %q; there are none to set", name)
		}
		if i < 0 {
			return nil, suggest.Unknown("parameter", name, names)
		}
		value, err := specs[i].parse(settings[name])
		if err != nil {
			return nil, err
		}
		values[name] = value
	}
	return values, nil
}

var plainName = regexp.MustCompile(`^\pL[\pL\d_.+-]*$`)

// CheckName refuses a name that could not stand in a grid, in a label or in a cell of a spreadsheet.
func CheckName(name string) error {
	if !plainName.MatchString(name) {
		return fmt.Errorf("the name %.80q must start with a letter, and go on with letters, digits or _.+-", name)
	}
	return nil
}

func parseAny(settings map[string]string) (Values, error) {
	values := make(Values, len(settings))
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if err := CheckName(name); err != nil {
			return nil, err
		}
		text := settings[name]
		whole, wholeErr := strconv.Atoi(text)
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case text == "" || strings.ContainsFunc(text, unicode.IsSpace):
			return nil, fmt.Errorf("parameter %s must be a number or one word, not %.80q", name, text)
		case wholeErr == nil:
			values[name] = whole
		case err == nil && math.Abs(number) <= math.MaxFloat64:
			values[name] = number
		default:
			values[name] = text
		}
	}
	return values, nil
}

// Float returns a real parameter.
func (v Values) Float(name string) float64 { return v[name].(float64) }

// Int returns a whole-number parameter.
func (v Values) Int(name string) int { return v[name].(int) }

// Choice returns the chosen word.
func (v Values) Choice(name string) string { return v[name].(string) }
