package solve

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/vmpack/vmpack/internal/csvtext"
)

// WritePlanCSV writes a row for each move of the plan, under the header wave, vm, from, to, parking.
// A name that a spreadsheet would take for a formula gets an apostrophe in front.
func (e *Evaluation) WritePlanCSV(w io.Writer) error {
	in, out := e.Instance, bufio.NewWriter(w)
	fmt.Fprintln(out, "wave,vm,from,to,parking")
	for step := range e.Steps() {
		fmt.Fprintf(out, "%d,%s,%s,%s,%t\n",
			step.Wave, textCell(in.VMs[step.VM].ID), textCell(in.Hosts[step.From].ID), textCell(in.Hosts[step.To].ID), step.Parking)
	}
	return out.Flush()
}

// textCell always quotes, which encoding/csv cannot be told to: spreadsheets also split a bare cell at a semicolon.
func textCell(text string) string {
	return `"` + strings.ReplaceAll(csvtext.Escape(text), `"`, `""`) + `"`
}
