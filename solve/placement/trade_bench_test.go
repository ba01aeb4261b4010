package placement_test

import (
	"math/rand/v2"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
)

func BenchmarkTradeDelta(b *testing.B) {
	s := testkit.Priced(b, testkit.Generated(b, "cloud", 3000, 1, map[string]string{"running": "1"})).Start()
	random, pairs := rand.New(rand.NewPCG(1, 2)), make([]int32, 1<<12)
	for i := range pairs {
		pairs[i] = random.Int32N(3000)
	}
	for i := 0; b.Loop(); i = (i + 2) % len(pairs) {
		s.TradeDelta(s.Problem.VMs[pairs[i]].Current, s.Problem.VMs[pairs[i+1]].Current, pairs[i:i+1], pairs[i+1:i+2])
	}
}
