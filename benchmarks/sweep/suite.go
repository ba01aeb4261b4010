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

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
)

const suiteVersion = 1

// Suite describes a sweep.
//
// Algorithms, policies and families are grids: a name, and values for some parameters, such as
// "htes:split=5/10:merge=1..3". A grid stands for every combination of its values.
type Suite struct {
	Algorithms []string
	Policies   []string // to simulate, in place of Algorithms
	Model      string   // of the simulations
	Instances  []string // files, and folders of files
	Families   []string // of package generate, which here have the parameters vms and seed too
	Seeds      int      // runs take the seeds from 1 to this; the default is 1

	Time       time.Duration // of each run, from when its instance is in memory
	Iterations int
	Workers    int // of each run; the default is 1, so that rows do not depend on the machine
	Weights    map[instance.Term]float64
	Fresh      bool // ignore current hosts and pins
}

var suiteShape = &jsonstream.Shape{
	Fields:   []string{"version", "algs", "policies", "model", "instances", "gen", "seeds", "time", "iters", "workers", "weights", "fresh", "meta"},
	Required: 1,
}

// ReadSuite reads the content of the suite file with the given name. The paths in it start from its folder.
func ReadSuite(r io.Reader, name string) (Suite, error) { return infile.Read(r, name, readSuite) }

func readSuite(text io.Reader, name string) (Suite, error) {
	var s Suite
	d := suiteDecoder{jsonstream.NewDecoder(text, name)}
	for o := d.Object(suiteShape); o.Next(); {
		switch o.Field {
		case "version":
			if version := d.Int(); version != suiteVersion {
				d.Failf("this vmpack reads suites of version %d, not %d", suiteVersion, version)
			}
		case "algs":
			s.Algorithms = d.strings()
		case "policies":
			s.Policies = d.strings()
		case "model":
			s.Model = d.String()
		case "instances":
			s.Instances = d.paths(filepath.Dir(name))
		case "gen":
			s.Families = d.strings()
		case "seeds":
			s.Seeds = d.count()
		case "time":
			s.Time = d.duration()
		case "iters":
			s.Iterations = d.count()
		case "workers":
			s.Workers = d.count()
		case "weights":
			s.Weights = d.weights()
		case "fresh":
			s.Fresh = d.Bool()
		case "meta":
			d.Skip()
		}
	}
	return s, d.End()
}

type suiteDecoder struct{ *jsonstream.Decoder }

func (d suiteDecoder) strings() (list []string) {
	for range d.Items() {
		list = append(list, d.String())
	}
	return list
}

func (d suiteDecoder) paths(from string) []string {
	paths := d.strings()
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(from, path)
		}
	}
	return paths
}

func (d suiteDecoder) count() int {
	n := d.Int()
	if n < 1 {
		d.Failf("it must be at least 1, not %d", n)
	}
	return n
}

func (d suiteDecoder) duration() time.Duration {
	text := d.String()
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		d.Failf("it must be a duration above 0, such as 500ms or 10s, not %.80q", text)
	}
	return limit
}

func (d suiteDecoder) weights() map[instance.Term]float64 {
	weights := map[instance.Term]float64{}
	for name := range d.Keys() {
		term, err := instance.ParseTerm(name)
		d.Check(err)
		if _, repeated := weights[term]; repeated {
			d.Failf("the term is repeated")
		}
		if weights[term] = d.Float(); weights[term] < 0 {
			d.Failf("a weight cannot be negative")
		}
	}
	return weights
}
