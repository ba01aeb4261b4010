package result

import (
	"bufio"
	"fmt"
	"io"

	"github.com/vmpack/vmpack/internal/csvtext"
)

// WritePlanCSV writes a row for each move of the plan, under the header wave, vm, from, to, parking.
// A name that a spreadsheet would take for a formula gets an apostrophe in front.
func (e *Evaluation) WritePlanCSV(w io.Writer) error {
	in, out := e.Instance, bufio.NewWriter(w)
	fmt.Fprintln(out, "wave,vm,from,to,parking")
	for step := range e.Steps() {
		fmt.Fprintf(out, "%d,%s,%s,%s,%t\n",
			step.Wave, csvtext.Quote(in.VMs[step.VM].ID), csvtext.Quote(in.Hosts[step.From].ID),
			csvtext.Quote(in.Hosts[step.To].ID), step.Parking)
	}
	return out.Flush()
}
