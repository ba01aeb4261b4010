package compare

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/vmpack/vmpack/internal/csvtext"
)

// WriteCSV writes all tables as one, with a line for each entry and numbers in full.
// The notes of a table follow its entries, as remarks without a row or a column.
func WriteCSV(w io.Writer, report Report) error {
	full := func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	out := csv.NewWriter(w)
	write := func(fields ...string) { _ = out.Write(fields) } // the error stays until the end
	write("table", "row", "column", "value", "deviation", "best", "remark")
	for _, table := range report.Tables {
		for _, row := range table.Rows {
			for i, entry := range row.Entries {
				write(table.Name, csvtext.Escape(row.Label), csvtext.Escape(table.Columns[i+1]),
					full(entry.Value), full(entry.Deviation), strconv.FormatBool(entry.Best), entry.Remark)
			}
		}
		for _, note := range table.Notes {
			write(table.Name, "", "", "", "", "", note)
		}
	}
	out.Flush()
	return out.Error()
}
