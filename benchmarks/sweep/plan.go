package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/benchmarks/front"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// MaxRuns limits the runs of a sweep, whose names have to fit in memory.
const MaxRuns = 10_000_000

// Plan is a validated suite with its grids and folders expanded.
type Plan struct {
	*layout
	suite    Suite
	model    simulate.Model
	version  string
	weights  string // as the rows state them
	choose   chooser
	variants []*variant
	sources  []*source
}

// NewPlan expands a suite. The rows will state version as that of vmpack.
// It reads no instance: one that turns out to be broken fails its runs, and not the sweep.
func NewPlan(s Suite, version string) (*Plan, error) {
	s, err := s.withPrograms()
	if err != nil {
		return nil, err
	}
	s.Seeds, s.Workers = cmp.Or(s.Seeds, 1), cmp.Or(s.Workers, 1)
	model, modelErr := simulate.ModelNamed(s.Model)
	layout, grids, choose := placements, s.Algorithms, chooseAlgorithm(s.Own)
	if len(s.Policies) > 0 {
		layout, grids, choose = simulations, s.Policies, choosePolicy(model, s.OwnPolicies)
	}
	variants, algorithmErr := expand(grids, choose.variants, func(v *variant) string { return v.label })
	files, fileErr := expand(s.Instances, sourcesAt, func(s *source) string { return s.path })
	generated, familyErr := expand(s.Families, generatedSources, func(s *source) string { return s.name })
	if err := cmp.Or(modelErr, algorithmErr, familyErr, fileErr); err != nil {
		return nil, err
	}
	weights := map[string]float64{}
	for term, weight := range s.Weights {
		weights[term.String()] = weight
	}
	p := &Plan{
		layout: layout, model: model, suite: s, version: version, weights: pairs(weights),
		choose: choose, variants: variants, sources: slices.Concat(files, generated),
	}
	nameApart(p.sources)
	return p, p.validate()
}

// expand joins what each text stands for, without repetitions.
func expand[T any](texts []string, meaning func(string) ([]T, error), identity func(T) string) ([]T, error) {
	var all []T
	seen := map[string]bool{}
	for _, text := range texts {
		items, err := meaning(text)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if id := identity(item); !seen[id] {
				all, seen[id] = append(all, item), true
			}
		}
	}
	return all, nil
}

func (p *Plan) validate() error {
	switch {
	case len(p.variants) == 0:
		return errors.New("a sweep needs algorithms, such as ffd,auto, or policies")
	case len(p.sources) == 0:
		return errors.New("a sweep needs instances: files, folders or a family to generate")
	case p.suite.Seeds < 1 || p.suite.Seeds > MaxRuns/len(p.variants)/len(p.sources):
		return fmt.Errorf("a sweep must have from 1 to %d runs", MaxRuns)
	}
	if p.layout == simulations {
		return p.validateSimulations()
	}
	if p.suite.Model != "" {
		return errors.New("a model is for simulations; name policies instead of algorithms")
	}
	for _, v := range p.variants {
		validate := p.options(v, 1).Validate
		if p.suite.Terms != nil {
			validate = p.frontOptions(v, 1).Validate
		}
		if err := validate(v.algorithm); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) validateSimulations() error {
	switch s := &p.suite; {
	case len(s.Algorithms) > 0:
		return errors.New("a sweep runs either algorithms or policies; a policy's parameter alg chooses how it places VMs")
	case s.Time > 0 || s.Workers > 1 || len(s.Weights) > 0:
		return errors.New("a simulation takes no time limit, workers or weights")
	case s.Evaluations > 0 || s.Terms != nil:
		return errors.New("a simulation takes no limit on evaluations, and has no front")
	}
	for _, v := range p.variants {
		if err := p.simulationOptions(v, 1).Validate(v.policy); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) simulationOptions(v *variant, seed int) simulate.Options {
	return simulate.Options{Model: p.model, Iterations: p.suite.Iterations, Settings: v.settings, Seed: seed}
}

func (p *Plan) options(v *variant, seed int) solve.Options {
	s := &p.suite
	return solve.Options{
		Time: s.Time, Iterations: s.Iterations, Evaluations: s.Evaluations,
		Workers: s.Workers, Weights: s.Weights, Settings: v.settings, Seed: seed,
	}
}

func (p *Plan) frontOptions(v *variant, seed int) front.Options {
	return front.Options{Terms: p.suite.Terms, Search: p.options(v, seed)}
}

// run is one algorithm on one instance with one seed.
type run struct {
	source  *source
	variant *variant
	seed    int
}

// runID is what tells the rows of a file apart.
type runID struct{ instance, algorithm, seed string }

func (r run) id() runID { return runID{r.source.name, r.variant.label, strconv.Itoa(r.seed)} }

func (id runID) String() string {
	return fmt.Sprintf("%s on %s with seed %s", id.algorithm, id.instance, id.seed)
}

// runs yields the runs of a shard instance by instance, so that few instances are in memory at once.
// They are dealt out variant by variant, which gives each shard its part of the slow ones.
func (p *Plan) runs(shard Shard) iter.Seq[run] {
	return func(yield func(run) bool) {
		for s, source := range p.sources {
			for v, variant := range p.variants {
				first := (v*len(p.sources) + s) * p.suite.Seeds
				for i := range p.suite.Seeds {
					if shard.has(first+i) && !yield(run{source, variant, i + 1}) {
						return
					}
				}
			}
		}
	}
}

// Shard is one of Count parts of a sweep, counted from 0. The zero value is the whole sweep.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(left)
	count, countErr := strconv.Atoi(right)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return Shard{}, fmt.Errorf("a shard is I/N with I from 0 to N-1, such as 0/3, not %q", text)
	}
	return Shard{index, count}, nil
}

func (s Shard) has(number int) bool { return s.Count == 0 || number%s.Count == s.Index }
