package testkit

import (
	"math"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/simulate"
)

// Simulate runs a policy, and fails the test on an error.
func Simulate(tb testing.TB, in *instance.Instance, policy simulate.Policy, options simulate.Options) *simulate.Result {
	tb.Helper()
	result, err := simulate.Run(tb.Context(), in, policy, options)
	if err != nil {
		tb.Fatalf("%s: %v", policy.Name, err)
	}
	return result
}

// Near fails the test unless a figure is right to nine digits.
func Near(tb testing.TB, what string, got, want float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)+1e-12) {
		tb.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

// SimulatedSpec is Spec without the rules that a simulation refuses.
func SimulatedSpec(tb testing.TB, seed int, shape Shape) *instance.Spec {
	tb.Helper()
	spec, in := Spec(seed, shape), Instance(tb, seed, shape)
	if spec.Rules == nil {
		return spec
	}
	var rules []instance.RuleSpec
	for i, rule := range slices.Collect(spec.Rules) {
		if simulate.Honors(&in.Rules[i]) {
			rules = append(rules, rule)
		}
	}
	spec.Rules = slices.Values(rules)
	return spec
}
