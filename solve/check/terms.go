package check

import "github.com/vmpack/vmpack/instance"

func (a *Audit) utilization(h int32, r int) float64 {
	if full := a.TypeOf(h).Full[r]; full > 0 {
		return float64(a.LoadOf(h)[r]) / full
	}
	return 0
}

// ActiveHosts returns the hosts that hold VMs, are always on or are on standby.
func (a *Audit) ActiveHosts() []HostUse {
	hosts := make([]HostUse, 0, min(len(a.Hosts), len(a.VMs)))
	for h, host := range a.Hosts {
		if vms := a.guests[h].all(); vms > 0 || host.AlwaysOn || a.Standby[h] {
			hosts = append(hosts, HostUse{Host: int32(h), VMs: int(vms)})
		}
	}
	n := len(a.Resources)
	rows := make([]float64, len(hosts)*n)
	for i := range hosts {
		use := &hosts[i]
		use.Utilization = rows[i*n:][:n:n]
		for r := range n {
			use.Utilization[r] = a.utilization(use.Host, r)
		}
		if curve := a.TypeOf(use.Host).Curve; curve != nil {
			cpu := 0.0
			if a.CPU != instance.None {
				cpu = use.Utilization[a.CPU]
			}
			use.Watts = curve.Watts(cpu)
		}
	}
	return hosts
}

// Objective prices the assignment, whose ActiveHosts are given.
func (a *Audit) Objective(active []HostUse, weights instance.Terms) Objective {
	terms := a.terms(active)
	return Objective{Total: terms.Dot(weights), Terms: terms, Weights: weights}
}

// terms returns the value of every term that the instance can price.
func (a *Audit) terms(active []HostUse) instance.Terms {
	terms := instance.Terms{instance.Hosts: float64(len(active)), instance.Imbalance: a.imbalance()}
	for _, use := range active {
		terms[instance.Power] += use.Watts
		terms[instance.Cost] += a.TypeOf(use.Host).Cost
		terms[instance.Wastage] += a.wastage(use)
	}
	for _, flow := range a.Traffic {
		if from, to := a.RunsOn(flow.A), a.RunsOn(flow.B); from != instance.None && to != instance.None {
			terms[instance.Traffic] += flow.Rate * float64(a.Hops(from, to))
		}
	}
	for v, vm := range a.VMs {
		h := a.RunsOn(int32(v))
		if h != instance.None && vm.Site != instance.None && vm.Site != a.Hosts[h].Site {
			terms[instance.Remote]++
		}
		if vm.Current != instance.None && vm.Current != h {
			terms[instance.Migrations]++
		}
	}
	for term := range instance.TermCount {
		if !a.CanPrice(term) {
			terms[term] = 0
		}
	}
	return terms
}

// wastage returns the W of the ECRWM paper: the room that the fullest resource strands in the
// others, times the mean utilization. The paper weighs that mean on hosts with no other resources than its three.
func (a *Audit) wastage(use HostUse) float64 {
	own := use.OwnUtilization(a.Instance)
	highest, weighted := 0.0, true
	for r, u := range own {
		highest, weighted = max(highest, u), weighted && paperWeight(a.Resources[r].Name) > 0
	}
	var stranded, sum, weights float64
	for r, u := range own {
		weight := 1.0
		if weighted {
			weight = paperWeight(a.Resources[r].Name)
		}
		stranded, sum, weights = stranded+(highest-u), sum+weight*u, weights+weight
	}
	if stranded == 0 {
		return 0
	}
	return stranded * sum / weights
}

func paperWeight(resource string) float64 {
	switch resource {
	case "cpu":
		return 0.6
	case "mem":
		return 0.3
	case "net":
		return 0.1
	}
	return 0
}

// imbalance returns the mean, over the resources, of the variance of utilization on the hosts that are not draining.
func (a *Audit) imbalance() float64 {
	const roundoff = 1e-24 // what equal utilizations can leave of a variance
	var sum, offered float64
	for r := range a.Resources {
		weight := func(h int32) float64 {
			if a.Hosts[h].State == instance.Drain {
				return 0
			}
			return a.TypeOf(h).Full[r]
		}
		var room, load, squares float64
		for h := range int32(len(a.Hosts)) {
			room, load = room+weight(h), load+weight(h)*a.utilization(h, r)
		}
		if room == 0 {
			continue
		}
		for h := range int32(len(a.Hosts)) {
			deviation := a.utilization(h, r) - load/room
			squares += weight(h) * deviation * deviation
		}
		sum, offered = sum+squares/room, offered+1
	}
	if sum < roundoff {
		return 0
	}
	return sum / offered
}
