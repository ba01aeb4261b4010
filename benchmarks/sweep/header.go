package sweep

import (
	"bytes"
	"slices"
	"strings"
)

// laterColumns are those that a file may lack, since older versions did not write them. It goes on without them.
var laterColumns = []string{"evenness", "evaluations", "front", "evaluation_limit", "terms"}

const byteOrderMark = "\ufeff"

// storedHeader returns the header, without the later columns that the first line of a file lacks.
func storedHeader(content []byte, header []string) []string {
	line, _, ended := bytes.Cut(bytes.TrimPrefix(content, []byte(byteOrderMark)), []byte("\n"))
	if !ended {
		return header
	}
	return slices.DeleteFunc(slices.Clone(header), func(name string) bool {
		return slices.Contains(laterColumns, name) && !strings.Contains(string(line), name)
	})
}

// convert returns a row that has the columns from with the columns to. Those that it lacks are empty.
func (r row) convert(from, to []string) row {
	if len(from) == len(to) {
		return r
	}
	cells := make(row, len(to))
	for i, name := range from {
		if k := slices.Index(to, name); k >= 0 {
			cells[k] = r[i]
		}
	}
	return cells
}
