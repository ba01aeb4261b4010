package compare

import (
	"io"
	"strings"
	"unicode"

	"github.com/vmpack/vmpack/internal/csvtext"
	"github.com/vmpack/vmpack/internal/table"
)

// The columns that files of runs, of traces and of references have.
var (
	instanceColumn, algorithmColumn, totalColumn = required("instance"), required("algorithm"), required("total")

	seedColumn, statusColumn, unplacedColumn = optional("seed"), optional("status"), optional("unplaced")
	groupColumn, vmsColumn, hashColumn       = optional("group"), optional("vms"), optional("instance_hash")
	boundColumn, secondsColumn               = optional("lower_bound"), optional("seconds")
	termsColumn, versionColumn               = optional("terms"), optional("version")
	evaluationsColumn                        = optional("evaluations")

	problemColumns  = [...]*table.Column{optional("weights"), optional("fresh"), optional("model"), termsColumn}
	settingsColumns = [...]*table.Column{
		optional("parameters"), optional("workers"),
		optional("time_limit"), optional("iteration_limit"), optional("evaluation_limit"),
	}
)

func required(names ...string) *table.Column { return &table.Column{Names: names} }

func optional(name string) *table.Column { return &table.Column{Names: []string{name}, Optional: true} }

func scan(source io.Reader, name, title string, columns []*table.Column, use func(table.Row) error) error {
	return table.Scan(source, name, table.Query{Title: title, Columns: columns, Strict: true}, use)
}

// nameIn returns a name that must not be empty, as it was before a sweep made it safe for spreadsheets.
func nameIn(row table.Row, c *table.Column) string { return csvtext.Unescape(row.Name(c)) }

// columnName returns "lower_bound" for " Lower Bound".
func columnName(heading string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(heading),
		func(c rune) bool { return unicode.IsSpace(c) || c == '_' || c == '-' }), "_")
}
