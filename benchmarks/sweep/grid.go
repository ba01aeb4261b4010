package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/internal/param"
)

const maxGridPoints = 100_000

// parseGrid returns the name in "name:a=1/2:b=3..5", and every combination of the values.
func parseGrid(grid string) (name string, points []map[string]string, err error) {
	parts := strings.Split(strings.TrimSpace(grid), ":")
	points = []map[string]string{{}}
	for _, axis := range parts[1:] {
		parameter, list, ok := strings.Cut(axis, "=")
		if !ok {
			return "", nil, fmt.Errorf("%s: write a parameter as NAME=VALUE or NAME=VALUE/VALUE, not %q", parts[0], axis)
		}
		if _, repeated := points[0][parameter]; repeated {
			return "", nil, fmt.Errorf("%s: parameter %s is repeated; list its values as A/B", parts[0], parameter)
		}
		points, err = cross(points, parameter, list)
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", parts[0], err)
		}
	}
	return parts[0], points, nil
}

// cross combines each point with each value of one more parameter.
func cross(points []map[string]string, parameter, list string) ([]map[string]string, error) {
	var crossed []map[string]string
	for _, point := range points {
		for value := range listed(list).values {
			if len(crossed) == maxGridPoints {
				return nil, fmt.Errorf("a grid may have %d points at most", maxGridPoints)
			}
			next := maps.Clone(point)
			next[parameter] = value
			crossed = append(crossed, next)
		}
	}
	return crossed, nil
}

// listed is values with slashes between them, where 1..3 is short for 1/2/3.
type listed string

// values yields anything but a rising range as it is, for the parameter to accept or refuse.
func (l listed) values(yield func(string) bool) {
	for item := range strings.SplitSeq(string(l), "/") {
		from, to, _ := strings.Cut(item, "..")
		first, errFirst := strconv.ParseInt(from, 10, 32)
		last, errLast := strconv.ParseInt(to, 10, 32)
		if errFirst != nil || errLast != nil || first > last {
			if !yield(item) {
				return
			}
			continue
		}
		for n := first; n <= last; n++ {
			if !yield(strconv.FormatInt(n, 10)) {
				return
			}
		}
	}
}

// label returns a name with the parameters that were set, in one spelling: "htes alpha=1.5 split=10".
func label(name string, set map[string]string, values param.Values) string {
	chosen := maps.Clone(values)
	maps.DeleteFunc(chosen, func(parameter string, _ any) bool { return set[parameter] == "" })
	return strings.TrimSpace(name + " " + pairs(chosen))
}

// pairs returns "a=1 b=2", in the order of the names.
func pairs[V any](values map[string]V) string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		list = append(list, fmt.Sprintf("%s=%v", name, values[name]))
	}
	return strings.Join(list, " ")
}
