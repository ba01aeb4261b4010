package instance

import "fmt"

// Limits on an instance, with its counted entries expanded.
const (
	MaxVMs       = 10_000_000
	MaxHosts     = 10_000_000
	MaxResources = 256
	MaxCells     = 100_000_000 // (VMs + hosts) × resources, and hosts × labels in use
	MaxSteps     = 100_000
	MaxSamples   = 500_000_000 // of all traces; those of a counted entry count once
	MaxTasks     = 4_000_000
	MaxSeconds   = 1e9 // of any time in a simulation

	maxListed    = 20_000_000 // of each: flows, host labels, VMs in rules, values in filters
	maxRules     = 10_000_000
	maxLinks     = 10_000_000 // and as many switches
	maxFaults    = 1_000_000
	maxCores     = 1_000_000
	maxNetworks  = 10_000
	maxLabelKeys = 100_000
	maxIDBytes   = 512 << 20 // of all VMs together, and of all hosts
	maxNumber    = 1e30      // so that no product or sum of an instance's numbers overflows

	minInterval = 1e-3 // seconds
)

// checkLimit refuses n of something, if that is more than limit.
func checkLimit(n, limit int, what string) error {
	if n > limit {
		return fmt.Errorf("%d %s are more than the limit of %d", n, what, limit)
	}
	return nil
}

// checkNumber refuses what is negative, huge or not a number.
func checkNumber(x float64) error {
	switch {
	case x >= 0 && x <= maxNumber:
		return nil
	case x < 0:
		return fmt.Errorf("%g is negative", x)
	}
	return fmt.Errorf("%g is not a number from 0 to %g", x, maxNumber)
}

func checkRange(x, least, most float64) error {
	if !(x >= least && x <= most) {
		return fmt.Errorf("must be from %g to %g, not %g", least, most, x)
	}
	return nil
}

func checkShare(x float64) error { return checkRange(x, 0, 1) }

func checkTime(seconds float64) error { return checkRange(seconds, 0, MaxSeconds) }

// at puts the path of a field before err, unless that is nil.
func at(field string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", field, err)
}
