// Package check verifies and prices a placement and its plan.
//
// It works from the instance alone, in linear time. On purpose it shares no code with
// placement.State, so that a mistake in either shows.
package check

import (
	"fmt"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// Indices returns an error unless the assignment gives each VM of the instance one of its hosts or None.
func Indices(in *instance.Instance, assignment []int32) error {
	if len(assignment) != len(in.VMs) {
		return fmt.Errorf("the assignment has %d VMs, the instance %d", len(assignment), len(in.VMs))
	}
	for v, h := range assignment {
		if h < instance.None || int(h) >= len(in.Hosts) {
			return fmt.Errorf("VM %q is assigned to index %d, but there are %d hosts", in.VMs[v].ID, h, len(in.Hosts))
		}
	}
	return nil
}

// Audit is one assignment under examination.
type Audit struct {
	*instance.Instance
	Assignment []int32
	load       []int64  // hosts × resources
	guests     []guests // per host
	Standby    []bool   // per host
	Faults     Faults
}

// Placement fills the hosts, and notes every rule that the placement breaks.
// Hosts that the restarts name, which may be nil, are on standby and count as active.
func Placement(in *instance.Instance, assignment, restarts []int32) *Audit {
	a := &Audit{
		Instance: in, Assignment: assignment,
		load: make([]int64, len(in.Hosts)*len(in.Resources)), guests: make([]guests, len(in.Hosts)),
		Standby: make([]bool, len(in.Hosts)),
	}
	for _, h := range restarts {
		if h != instance.None {
			a.Standby[h] = true
		}
	}
	a.checkHosts()
	in.CheckRules(assignment, a.Standby, a.Faults.Addf)
	a.checkDrains()
	return a
}

// guests counts the VMs of a host. Stranded VMs are unplaced but run there;
// arrivals are those of the placed ones that come from another host or from none.
type guests struct{ placed, stranded, arrivals int32 }

func (g guests) all() int32 { return g.placed + g.stranded }

// admit counts VM v among the guests of the place where it runs.
func (a *Audit) admit(g *guests, v int32) {
	if a.Assignment[v] == instance.None {
		g.stranded++
		return
	}
	g.placed++
	if a.Assignment[v] != a.VMs[v].Current {
		g.arrivals++
	}
}

// RunsOn returns the host on which VM v is placed or stranded, or None.
func RunsOn(in *instance.Instance, assignment []int32, v int32) int32 {
	if h := assignment[v]; h != instance.None {
		return h
	}
	return in.VMs[v].Current
}

// RunsOn returns the host on which VM v is placed or stranded, or None.
func (a *Audit) RunsOn(v int32) int32 { return RunsOn(a.Instance, a.Assignment, v) }

// LoadOf returns the load of host h, per resource.
func (a *Audit) LoadOf(h int32) []int64 {
	return a.load[int(h)*len(a.Resources):][:len(a.Resources)]
}

// checkHosts fills the hosts. Placed VMs must fit together, and arrivals must also leave stranded VMs their room.
func (a *Audit) checkHosts() {
	var stranded []int32
	for v := range int32(len(a.VMs)) {
		if h := a.Assignment[v]; h != instance.None {
			if found := obstacleTo(a.Instance, v, h); found.Kind != NoObstacle && found.Kind != draining {
				a.Faults.Addf("VM %q may not run on host %q, which is %s",
					a.VMs[v].ID, a.Hosts[h].ID, found.Describe(a.Instance))
			}
			a.put(v, h)
		} else if a.VMs[v].Current != instance.None {
			stranded = append(stranded, v)
		}
	}
	overloaded := make([]bool, len(a.Hosts))
	for h := range int32(len(a.Hosts)) {
		overloaded[h] = a.checkLoad(h, "")
	}
	for _, v := range stranded {
		a.put(v, a.VMs[v].Current)
	}
	for h, g := range a.guests {
		if g.stranded > 0 && g.arrivals > 0 && !overloaded[h] {
			a.checkLoad(int32(h), ", with the unplaced VMs that still run on it")
		}
	}
}

// checkDrains has one fault for each host, and comes last: a rack under maintenance would
// else crowd all other faults off the list.
func (a *Audit) checkDrains() {
	for h, g := range a.guests {
		if g.placed > 0 && a.Hosts[h].State == instance.Drain {
			a.Faults.Addf("host %q is draining, but holds %d of the VMs", a.Hosts[h].ID, g.placed)
		}
	}
}

func (a *Audit) put(v, h int32) {
	const ceiling = 1 << 62 // above every limit; only a faulty assignment gets there, and must not overflow
	load := a.LoadOf(h)
	for r, amount := range a.Demand(v) {
		load[r] = min(load[r]+amount, ceiling)
	}
	a.admit(&a.guests[h], v)
}

func (a *Audit) checkLoad(h int32, remark string) (overloaded bool) {
	limit := a.TypeOf(h).Limit
	for r, load := range a.LoadOf(h) {
		if load > limit[r] {
			a.Faults.Addf("host %q is over its limit: it holds %.12g %s of a capacity of %.12g%s",
				a.Hosts[h].ID, float64(load)*a.Resources[r].Unit, a.Resources[r].Name, a.TypeOf(h).Capacity[r], remark)
			overloaded = true
		}
	}
	return overloaded
}

// Current examines the placement in which every running VM stays where it is.
func Current(in *instance.Instance) *Audit {
	current := make([]int32, len(in.VMs))
	for v, vm := range in.VMs {
		current[v] = vm.Current
	}
	return Placement(in, current, nil)
}

// Price returns the problem of an instance with some of its weights replaced.
func Price(in *instance.Instance, weights map[instance.Term]float64) (*placement.Problem, error) {
	for term, weight := range weights {
		if err := in.CheckWeight(term, weight); err != nil {
			return nil, err
		}
	}
	return placement.NewProblem(in, weights)
}
