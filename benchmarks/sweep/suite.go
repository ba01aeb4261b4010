// Package sweep runs algorithms × instances × seeds, and keeps one CSV row for each run.
//
// A Suite says what to run, and its Plan numbers the runs. Plan.Open gives the Store of their rows.
// Store.Run adds the rows that it lacks, so the same call starts a sweep and resumes it, and
// Store.Merge adds them from the files of shards instead.
package sweep

import (
	"io"
	"path/filepath"
	"time"

	"github.com/vmpack/vmpack/algorithms/external"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

const suiteVersion = 1

// Suite describes a sweep.
//
// Algorithms, policies and families are grids: a name, and values for some parameters, such as
// "htes:split=5/10:merge=1..3". A grid stands for every combination of its values.
type Suite struct {
	Algorithms []string `key:"algs"`
	Policies   []string `key:"policies"`       // to simulate, in place of Algorithms
	Model      string   `key:"model"`          // of the simulations
	Instances  []string `key:"instances"`      // files, and folders of files
	Families   []string `key:"gen"`            // of package generate, which here have the parameters vms and seed too
	Seeds      int      `key:"seeds,positive"` // runs take the seeds from 1 to this; the default is 1

	// Own, OwnPolicies and Exec add names that grids may use. A program that no grid names is run all the same.
	Own         []solve.Algorithm
	OwnPolicies []simulate.Policy
	Exec        map[string]external.Command // policies if there are Policies, else algorithms
	requested   map[string]external.Command // by the suite's file; see AllowExec

	Terms []instance.Term `key:"terms"` // if set, each run searches for their front

	Time        time.Duration             `key:"time"` // of each run, from when its instance is in memory
	Iterations  int                       `key:"iters,positive"`
	Evaluations int                       `key:"evals,positive"`
	Workers     int                       `key:"workers,positive"` // of each run; by default 1, whatever the machine
	Weights     map[instance.Term]float64 `key:"weights"`
	Fresh       bool                      `key:"fresh"` // ignore current hosts and pins
}

// ReadSuite reads the content of the suite file with the given name. The paths in it start from its folder.
func ReadSuite(r io.Reader, name string) (Suite, error) { return infile.Read(r, name, readSuite) }

func readSuite(text io.Reader, name string) (Suite, error) {
	d := suiteDecoder{jsonstream.NewDecoder(text, name)}
	jsonstream.ReadAs(d.Decoder, d.duration)
	jsonstream.ReadAs(d.Decoder, d.weights)
	jsonstream.ReadAs(d.Decoder, d.term)
	jsonstream.ReadAs(d.Decoder, func() map[string]string { return jsonstream.Map(d.Decoder, d.String) })
	file := struct {
		Version any `key:"version,required"`
		Suite
		Programs map[string]string `key:"exec"`
		_        struct{}          `key:"meta"`
	}{Version: func() { d.Version(suiteVersion) }}
	d.Into(&file)
	for i, path := range file.Instances {
		if !filepath.IsAbs(path) {
			file.Instances[i] = filepath.Join(filepath.Dir(name), path)
		}
	}
	file.requested = map[string]external.Command{}
	for program, line := range file.Programs {
		file.requested[program] = external.Command{Line: line, Dir: filepath.Dir(name)}
	}
	return file.Suite, d.End()
}

type suiteDecoder struct{ *jsonstream.Decoder }

func (d suiteDecoder) duration() time.Duration {
	text := d.String()
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		d.Failf("it must be a duration above 0, such as 500ms or 10s, not %.80q", text)
	}
	return limit
}

func (d suiteDecoder) term() instance.Term {
	term, err := instance.ParseTerm(d.String())
	d.Check(err)
	return term
}

func (d suiteDecoder) weights() map[instance.Term]float64 {
	weights := map[instance.Term]float64{}
	for name := range d.Keys() {
		term, err := instance.ParseTerm(name)
		d.Check(err)
		if _, repeated := weights[term]; repeated {
			d.Failf("the term is repeated")
		}
		weights[term] = d.Float()
		if weights[term] < 0 {
			d.Failf("a weight cannot be negative")
		}
	}
	return weights
}
