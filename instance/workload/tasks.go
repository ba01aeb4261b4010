package workload

import (
	"fmt"
	"io"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/table"
)

var (
	taskID   = &table.Column{Names: []string{"id", "task", "name"}, Optional: true}
	arrival  = &table.Column{Names: []string{"arrival"}, Kind: table.Number}
	length   = &table.Column{Names: []string{"length"}, Kind: table.Number}
	dataSize = &table.Column{Names: []string{"size"}, Kind: table.Number, Optional: true}
	deadline = &table.Column{Names: []string{"deadline"}, Kind: table.Number, Optional: true}
	origin   = &table.Column{Names: []string{"from"}, Optional: true}
)

// Tasks returns base with the tasks of a table, which errors call name, in place of any that it has.
// The notes tell what was left out or assumed.
func Tasks(r io.Reader, name string, base instance.Spec, decimal rune) (spec *instance.Spec, notes []string, err error) {
	file, err := table.Read(r, name)
	if err != nil {
		return nil, nil, err
	}
	columns := []*table.Column{arrival, length, taskID, dataSize, deadline, origin}
	t, err := table.Find([]*table.File{file}, table.Query{Title: "tasks", Columns: columns, Wary: true, Decimal: decimal})
	if err != nil {
		return nil, nil, err
	}
	if len(t.Rows) == 0 {
		return nil, nil, fmt.Errorf("%s: there are no tasks under the header", t.Place)
	}
	tasks, deadlines := make([]instance.TaskSpec, len(t.Rows)), 0
	for i, row := range t.Rows {
		task := instance.TaskSpec{ID: row.Text(taskID), Arrival: row.Number(arrival),
			Length: row.Number(length), From: row.Text(origin)}
		if row.Text(dataSize) != "" {
			task.Size = row.Number(dataSize)
		}
		if row.Text(deadline) != "" {
			task.Deadline, deadlines = row.Number(deadline), deadlines+1
			if task.Deadline == 0 {
				row.Failf(deadline, "is not after the arrival; leave the cell empty for a task without a deadline")
			}
		}
		if t.Err() != nil {
			return nil, nil, t.Err()
		}
		if err := task.Check(); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", row.Place(), err)
		}
		tasks[i] = task
	}
	base.Tasks = slices.Values(tasks)
	spec, err = validated(&base, t.Place)
	return spec, append(t.Notes, fmt.Sprintf("%s, %s of them with a deadline",
		prose.Plural(len(tasks), "task"), prose.Count(deadlines))), err
}
