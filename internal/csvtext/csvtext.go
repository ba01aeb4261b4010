// Package csvtext keeps users' text from being taken for a formula when a
// spreadsheet opens a CSV file.
package csvtext

import "strings"

// Escape puts an apostrophe before text that a spreadsheet would evaluate.
// It is for text only: a negative number must be written without it.
func Escape(text string) string {
	if startsFormula(text) {
		return "'" + text
	}
	return text
}

// Unescape undoes [Escape].
func Unescape(cell string) string {
	if startsFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// startsFormula looks past apostrophes, so that text which already seems
// escaped is escaped again and comes back as it was.
func startsFormula(text string) bool {
	return strings.IndexAny(strings.TrimLeft(text, "'"), "=+-@\t\r") == 0
}

// Quote returns text as a cell that is escaped and always quoted, which encoding/csv cannot be told to do:
// spreadsheets also split a bare cell at a semicolon.
func Quote(text string) string {
	return `"` + strings.ReplaceAll(Escape(text), `"`, `""`) + `"`
}
