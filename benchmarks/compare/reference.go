package compare

import (
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/table"
)

// A Reference is a table of totals to measure gaps from, such as the best known ones.
type Reference struct {
	name, column string
	entries      map[string][]referenceEntry // by the last element of the path
}

type referenceEntry struct {
	path  string
	value float64
	place table.Place
}

// ReadReference reads the totals in one column of a CSV file whose column instance or file names the instances.
func ReadReference(source io.Reader, name, column string) (*Reference, error) {
	r := &Reference{name: name, column: columnName(column), entries: map[string][]referenceEntry{}}
	names, totals := required("instance", "file"), required(r.column)
	return r, scan(source, name, "reference", []*table.Column{names, totals}, func(row table.Row) error {
		entry := referenceEntry{instancePath(nameIn(row, names)), row.Figure(totals), row.Place()}
		base := path.Base(entry.path)
		r.entries[base] = append(r.entries[base], entry)
		return nil
	})
}

var fileEnding = regexp.MustCompile(`(?i)(\.(json|vbp|vmp))?(\.(gz|zst))?$`)

// instancePath returns "/a/b" for `a\b.json.gz`, so that one path ends in another if both name one file.
func instancePath(name string) string {
	return path.Clean("/" + fileEnding.ReplaceAllString(strings.ReplaceAll(name, `\`, "/"), ""))
}

// valueOf finds an instance whatever folders either file leaves out of its name. If that fits
// several rows, the exact name or the instance's group decides.
func (r *Reference) valueOf(in *instance) (float64, error) {
	name := instancePath(in.name)
	alike := func(a, b string) bool { return strings.HasSuffix(a, b) || strings.HasSuffix(b, a) }
	found := r.entries[path.Base(name)]
	for i, fits := range []func(string) bool{
		func(entry string) bool { return alike(entry, name) },
		func(entry string) bool { return entry == name },
		func(entry string) bool { return alike(entry, instancePath(in.group+name)) },
	} {
		fitting := slices.DeleteFunc(slices.Clone(found), func(entry referenceEntry) bool { return !fits(entry.path) })
		if i == 0 || len(fitting) > 0 {
			found = fitting
		}
	}
	switch len(found) {
	case 0:
		return math.NaN(), nil
	case 1:
		return found[0].value, nil
	}
	return 0, fmt.Errorf("%v and %v both fit the instance %q; remove one", found[0].place, found[1].place, in.name)
}
