package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/result"
)

// ProgressLine shows where a search stands on one line of a terminal. It uses no escape
// sequences, which not every Windows console follows.
type ProgressLine struct {
	w       io.Writer
	columns int // of the terminal; 0 if unknown
	written int // the longest line so far
}

// NewProgressLine returns a line on a terminal that is so many columns wide. It writes nothing yet.
func NewProgressLine(w io.Writer, columns int) *ProgressLine {
	return &ProgressLine{w: w, columns: columns}
}

// Update redraws the line.
func (l *ProgressLine) Update(elapsed time.Duration, now solve.Standing) {
	text := fmt.Sprintf("%.1f s", elapsed.Seconds())
	switch {
	case now.Unplaced > 0:
		text += "  " + prose.Plural(now.Unplaced, "VM") + " unplaced"
	case now.Bound > 0:
		text += fmt.Sprintf("  best %s  bound %s  gap %s",
			prose.Number(now.Total), prose.Number(now.Bound), gapPercent(result.Gap(now.Total, now.Bound)))
	default:
		text += "  best " + prose.Number(now.Total)
	}
	if l.columns > 0 {
		text = text[:min(len(text), l.columns-1)] // a line that wraps cannot be redrawn
	}
	l.written = max(l.written, len(text))
	fmt.Fprintf(l.w, "\r%-*s", l.written, text)
}

// Clear blanks the line, along with the ^C that the terminal may have echoed after it.
func (l *ProgressLine) Clear() {
	if l.written == 0 {
		return
	}
	width := l.written + len("^C")
	if l.columns > 0 {
		width = min(width, l.columns-1)
	}
	fmt.Fprintf(l.w, "\r%s\r", strings.Repeat(" ", width))
}
