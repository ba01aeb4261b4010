// Package prose spells numbers, names, lists and tables for people, so that all commands do it alike.
package prose

import (
	"math"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/internal/lists"
)

// Number shows six digits or all whole ones, in groups of three.
func Number(x float64) string {
	if size := math.Abs(x); size < 1000 || size >= 1e15 {
		return strconv.FormatFloat(x, 'g', 6, 64)
	}
	decimals := max(0, 5-int(math.Log10(math.Abs(x))))
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', decimals, 64), ".")
	for i := len(whole) - 3; i > strings.Count(whole, "-"); i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	return strings.TrimRight(whole+"."+strings.TrimRight(fraction, "0"), ".")
}

// Count is Number for a whole one.
func Count(n int) string { return Number(float64(n)) }

// Plural returns "1 host" or "1,200 hosts".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// List names so many items at most, and counts the rest.
func List[T any](items []T, most int, nameOf func(T) string) string {
	names := lists.Map(items[:min(len(items), most)], nameOf)
	return AndMore(strings.Join(names, ", "), len(items)-most)
}

// AndMore adds to a text how many further items it stands for, if any.
func AndMore(text string, more int) string {
	if more > 0 {
		text += " and " + Count(more) + " more"
	}
	return text
}
