package instance

// DefaultMigrationSeconds is how long the migration of a VM takes that does not say.
const DefaultMigrationSeconds = 30

// fullUse is the sample of a VM that uses all of its demand: samples are hundredths of a percent.
const fullUse = 10_000

// Timeline says when each VM runs, and how much CPU it uses then. Only simulations read it:
// to a placement, all VMs run at once and at their full demand.
type Timeline struct {
	Interval float64 // the seconds of one step
	Steps    int
	Lives    []Life // by VM
}

// Life is what one VM does over time. The methods of Timeline read it.
type Life struct {
	Samples          []uint16 // one for each step of the timeline, or nil
	First, End       int32    // steps
	MigrationSeconds float64
}

// Usage returns the share, from 0 to 1, of its cpu demand that VM v uses in a step, if it is alive then.
func (t *Timeline) Usage(v int32, step int) float64 {
	samples := t.Lives[v].Samples
	if samples == nil {
		return 1
	}
	return float64(samples[step]) / fullUse
}

// Alive returns the first step in which VM v runs, and the one after its last: 0 ≤ first < end ≤ Steps.
func (t *Timeline) Alive(v int32) (first, end int) {
	return int(t.Lives[v].First), int(t.Lives[v].End)
}

// MigrationSeconds returns how long VM v takes to move to another host.
func (t *Timeline) MigrationSeconds(v int32) float64 { return t.Lives[v].MigrationSeconds }
