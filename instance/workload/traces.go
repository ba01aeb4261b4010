package workload

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/internal/table"
)

// TraceOptions say how to read a table of traces. Errors name them as the flags of "vmpack import".
type TraceOptions struct {
	// Base, if set, has the VMs that the table names. Otherwise they are put into the Fleet.
	Base     *instance.Spec
	Fleet    Fleet
	Interval float64 // the seconds of a step; 0 takes them from the table, or 300 if that only counts steps
	Scale    float64 // turns the table's numbers into percent; 0 stands for 1, but refuses what looks like fractions
	Decimal  rune    // '.' or ','; 0 leaves it to the numbers
}

var (
	timeColumn = &table.Column{Names: []string{"time", "timestamp", "seconds", "step"}, Kind: table.Number}
	vmColumn   = &table.Column{Names: []string{"vm", "id", "name"}}
	useColumn  = &table.Column{Names: []string{"cpu", "cpu %", "usage", "utilization", "percent"}, Kind: table.Percent}
)

// sample is one cell of a table of traces.
type sample struct {
	time, value float64
	line        int
	percent     bool // whether it has the sign
}

// samplesOf is what a table says of one VM.
type samplesOf struct {
	vm      string
	samples []sample
}

// Traces reads the CPU use of VMs from a table, which errors call name. It has a column of times, and either one
// column for each VM or the columns vm and cpu. The notes tell what was left out or assumed.
func Traces(r io.Reader, name string, opts TraceOptions) (spec *instance.Spec, notes []string, err error) {
	file, err := table.Read(r, name)
	if err != nil {
		return nil, nil, err
	}
	files, read := []*table.File{file}, readLong
	query := table.Query{Title: "traces", Decimal: opts.Decimal, Columns: []*table.Column{timeColumn, vmColumn, useColumn}}
	t, err := table.Find(files, query)
	if longErr := err; errors.Is(err, table.ErrNotFound) {
		query.Columns, query.Others, read = query.Columns[:1], table.Percent, readWide
		t, err = table.Find(files, query)
		if err == nil && slices.ContainsFunc(t.Others, named(vmColumn.Names[0])) {
			err = longErr
		}
	}
	if err != nil {
		return nil, nil, err
	}
	vms := read(t)
	if t.Err() != nil {
		return nil, nil, t.Err()
	}
	traces, interval, err := opts.align(vms, table.Fold(t.Heading(timeColumn)) == "step")
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.Place, err)
	}
	notes = t.Notes
	notes = append(notes, fmt.Sprintf("%s of %d steps, each of %g s",
		prose.Plural(len(traces), "trace"), len(traces[0].percents), interval))
	if opts.Base == nil {
		spec, err = validated(opts.Fleet.withTraces(traces, interval), t.Place)
		return spec, notes, err
	}
	spec, untraced, err := attach(*opts.Base, traces, interval)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.Place, err)
	}
	if len(untraced) > 0 {
		notes = append(notes, fmt.Sprintf("VMs without a trace use their full demand: %d, such as %q",
			len(untraced), untraced[0]))
	}
	spec, err = validated(spec, t.Place)
	return spec, notes, err
}

func named(names ...string) func(*table.Column) bool {
	return func(c *table.Column) bool { return slices.Contains(names, table.Fold(c.Names[0])) }
}

func sampleOf(row table.Row, time float64, c *table.Column) sample {
	return sample{time, row.Number(c), row.Line(), strings.HasSuffix(row.Text(c), "%")}
}

func readLong(t *table.Table) (vms []samplesOf) {
	index := map[string]int{}
	for _, row := range t.Rows {
		name := row.Name(vmColumn)
		if _, known := index[name]; !known {
			index[name], vms = len(vms), append(vms, samplesOf{vm: name})
		}
		vm := &vms[index[name]]
		vm.samples = append(vm.samples, sampleOf(row, timeOf(row), useColumn))
	}
	return vms
}

