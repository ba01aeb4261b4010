package consolidate

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// selector chooses the VMs to take off an overloaded host.
type selector struct {
	name, summary string
	// the VM with the least goes first, and of equal ones the first on the host
	key func(c *classic, v int32) float64
	// overrule, if set, may name another VM to go next. It may use all remembered loads.
	overrule func(c *classic, h *host, vms []keyed) (index int)
}

var selectors = []selector{
	{name: "mmt", summary: "the VM that migrates fastest", key: migrationTime},
	{name: "mu", summary: "the VM with the lowest utilization", key: utilization},
	{name: "rs", summary: "a random VM", key: func(c *classic, _ int32) float64 { return c.Rand.Float64() }},
	{name: "mc", summary: "the VM most correlated with the others", key: migrationTime, overrule: mostCorrelated},
}

func migrationTime(c *classic, v int32) float64 { return c.MigrationSeconds(v) }

func utilization(c *classic, v int32) float64 {
	return c.loads[v] / math.Max(c.Nominal(v), math.SmallestNonzeroFloat64)
}

// mostCorrelated uses that the R² of one series on all others is 1 − 1 ÷ its entry on the diagonal of the
// inverse correlation matrix. Where the regression has no single solution, it leaves the choice to the key.
func mostCorrelated(c *classic, h *host, vms []keyed) int {
	samples := remembered
	for _, v := range vms {
		samples = min(samples, c.Age(v.item))
	}
	if c.Model.BlindCorrelation && len(vms) >= 2 && samples >= len(vms) {
		return blindlyCorrelated(c, h, vms, samples)
	}
	if len(vms) < 2 || samples <= len(vms) {
		return 0
	}
	loads := mat.NewDense(samples, len(vms), nil)
	for age := range samples {
		for i, v := range vms {
			loads.Set(age, i, c.history.loads[age][v.item])
		}
	}
	var correlations, inverse mat.SymDense
	var factors mat.Cholesky
	stat.CorrelationMatrix(&correlations, loads, nil)
	if !factors.Factorize(&correlations) || factors.InverseTo(&inverse) != nil {
		return 0
	}
	best := 0
	for i := range vms {
		if inverse.At(i, i) > inverse.At(best, best)*(1+1e-9) {
			best = i
		}
	}
	return best
}
