package param_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/param"
)

var specs = []param.Spec{
	{Name: "alpha", Default: 0.8, Max: 1},
	{Name: "ants", Default: 10, Min: 1, Max: 1000, Integer: true},
	{Name: "graph", Default: 1, Choices: []string{"waxman", "barabasi"}},
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		settings map[string]string
		want     param.Values
	}{
		{nil, param.Values{"alpha": 0.8, "ants": 10, "graph": "barabasi"}},
		{map[string]string{"alpha": "0", "graph": "waxman"}, param.Values{"alpha": 0.0, "ants": 10, "graph": "waxman"}},
		{map[string]string{"alpha": "1", "ants": "1e3"}, param.Values{"alpha": 1.0, "ants": 1000, "graph": "barabasi"}},
	} {
		got, err := param.Parse(specs, c.settings)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("Parse(%v) (-want +got):\n%s", c.settings, diff)
		}
		typed := param.Values{"alpha": got.Float("alpha"), "ants": got.Int("ants"), "graph": got.Choice("graph")}
		if diff := cmp.Diff(c.want, typed); diff != "" {
			t.Errorf("typed values of %v (-want +got):\n%s", c.settings, diff)
		}
	}
}

func TestParseSaysWhatIsAllowed(t *testing.T) {
	for _, c := range []struct {
		specs             []param.Spec
		name, value, want string
	}{
		{specs, "alpha", "1.5", `parameter alpha must be a number from 0 to 1, not "1.5"`},
		{specs, "alpha", "NaN", `parameter alpha must be a number from 0 to 1, not "NaN"`},
		{specs, "alpha", "", `parameter alpha must be a number from 0 to 1, not ""`},
		{specs, "ants", "0", `parameter ants must be a whole number from 1 to 1000, not "0"`},
		{specs, "ants", "2.5", `parameter ants must be a whole number from 1 to 1000, not "2.5"`},
		{specs, "graph", "0", `parameter graph must be waxman or barabasi, not "0"`},
		{specs, "beta", "1", `unknown parameter "beta"; choose from alpha, ants, graph`},
		{nil, "beta", "1", `unknown parameter "beta"; there are none to set`},
	} {
		_, err := param.Parse(c.specs, map[string]string{c.name: c.value})
		if err == nil || err.Error() != c.want {
			t.Errorf("%s=%s: got error %v, want %s", c.name, c.value, err, c.want)
		}
	}
}
