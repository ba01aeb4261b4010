package instance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
)

func TestDormant(t *testing.T) {
	const hosts = `{"vms": [], "hosts": [{"id": "a", "count": 2, "capacity": {}}, {"id": "b", "capacity": {}, "dormant": ["old", 7]`
	in, err := instance.Read(strings.NewReader(hosts+`}]}`), "test")
	if err != nil {
		t.Fatal(err)
	}
	if in.Dormant(1) != nil || !slices.Equal(in.Dormant(2), []string{"old", "7"}) {
		t.Errorf("a-2 holds %q and b %q, want nothing and old, 7", in.Dormant(1), in.Dormant(2))
	}
	if _, err := instance.Read(strings.NewReader(hosts+`, "count": 2}]}`), "test"); err == nil ||
		!strings.Contains(err.Error(), "has a count") {
		t.Errorf("dormant VMs on a counted entry: got %v", err)
	}
}
