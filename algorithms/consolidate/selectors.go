package consolidate

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// selector chooses the VM to take off an overloaded host.
type selector struct {
	name, summary string
	needsHistory  bool
	choose        func(c *classic, vms []int32) int32
}

var selectors = []selector{
	{name: "mmt", summary: "the VM that migrates fastest", choose: quickest},
	{name: "mu", summary: "the VM with the lowest utilization", choose: leastUsed},
	{name: "rs", summary: "a random VM", choose: func(c *classic, vms []int32) int32 { return vms[c.Rand.IntN(len(vms))] }},
	{name: "mc", summary: "the VM most correlated with the others", needsHistory: true, choose: mostCorrelated},
}

// least returns the first of the VMs with the least key.
func least(vms []int32, key func(v int32) float64) int32 {
	best, lowest := vms[0], key(vms[0])
	for _, v := range vms[1:] {
		if k := key(v); k < lowest {
			best, lowest = v, k
		}
	}
	return best
}

func quickest(c *classic, vms []int32) int32 { return least(vms, c.MigrationSeconds) }

func leastUsed(c *classic, vms []int32) int32 {
	return least(vms, func(v int32) float64 { return c.loads[v] / math.Max(c.Nominal(v), math.SmallestNonzeroFloat64) })
}

// mostCorrelated uses that the R² of one series on all others is 1 − 1 ÷ its entry on the diagonal of the
// inverse correlation matrix. Where the regression has no single solution, it takes the quickest.
func mostCorrelated(c *classic, vms []int32) int32 {
	samples := remembered
	for _, v := range vms {
		samples = min(samples, c.Age(v))
	}
	if len(vms) < 2 || samples <= len(vms) {
		return quickest(c, vms)
	}
	loads := mat.NewDense(samples, len(vms), nil)
	for age := range samples {
		for i, v := range vms {
			loads.Set(age, i, c.history.loads[age][v])
		}
	}
	var correlations, inverse mat.SymDense
	var factors mat.Cholesky
	stat.CorrelationMatrix(&correlations, loads, nil)
	if !factors.Factorize(&correlations) || factors.InverseTo(&inverse) != nil {
		return quickest(c, vms)
	}
	best := 0
	for i := range vms {
		if inverse.At(i, i) > inverse.At(best, best)*(1+1e-9) {
			best = i
		}
	}
	return vms[best]
}
