package policies_test

import (
	"testing"

	"github.com/vmpack/vmpack/algorithms/conformance"
	"github.com/vmpack/vmpack/algorithms/policies"
)

func TestConformance(t *testing.T) {
	for _, policy := range policies.All() {
		t.Run(policy.Name, func(t *testing.T) {
			t.Parallel()
			conformance.Policy(t, policy)
		})
	}
}
