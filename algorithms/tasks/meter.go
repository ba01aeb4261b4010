package tasks

import "github.com/vmpack/vmpack/solve/simulate"

// meter measures the mean CPU load of each VM between two checks.
type meter struct {
	c           *simulate.Cluster
	busy, loads []float64 // per VM
	last        float64
}

func newMeter(c *simulate.Cluster) *meter {
	return &meter{c: c, busy: make([]float64, len(c.Instance.VMs)), loads: make([]float64, len(c.Instance.VMs))}
}

// read ends a period. A VM whose tasks are stuck on a failed host counts in full.
func (m *meter) read() {
	for v := range int32(len(m.loads)) {
		busy, _ := m.c.Records(v)
		share := (busy - m.busy[v]) / (m.c.Now() - m.last)
		if !m.c.Up(v) && !m.c.Idle(v) {
			share = 1
		}
		m.busy[v], m.loads[v] = busy, min(share, 1)*m.c.CPU(v)
	}
	m.last = m.c.Now()
}

func (m *meter) of(v int32) float64 { return m.loads[v] }
