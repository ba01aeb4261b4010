package sweep

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vmpack/vmpack/internal/csvtext"
	"github.com/vmpack/vmpack/internal/outfile"
)

// Files names where a sweep keeps what it finds. Only Runs is required.
type Files struct {
	Runs    string // CSV with one row for each run
	Traces  string // CSV with one row for each improvement
	Results string // folder with one JSON result for each run
}

// Store is the open files of a plan. A run's row is written last, so a run with a row is complete.
type Store struct {
	plan    *Plan
	results string

	mutex        sync.Mutex
	runs, traces *journal
	done         map[runID]string // the runs that have a row, with the error of one that failed
}

var errOneFile = errors.New("runs and traces need a file each")

// Open creates the files, or opens them to add to them. It refuses files with rows from other
// settings, and waits while another process has them open.
func (p *Plan) Open(files Files) (*Store, error) {
	if files.Traces != "" && filepath.Clean(files.Traces) == filepath.Clean(files.Runs) {
		return nil, errOneFile
	}
	s := &Store{plan: p, results: files.Results, done: map[runID]string{}}
	var err error
	s.runs, err = openJournal(files.Runs, p.runsHeader, s.reviewRuns)
	if err != nil {
		return nil, err
	}
	if files.Traces != "" && sharesLock(files.Runs, files.Traces) {
		err = errOneFile
	} else if files.Traces != "" {
		s.traces, err = openJournal(files.Traces, p.tracesHeader, s.reviewTraces)
	}
	if err == nil && files.Results != "" {
		err = os.MkdirAll(files.Results, 0o777)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close flushes the files to disk and releases them.
func (s *Store) Close() error {
	if s.traces == nil {
		return s.runs.close()
	}
	return errors.Join(s.traces.close(), s.runs.close())
}

func (s *Store) reviewRuns(rows []row) (drop int, err error) {
	if err := s.plan.checkRevisions(rows); err != nil {
		return 0, err
	}
	if err := s.plan.admit(rows); err != nil {
		return 0, fmt.Errorf("%w; repeat those settings, or name another file", err)
	}
	for _, r := range rows {
		if s.has(r.id()) {
			return 0, fmt.Errorf("it holds %v twice; delete one of the rows", r.id())
		}
		s.note(r)
	}
	return 0, nil
}

// reviewTraces drops the trace of a run that was cut off before its row. Only the last one can be.
func (s *Store) reviewTraces(points []row) (drop int, err error) {
	first := slices.IndexFunc(points, func(point row) bool { return !s.has(point.id()) })
	if first < 0 {
		return 0, nil
	}
	id := points[first].id()
	if slices.ContainsFunc(points[first:], func(point row) bool { return point.id() != id }) {
		return 0, fmt.Errorf("it traces %v, which has no row in %s; name another file", id, s.runs.name)
	}
	return len(points) - first, nil
}

// admit returns an error if the plan would have run any of the rows differently.
// Rows of other algorithms, instances and seeds pass, so that a sweep can grow.
func (p *Plan) admit(rows []row) error {
	sources, variants, common := map[string]*source{}, map[string]*variant{}, make(row, len(p.common))
	for _, s := range p.sources {
		sources[s.name] = s
	}
	for _, v := range p.variants {
		variants[v.label] = v
	}
	for i, c := range p.common {
		common[i] = c.cell(&outcome{plan: p})
	}
	for _, r := range rows {
		var err error
		expect := func(column, want string) {
			// A spreadsheet saves false as FALSE.
			if got := p.cell(r, column); !strings.EqualFold(got, want) && err == nil {
				err = fmt.Errorf("%v has %s %q, but this sweep has %q", r.id(), column, got, want)
			}
		}
		for i, c := range p.common {
			expect(c.name, common[i])
		}
		if v := variants[r.id().algorithm]; v != nil && !statesPartOf(p.cell(r, "parameters"), v.parameters) {
			expect("parameters", v.parameters)
		}
		if s := sources[r.id().instance]; s != nil {
			expect("instance_hash", s.hash())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) has(id runID) bool {
	_, found := s.done[id]
	return found
}

func (s *Store) note(r row) { s.done[r.id()] = s.plan.cell(r, "error") }

// keep writes all that is wanted of a run. Several goroutines may call it.
func (s *Store) keep(o *outcome) error {
	if s.results != "" && o.err == nil {
		if err := outfile.Write(filepath.Join(s.results, resultName(o.id())), o.writeJSON); err != nil {
			return err
		}
	}
	if s.traces == nil {
		return s.add(o.row(), nil)
	}
	return s.add(o.row(), o.trace())
}

// resultName returns a name such as "small.htes_split=10.3.json".
func resultName(id runID) string {
	return url.PathEscape(strings.ReplaceAll(id.instance+"."+id.algorithm+"."+id.seed, " ", "_")) + ".json"
}

func (s *Store) add(r row, trace []row) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.runs.err != nil {
		return s.runs.err // one more trace would be a second without a row
	}
	if s.traces != nil {
		if err := s.traces.add(trace...); err != nil {
			return err
		}
	}
	if err := s.runs.add(r); err != nil {
		return err
	}
	s.note(r)
	return nil
}

// Tally counts the runs of a shard.
type Tally struct {
	Planned      int
	Done         int    // that have a row
	Failed       int    // of those that are done
	FirstFailure string // names one of them, and its error
}

// Tally says how far a shard has come. It must not be called during Run.
func (s *Store) Tally(shard Shard) (t Tally) {
	for r := range s.plan.runs(shard) {
		t.Planned++
		cause, found := s.done[r.id()]
		if found {
			t.Done++
		}
		if cause != "" {
			t.Failed++
			if t.Failed == 1 {
				t.FirstFailure = fmt.Sprintf("%v: %s", r.id(), csvtext.Unescape(cause))
			}
		}
	}
	return t
}
