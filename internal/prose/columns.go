package prose

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Widths returns how many columns of a terminal each column of a table takes. Rows may differ in length.
func Widths(rows [][]string) (widths []int) {
	const widest = 100 // one overlong name must not pad every row
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			if len(cell) > widths[i] {
				widths[i] = max(widths[i], min(widest, uniseg.StringWidth(cell)))
			}
		}
	}
	return widths
}

// Align pads the cells of a table in place: those of so many first columns on the right, and the others on the left.
func Align(rows [][]string, flushLeft int) [][]string {
	widths := Widths(rows)
	for _, row := range rows {
		for i, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
			if i < flushLeft {
				row[i] = cell + padding
			} else {
				row[i] = padding + cell
			}
		}
	}
	return rows
}
