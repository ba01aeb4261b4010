package suggest_test

import (
	"strings"
	"testing"

	"github.com/vmpack/vmpack/internal/suggest"
)

func TestHint(t *testing.T) {
	resources := []string{"cpu", "gpu", "mem"}
	tests := []struct {
		name  string
		known []string
		want  string
	}{
		{"CPU", resources, `; did you mean "cpu"?`},
		{"cup", resources, `; did you mean "cpu"?`},
		{"gpus", resources, `; did you mean "gpu"?`},
		{"memory", resources, `; did you mean "mem"?`},
		{"disk", resources, "; choose from cpu, gpu, mem"},
		{"disk", nil, ""},
		{"disk", strings.Split(strings.Repeat("x", 33), ""), ""},
	}
	for _, test := range tests {
		if got := suggest.Hint(test.name, test.known); got != test.want {
			t.Errorf("Hint(%q, %q) = %q, want %q", test.name, test.known, got, test.want)
		}
	}
}
