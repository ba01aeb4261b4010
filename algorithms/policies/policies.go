// Package policies is the registry of the policies that a simulation can run.
package policies

import (
	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/consolidate"
	"github.com/vmpack/vmpack/algorithms/tasks"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/solve/simulate"
)

// All returns every policy, in the order in which users see them.
func All() []simulate.Policy {
	return append(consolidate.Policies(algorithms.All()), tasks.Policies(algorithms.All())...)
}

// Default returns the name of the policy to use on an instance when the user names none.
func Default(in *instance.Instance) string {
	if in.Workload == nil || len(in.Workload.Tasks) == 0 {
		return "auto"
	}
	deadlines := 0
	for _, task := range in.Workload.Tasks {
		if task.Deadline > 0 {
			deadlines++
		}
	}
	if 2*deadlines >= len(in.Workload.Tasks) {
		return "deadline"
	}
	return "mqlb"
}

// Named returns the policy with the given name, among All and the caller's own.
func Named(name string, own ...simulate.Policy) (simulate.Policy, error) {
	return suggest.Find("policy", name, append(All(), own...), func(p simulate.Policy) string { return p.Name })
}
