package testkit

import (
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/generate"
)

// Generated returns an instance of one of the families of package generate.
func Generated(tb testing.TB, family string, vms, seed int, settings map[string]string) *instance.Instance {
	tb.Helper()
	f, err := generate.Lookup(family)
	if err != nil {
		tb.Fatal(err)
	}
	spec, err := f.Spec(vms, seed, settings)
	if err != nil {
		tb.Fatal(err)
	}
	in, err := spec.Build()
	if err != nil {
		tb.Fatal(err)
	}
	return in
}