func readWide(t *table.Table) []samplesOf {
	t.Others = slices.DeleteFunc(t.Others, func(c *table.Column) bool {
		counter := named(slices.Concat(timeColumn.Names, []string{"index", "unnamed0"})...)(c)
		if counter {
			t.Notes = append(t.Notes, fmt.Sprintf("%s: did not take the column %q for a VM", t.Place, c.Names[0]))
		}
		return counter
	})
	vms := make([]samplesOf, len(t.Others))
	for i, column := range t.Others {
		vms[i] = samplesOf{column.Names[0], make([]sample, 0, len(t.Rows))}
	}
	for _, row := range t.Rows {
		at := timeOf(row)
		for i, column := range t.Others {
			vms[i].samples = append(vms[i].samples, sampleOf(row, at, column))
		}
	}
	return vms
}

// align checks that all VMs have one sample at each of the same, evenly spaced times.
func (o TraceOptions) align(vms []samplesOf, countsSteps bool) (traces []trace, interval float64, err error) {
	for _, vm := range vms {
		slices.SortStableFunc(vm.samples, func(a, b sample) int { return cmp.Compare(a.time, b.time) })
	}
	if len(vms) == 0 || len(vms[0].samples) == 0 {
		return nil, 0, errors.New("there are no samples: the table needs rows, and a column for each VM or the columns vm and cpu")
	}
	slices.SortStableFunc(vms, func(a, b samplesOf) int { return strings.Compare(a.vm, b.vm) })
	first := slices.MaxFunc(vms, func(a, b samplesOf) int { return len(a.samples) - len(b.samples) })
	if len(first.samples) < 2 {
		return nil, 0, fmt.Errorf("the traces are short: %.80q has only one sample", first.vm)
	}
	spacing, highest, whole := usualSpacing(first.samples), 0.0, true
	for _, vm := range vms {
		percents := make([]float64, len(vm.samples))
		for step, s := range vm.samples {
			if due := first.samples[0].time + float64(step)*spacing; step > 0 && s.time == vm.samples[step-1].time {
				return nil, 0, fmt.Errorf("row %d: %.80q has a sample for this time in row %d too",
					s.line, vm.vm, vm.samples[step-1].line)
			} else if math.Abs(s.time-due) > spacing/10 {
				return nil, 0, fmt.Errorf("row %d: sample %d of %.80q is %+g from where even steps of %g put it; is one missing?", s.line, step+1, vm.vm, s.time-due, spacing)
			}
			percents[step] = s.value * cmp.Or(o.Scale, 1)
			if percents[step] > 100*(1+1e-9) {
				return nil, 0, fmt.Errorf("row %d: %.80q uses %g %%; a trace runs from 0 to 100 %% of the VM's cpu",
					s.line, vm.vm, percents[step])
			}
			percents[step], highest, whole = min(percents[step], 100), max(highest, s.value), whole &&
				(s.percent || s.value == math.Trunc(s.value))
		}
		if len(percents) != len(first.samples) {
			return nil, 0, fmt.Errorf("the traces are ragged: %.80q has %d samples, and %.80q has %d",
				first.vm, len(first.samples), vm.vm, len(percents))
		}
		traces = append(traces, trace{vm.vm, percents})
	}
	if o.Scale == 0 && highest <= 1 && !whole {
		return nil, 0, errors.New("no sample is above 1; give -scale 100 if they are fractions, or -scale 1 if they are percent")
	}
	interval, err = o.interval(first.samples[0].time, spacing, countsSteps)
	return traces, interval, err
}

// attach gives the VM entries of a spec their traces, and returns those that got none.
func attach(spec instance.Spec, traces []trace, interval float64) (_ *instance.Spec, untraced []string, _ error) {
	vms := slices.Collect(spec.VMs)
	ids, index := make([]string, len(vms)), make(map[string]int, len(vms))
	for i := range vms {
		ids[i], index[vms[i].ID] = vms[i].ID, i
	}
	for _, t := range traces {
		i, known := index[t.vm]
		if !known {
			return nil, nil, fmt.Errorf("the instance has no entry of VMs with the id %.80q, and the VMs of a counted entry share one trace%s", t.vm, suggest.Hint(t.vm, ids))
		}
		vms[i].Trace = t.percents
	}
	for _, vm := range vms {
		if vm.Trace == nil {
			untraced = append(untraced, vm.ID)
		}
	}
	spec.VMs, spec.Timeline = slices.Values(vms), &instance.TimelineSpec{Interval: interval, Steps: len(traces[0].percents)}
	return &spec, untraced, nil
}
