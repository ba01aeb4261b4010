package check

import (
	"errors"
	"fmt"
)

const maxListedFaults = 20

// Faults are the rules that an assignment breaks, and the figures that a result misreports.
type Faults struct {
	Count int
	First []string // descriptions of the first twenty
	Hint  string   // a likely cause of them all, if there is one
}

// Err returns nil if there are no faults, else an error that describes the first.
func (f Faults) Err() error {
	if f.Count == 0 {
		return nil
	}
	text := f.First[0]
	if f.Count > 1 {
		text += fmt.Sprintf(" (the first of %d faults)", f.Count)
	}
	if f.Hint != "" {
		text += ". " + f.Hint
	}
	return errors.New(text)
}

// Addf notes a fault.
func (f *Faults) Addf(format string, args ...any) {
	f.Count++
	if f.Count <= maxListedFaults {
		f.First = append(f.First, fmt.Sprintf(format, args...))
	}
}
