package sweep

import (
	"fmt"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
)

// variant is an algorithm with a value for each parameter.
type variant struct {
	label      string
	algorithm  solve.Algorithm
	settings   map[string]string
	parameters string // all of them, as the rows state them
}

func variantsOf(grid string) ([]*variant, error) {
	name, points, err := parseGrid(grid)
	if err != nil {
		return nil, err
	}
	algorithm, err := algorithms.Named(name)
	if err != nil {
		return nil, err
	}
	var variants []*variant
	for _, settings := range points {
		values, err := param.Parse(algorithm.Parameters, settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		variants = append(variants, &variant{label(name, settings, values), algorithm, settings, pairs(values)})
	}
	return variants, nil
}
