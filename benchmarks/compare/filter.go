package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// filter keeps the names that match one of its patterns, or all names if it has none.
type filter []*pattern

type pattern struct {
	text string
	form *regexp.Regexp
	used bool
}

func newFilter(patterns []string) filter {
	var f filter
	for _, text := range patterns {
		form := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(text, "*")), `\*`, ".*")
		f = append(f, &pattern{text: text, form: regexp.MustCompile("(?s)^" + form + "$")})
	}
	return f
}

func (f filter) matches(names ...string) bool {
	matched := len(f) == 0
	for _, p := range f {
		if slices.ContainsFunc(names, p.form.MatchString) {
			p.used, matched = true, true
		}
	}
	return matched
}

// position is that of the first pattern that matches.
func (f filter) position(names ...string) int {
	return slices.IndexFunc(f, func(p *pattern) bool { return slices.ContainsFunc(names, p.form.MatchString) })
}

// checkUsed finds a pattern that has matched nothing, which is likely a typing error.
func (f filter) checkUsed(what string) error {
	for _, p := range f {
		if !p.used {
			return fmt.Errorf("no %s matches %q", what, p.text)
		}
	}
	return nil
}
