package testkit

import (
	"fmt"
	"net/netip"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/topology"
)

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Text returns the content of a file.
func Text(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	Check(tb, err)
	return string(text)
}

// Diff describes how two instances differ, their graphs included; it is empty if they do not.
func Diff(want, got *instance.Instance) string {
	asLinks := cmp.Transformer("links", func(g *topology.Graph) (nodes []string) {
		for node := int32(0); g != nil && int(node) < g.Nodes(); node++ {
			nodes = append(nodes, fmt.Sprint(g.Neighbors(node), g.Bandwidths(node)))
		}
		return nodes
	})
	return cmp.Diff(want, got, asLinks, cmpopts.EquateComparable(netip.Prefix{}))
}
