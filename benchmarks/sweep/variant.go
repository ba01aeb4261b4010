package sweep

import (
	"fmt"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// variant is an algorithm or a policy, with a value for each parameter.
type variant struct {
	name, label string
	algorithm   solve.Algorithm
	policy      simulate.Policy
	settings    map[string]string
	parameters  string // all of them and the revision, as the rows state them
}

// chooser is what names stand for: algorithms, or policies under a model.
type chooser struct {
	// find gives a variant what its name stands for, and returns its parameters.
	find     func(*variant) ([]param.Spec, error)
	revision func(*variant, param.Values) int
}

func chooseAlgorithm(own []solve.Algorithm) chooser {
	return chooser{
		find: func(v *variant) (_ []param.Spec, err error) {
			v.algorithm, err = algorithms.Named(v.name, own...)
			if _, policyErr := policies.Named(v.name); err != nil && policyErr == nil {
				err = fmt.Errorf(`%s is a policy of simulations; name it in -policies, or under "policies" in a suite`,
					v.name)
			}
			return v.algorithm.Parameters, err
		},
		revision: func(v *variant, _ param.Values) int { return v.algorithm.Revision },
	}
}

func choosePolicy(model simulate.Model, own []simulate.Policy) chooser {
	return chooser{
		find: func(v *variant) (_ []param.Spec, err error) {
			v.policy, err = policies.Named(v.name, own...)
			return v.policy.Parameters, err
		},
		revision: func(v *variant, values param.Values) int {
			b := v.policy.Prepare(values, model)
			return b.Revision + b.Placer.Revision
		},
	}
}

func (choose chooser) variants(grid string) ([]*variant, error) {
	name, points, err := parseGrid(grid)
	if err != nil {
		return nil, err
	}
	base := variant{name: name}
	specs, err := choose.find(&base)
	if err != nil {
		return nil, err
	}
	var variants []*variant
	for _, settings := range points {
		values, err := param.Parse(specs, settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		v := base
		v.label, v.settings = label(name, settings, values), settings
		v.parameters = withRevision(pairs(values), choose.revision(&v, values))
		variants = append(variants, &v)
	}
	return variants, nil
}
