package suggest

import "golang.org/x/text/cases"

var fold = cases.Fold() // it keeps no state

// Spellings finds names whatever their letter case, in a time that does not grow with their number.
type Spellings map[string][]string

// Add adds a name, which must not have been added before.
func (s Spellings) Add(name string) {
	key := fold.String(name)
	s[key] = append(s[key], name)
}

// Of returns the names that differ from name at most in letter case, in the order in which they were added.
func (s Spellings) Of(name string) []string { return s[fold.String(name)] }
