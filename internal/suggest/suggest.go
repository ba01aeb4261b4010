// Package suggest finds the name that a misspelled one was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxCompared = 200_000 // names; an error about one of millions must still come at once
	maxLength   = 128     // bytes of a name that is worth comparing or printing
	maxListed   = 32
)

// Find returns the item with the given name, or an error with a Hint that calls such an item noun.
func Find[T any](noun, name string, items []T, nameOf func(T) string) (none T, _ error) {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
		if names[i] == name {
			return item, nil
		}
	}
	return none, Unknown(noun, name, names)
}

// Unknown returns the error for a name that is none of the known ones.
func Unknown(noun, name string, known []string) error {
	return fmt.Errorf("unknown %s %.80q%s", noun, name, Hint(name, known))
}

// Hint returns the end of a message about an unknown name: the nearest of the known names,
// or else all of them if they are few, or else nothing.
func Hint(name string, known []string) string {
	if best, ok := nearest(name, known); ok {
		return Meant(best)
	}
	tooLong := func(s string) bool { return len(s) > maxLength }
	if len(known) == 0 || len(known) > maxListed || slices.ContainsFunc(known, tooLong) {
		return ""
	}
	return "; choose from " + strings.Join(known, ", ")
}

// Meant returns the end of a message that proposes a name.
func Meant(name string) string { return fmt.Sprintf("; did you mean %.*q?", maxLength, name) }

func nearest(name string, known []string) (best string, ok bool) {
	if len(name) > maxLength {
		return "", false
	}
	name = strings.ToLower(name)
	allowed := min(len(name)/2, 3)
	if len(name) == 3 {
		allowed = 2 // two swapped letters
	}
	for _, candidate := range known[:min(len(known), maxCompared)] {
		if max(len(candidate)-len(name), len(name)-len(candidate)) > allowed {
			continue
		}
		if distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); distance <= allowed {
			best, ok, allowed = candidate, true, distance-1
		}
	}
	return best, ok
}
