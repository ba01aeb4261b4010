package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/external"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// AllowExec lets the sweep start the programs that its file names.
func (s *Suite) AllowExec() {
	all := map[string]external.Command{}
	maps.Copy(all, s.requested)
	maps.Copy(all, s.Exec)
	s.Exec = all
}

// withPrograms returns the suite with each program among its own algorithms or policies, and among those to run.
func (s Suite) withPrograms() (Suite, error) {
	for _, name := range slices.Sorted(maps.Keys(s.requested)) {
		if _, allowed := s.Exec[name]; !allowed {
			return s, fmt.Errorf("the suite would start the command %.300q; if you trust it, add -allow-exec",
				s.requested[name].Line)
		}
	}
	simulated, grids := len(s.Policies) > 0, &s.Algorithms
	if simulated {
		grids = &s.Policies
	}
	for _, name := range slices.Sorted(maps.Keys(s.Exec)) {
		if simulated {
			s.OwnPolicies = append(slices.Clip(s.OwnPolicies), external.Policy(name, s.Exec[name]))
		} else {
			s.Own = append(slices.Clip(s.Own), external.Algorithm(name, s.Exec[name]))
		}
		namesIt := func(grid string) bool { return strings.HasPrefix(strings.TrimSpace(grid)+":", name+":") }
		if !slices.ContainsFunc(*grids, namesIt) {
			*grids = append(slices.Clip(*grids), name)
		}
	}
	return s, CheckOwn(s.Own, s.OwnPolicies)
}

// CheckOwn returns an error if an algorithm or a policy from outside has a name that is taken, or that rows cannot hold.
func CheckOwn(own []solve.Algorithm, ownPolicies []simulate.Policy) error {
	for i, alg := range own {
		_, free := algorithms.Named(alg.Name, own[:i]...)
		if err := checkName(alg.Name, free != nil); err != nil {
			return err
		}
	}
	for i, policy := range ownPolicies {
		_, free := policies.Named(policy.Name, ownPolicies[:i]...)
		if err := checkName(policy.Name, free != nil); err != nil {
			return err
		}
	}
	return nil
}

func checkName(name string, free bool) error {
	if !free {
		return fmt.Errorf("the name %s is taken; choose another", name)
	}
	return param.CheckName(name)
}
