package report

import (
	"fmt"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/ticks"
)

// chart is two staircases in a square of 100 by 100, which the page stretches to its width.
// The labels are set in HTML around it, so that they keep their size on a phone.
type chart struct {
	Title, Note     string
	Main, Reference string // SVG paths; either may be empty
	X, Y            []tick
}

// tick is a label at a percentage of an axis, from the left or from the bottom.
type tick struct {
	At    string
	Label string
}

// axis maps values to percentages of its length.
type axis struct{ low, high float64 }

func (a axis) at(value float64) float64 { return 100 * min(1, max(0, (value-a.low)/(a.high-a.low))) }

func (a axis) tick(value float64, label string) tick {
	return tick{fmt.Sprintf("%.2f%%", a.at(value)), label}
}

// roundTicks labels up to five multiples of a round step, which is at least the given one.
func (a axis) roundTicks(leastStep float64, label func(float64) string) []tick {
	values := ticks.Linear(a.low, a.high, max(leastStep, (a.high-a.low)/4.5))
	return lists.Map(values, func(value float64) tick { return a.tick(value, label(value)) })
}

// staircase is an SVG path that holds each level until the next. Its points are percentages from the bottom left.
type staircase struct {
	path  strings.Builder
	level string
}

// step leaves out a change that is too small to see, which keeps the path short.
func (s *staircase) step(x, y float64) {
	switch level := fmt.Sprintf("%.1f", 100-y); {
	case s.level == "":
		fmt.Fprintf(&s.path, "M%.2f %s", x, level)
		s.level = level
	case level != s.level:
		fmt.Fprintf(&s.path, "H%.2fV%s", x, level)
		s.level = level
	}
}

// end returns the path with its last level held until x; nothing if it has no step.
func (s *staircase) end(x float64) string {
	if s.level == "" {
		return ""
	}
	return fmt.Sprintf("%sH%.2f", &s.path, x)
}
