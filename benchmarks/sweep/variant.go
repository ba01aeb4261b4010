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
	label      string
	algorithm  solve.Algorithm
	policy     simulate.Policy
	settings   map[string]string
	parameters string // all of them, as the rows state them
}

// chooser gives a variant what a name stands for, and returns its parameters.
type chooser func(v *variant, name string) ([]param.Spec, error)

var (
	chooseAlgorithm chooser = func(v *variant, name string) (_ []param.Spec, err error) {
		if v.algorithm, err = algorithms.Named(name); err != nil {
			if _, policyErr := policies.Named(name); policyErr == nil {
				err = fmt.Errorf(`%s is a policy of simulations; name it in -policies, or under "policies" in a suite`, name)
			}
		}
		return v.algorithm.Parameters, err
	}
	choosePolicy chooser = func(v *variant, name string) (_ []param.Spec, err error) {
		v.policy, err = policies.Named(name)
		return v.policy.Parameters, err
	}
)

func (choose chooser) variants(grid string) ([]*variant, error) {
	name, points, err := parseGrid(grid)
	if err != nil {
		return nil, err
	}
	var base variant
	specs, err := choose(&base, name)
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
		v.label, v.settings, v.parameters = label(name, settings, values), settings, pairs(values)
		variants = append(variants, &v)
	}
	return variants, nil
}
