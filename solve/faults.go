package solve

import (
	"errors"
	"fmt"
)

const maxListedFaults = 20

// Faults are the rules that an assignment breaks, and the figures that a result misreports.
type Faults struct {
	Count int
	First []string // descriptions of the first twenty
}

// Err returns nil if there are no faults, else an error that describes the first.
func (f Faults) Err() error {
	switch f.Count {
	case 0:
		return nil
	case 1:
		return errors.New(f.First[0])
	}
	return fmt.Errorf("%s (the first of %d faults)", f.First[0], f.Count)
}

func (f *Faults) addf(format string, args ...any) {
	if f.Count++; f.Count <= maxListedFaults {
		f.First = append(f.First, fmt.Sprintf(format, args...))
	}
}
