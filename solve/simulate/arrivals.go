package simulate

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// retryPlacer places the VMs that the policy's algorithm has failed on, which may happen
// in every step and so must be quick.
var retryPlacer = solve.Algorithm{Name: "first fit", Solve: func(job *solve.Job) {
	s := job.Problem.Start()
	s.Fill(s.Unplaced(), placement.NewIndex(s, s.ActiveFirst(), nil).Chooser(job.Stopped))
	job.Offer(s)
}}

// place finds hosts for VMs that have none, or that break a rule where they run. The others stay, and
// take the CPU that load gives. It returns the migrations that it has booked, and the VMs to try again.
func (f *fleet) place(waiting []int32, alg solve.Algorithm, load []float64,
	step int) (booked []migration, left []int32, err error) {
	vms := make([]instance.VMState, 0, len(waiting))
	for _, v := range waiting {
		vms = append(vms, instance.VMState{VM: v, Host: f.at[v], CPU: load[v]})
	}
	vms = f.appendPlaced(vms, load)
	result, err := f.search(f.snapshot(vms), alg)
	if err != nil {
		return nil, nil, fmt.Errorf("placing the VMs of step %d: %w", step, err)
	}
	hopeless := map[int32]bool{}
	for _, u := range result.Unplaced {
		if v := vms[u.VM].VM; int(u.VM) < len(waiting) {
			hopeless[v] = u.CannotFit && f.at[v] == none
			f.report(v, step, u.Reason)
		}
	}
	for i, v := range waiting {
		switch h := result.Assignment[i]; {
		case h != none && h == f.at[v] && f.state.Fits(v, h):
			f.state.Move(v, h)
		case h != none && f.at[v] != none && f.admits(v, h):
			m, _ := f.book(v, h)
			booked = append(booked, m)
		case h != none && f.at[v] == none && f.admits(v, h):
			f.state.Move(v, h)
			f.runOn(v, h)
		case !hopeless[v]:
			left = append(left, v)
			if f.at[v] == none {
				f.report(v, step, "a migration that was under way held its place")
			}
		}
	}
	return booked, left, nil
}

// appendPlaced adds the VMs that are placed, pinned. A migrating one is on both of its
// hosts, and under its rules on the target.
// Overcommit promises real CPU several times over, so a load counts as often; but never so much as to overfill its host.
func (f *fleet) appendPlaced(vms []instance.VMState, load []float64) []instance.VMState {
	for v, migrations := range f.outbound {
		if migrations > 0 {
			vms = append(vms, instance.VMState{VM: int32(v), Host: f.at[v], Pinned: true})
		}
	}
	for _, h := range f.state.Active() {
		t, first, sum := f.in.TypeOf(h), len(vms), 0.0
		ratio := t.Ratios[f.in.CPU]
		for _, v := range f.state.VMsOn(h) {
			if cpu := min(f.nominal[v], load[v]*max(1, ratio)); !f.state.Stranded(v) {
				vms, sum = append(vms, instance.VMState{VM: v, Host: h, CPU: cpu, Pinned: true}), sum+cpu
			}
		}
		for i, limit := first, t.Capacity[f.in.CPU]*ratio; i < len(vms) && sum > limit; i++ {
			vms[i].CPU *= limit / sum
		}
	}
	return vms
}

func (f *fleet) report(v int32, step int, reason string) {
	if !f.reported[v] {
		f.reported[v], f.unplaced = true, append(f.unplaced, Unplaced{f.in.VMs[v].ID, step, reason})
	}
}
