package ticks_test

import (
	"fmt"
	"testing"

	"github.com/vmpack/vmpack/internal/ticks"
)

func TestTicks(t *testing.T) {
	for want, got := range map[string][]float64{
		"[0 5 10]":        ticks.Linear(0, 10, 2.1),
		"[-2 0 2]":        ticks.Linear(-3, 3, 2),
		"[0 1]":           ticks.Linear(-0.5, 1, 1),
		"[0.3 1 3 10 30]": ticks.Log(0.2, 99, 1, 3),
		"[]":              ticks.Linear(1, 1, 0),
	} {
		if fmt.Sprintf("%.3g", got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
