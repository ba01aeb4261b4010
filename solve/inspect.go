package solve

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/plan"
)

// Inspection is what is wrong with the current placement of an instance.
type Inspection struct {
	Instance *instance.Instance
	Running  bool            // whether there is a current placement
	Broken   check.Faults    // the rules that it breaks
	Exposed  []plan.Exposure // the host failures that it does not survive, whether or not the instance asks it to
}

// Inspect examines the current placement. The weights replace single ones of the instance's
// objective, and the error is for those that the instance cannot price.
func Inspect(in *instance.Instance, weights map[instance.Term]float64) (*Inspection, error) {
	p, err := check.Price(in, weights)
	if err != nil {
		return nil, err
	}
	found := &Inspection{Instance: in, Running: p.Running()}
	if found.Running {
		found.Broken, found.Exposed = check.Current(in).Faults, plan.Exposures(p.Start())
	}
	return found, nil
}
