// Package report shows instances, algorithms and results to people.
package report

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
)

const (
	maxRows = 8  // of a list that grows with the instance
	maxName = 40 // characters of a name from the instance
)

// page is text whose consecutive rows line up in columns.
type page struct {
	out  *bufio.Writer
	rows [][]string // of the table that is not yet written
}

func newPage(w io.Writer) *page { return &page{out: bufio.NewWriter(w)} }

func (p *page) line(format string, args ...any) {
	p.endTable()
	fmt.Fprintln(p.out, prose.Harmless(fmt.Sprintf(format, args...)))
}

func (p *page) gap() { p.line("") }

// row writes an indented row of a table. One of a single cell stands apart from the columns.
func (p *page) row(cells ...string) {
	if len(cells) == 1 {
		p.line("  %s", cells[0])
	} else {
		p.cells(append([]string{""}, cells...)...)
	}
}

func (p *page) cells(cells ...string) { p.rows = append(p.rows, lists.Map(cells, prose.Harmless)) }

func (p *page) endTable() {
	for _, row := range prose.Align(p.rows, math.MaxInt) {
		fmt.Fprintln(p.out, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	p.rows = nil
}

// more closes a list of which only the first rows were written.
func (p *page) more(shown, all int) {
	if all > shown {
		p.row("… and " + prose.Count(all-shown) + " more")
	}
}

func (p *page) end() error {
	p.endTable()
	return p.out.Flush()
}

// first returns the items that a list has room for.
func first[T any](items []T) []T { return upTo(items, maxRows) }

func upTo[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// names lists the names of so many items at most, and counts the rest.
func names[T any](items []T, most int, nameOf func(T) string) string {
	return prose.List(items, most, func(item T) string { return name(nameOf(item)) })
}

// name shortens a name from the instance, so that it cannot push a table off the screen.
func name(text string) string {
	if letters := []rune(text); len(letters) > maxName {
		return string(letters[:maxName-1]) + "…"
	}
	return text
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// gapPercent keeps a gap that is too large for a proof from looking like none.
func gapPercent(gap float64) string {
	if gap > 1e-6 && gap < 0.0001 {
		return "<0.01%"
	}
	return fmt.Sprintf("%.2f%%", 100*gap)
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
