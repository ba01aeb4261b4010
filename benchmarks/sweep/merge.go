package sweep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/prose"
)

// Merge adds the rows of the plan's runs from the files of shards in a folder, in the plan's order.
// It adds all that it can, and then names the runs that are missing or doubled in its error.
// Of a doubled run it takes the first.
func (s *Store) Merge(folder string) error {
	found, err := s.collect(folder)
	if err != nil {
		return err
	}
	var missing, doubled []runID
	for r := range s.plan.runs(Shard{}) {
		id := r.id()
		rows := found.rows[id]
		if len(rows) > 1 {
			doubled = append(doubled, id)
		}
		if s.has(id) {
			continue
		}
		if len(rows) == 0 {
			missing = append(missing, id)
		} else if err := s.add(rows[0], found.traces[id]); err != nil {
			return err
		}
	}
	if complaints := slices.Concat(complaint("missing", missing), complaint("doubled", doubled)); len(complaints) > 0 {
		return fmt.Errorf("%s: %s", folder, strings.Join(complaints, "; "))
	}
	return nil
}

func complaint(what string, runs []runID) []string {
	const mostNamed = 5
	if len(runs) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s runs: %d (%s)", what, len(runs), prose.List(runs, mostNamed, runID.String))}
}

// findings are what the files of shards hold about each run.
type findings struct{ rows, traces map[runID][]row }

func (s *Store) collect(folder string) (findings, error) {
	found := findings{map[runID][]row{}, map[runID][]row{}}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return found, err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, ending := infile.SplitName(path); ending != ".csv" || s.runs.isAt(path) || s.traces.isAt(path) {
			continue
		}
		if err := found.read(path, s.plan); err != nil {
			return found, fmt.Errorf("%s: %w", path, err)
		}
	}
	return found, nil
}

// isAt reports whether the journal, which may be nil, is the file at a path.
func (j *journal) isAt(path string) bool {
	if j == nil {
		return false
	}
	own, _ := os.Stat(j.name)
	other, _ := os.Stat(path)
	return os.SameFile(own, other)
}

// read takes in a file of runs or of traces.
func (f findings) read(path string, plan *Plan) error {
	var content bytes.Buffer
	if err := copyText(&content, path); err != nil {
		return err
	}
	if points, _, err := parseRows(content.Bytes(), plan.tracesHeader); !errors.Is(err, errOtherColumns) {
		for id, trace := range byRun(points) {
			if f.traces[id] == nil {
				f.traces[id] = trace
			}
		}
		return err
	}
	rows, _, err := parseRows(content.Bytes(), plan.runsHeader)
	if err != nil {
		return err
	}
	for _, r := range rows {
		f.rows[r.id()] = append(f.rows[r.id()], r)
	}
	return cmp.Or(plan.checkRevisions(rows), plan.admit(rows))
}

func byRun(rows []row) map[runID][]row {
	groups := map[runID][]row{}
	for _, r := range rows {
		groups[r.id()] = append(groups[r.id()], r)
	}
	return groups
}
