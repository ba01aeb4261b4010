package placement

import "github.com/vmpack/vmpack/instance"

// hostModel prices the load of one type of host.
type hostModel struct {
	limit, largest []int64
	fixed          float64         // the weighted hosts and cost terms
	curve          *instance.Curve // nil without one
	cpu            int             // index of the resource that drives the curve
	perCPU         float64         // utilization per unit of it; 0 if the type has none
	perFull        []float64       // utilization per unit of each resource; 0 if the type has none
	wasteWeights   []float64
}

// wasteWeights are those of the ECRWM paper; they apply to hosts that have no other resource.
var wasteWeights = map[string]float64{"cpu": 0.6, "mem": 0.3, "net": 0.1}

func (p *Problem) buildModels() {
	p.models = make([]hostModel, len(p.HostTypes))
	for i, t := range p.HostTypes {
		m := hostModel{
			limit: t.Limit, largest: t.Largest, curve: t.Curve,
			fixed:   p.Weights[instance.Hosts] + p.Weights[instance.Cost]*t.Cost,
			perFull: make([]float64, p.resources), wasteWeights: p.wasteWeightsOf(t),
		}
		for r, full := range t.Full {
			if full > 0 {
				m.perFull[r] = 1 / full
			}
		}
		if p.CPU != None {
			m.cpu, m.perCPU = p.CPU, m.perFull[p.CPU]
		}
		p.models[i] = m
	}
	if p.Weights[instance.Imbalance] > 0 {
		p.variance = p.varianceWeights()
	}
}

func (p *Problem) wasteWeightsOf(t instance.HostType) []float64 {
	named := true
	for r, full := range t.Full {
		named = named && (full == 0 || wasteWeights[p.Resources[r].Name] > 0)
	}
	weights, sum := make([]float64, p.resources), 0.0
	for r, full := range t.Full {
		if full > 0 {
			weights[r] = 1
			if named {
				weights[r] = wasteWeights[p.Resources[r].Name]
			}
			sum += weights[r]
		}
	}
	for r := range weights {
		if weights[r] > 0 {
			weights[r] /= sum
		}
	}
	return weights
}

func (p *Problem) varianceWeights() []float64 {
	offered := 0.0
	for _, room := range p.room {
		if room > 0 {
			offered++
		}
	}
	weights := make([]float64, p.resources)
	for r, room := range p.room {
		if room > 0 {
			weights[r] = p.Weights[instance.Imbalance] / (offered * room)
		}
	}
	return weights
}

// Watts returns the draw of an active host of the given type under a load; 0 without a curve.
func (p *Problem) Watts(hostType int32, load []int64) float64 {
	if curve := p.models[hostType].curve; curve != nil {
		return curve.Watts(p.CPUShare(hostType, load))
	}
	return 0
}

// CPUShare returns the utilization that drives the draw of a host of the given type under a load.
func (p *Problem) CPUShare(hostType int32, load []int64) float64 {
	if m := &p.models[hostType]; m.perCPU > 0 {
		return float64(load[m.cpu]) * m.perCPU
	}
	return 0
}

// WasteWeights returns the weight of each resource in Wastage; 0 for one that the type lacks.
func (p *Problem) WasteWeights(hostType int32) []float64 { return p.models[hostType].wasteWeights }

// Wastage returns the W of the ECRWM paper for a host of the given type under a load.
func (p *Problem) Wastage(hostType int32, load []int64) float64 {
	stranded, mean := p.WastageFactors(hostType, load)
	return stranded * mean
}

// WastageFactors returns the two whose product is W: the shares that the fullest resource
// strands, and the weighted mean utilization.
func (p *Problem) WastageFactors(hostType int32, load []int64) (stranded, mean float64) {
	m := &p.models[hostType]
	var highest, sum, weighted, resources float64
	for r, perFull := range m.perFull {
		if perFull > 0 {
			u := float64(load[r]) * perFull
			highest, sum, weighted = max(highest, u), sum+u, weighted+u*m.wasteWeights[r]
			resources++
		}
	}
	return max(0, resources*highest-sum), weighted
}

// RunningCost returns the weighted power, hosts and cost terms of an active host of the given type.
// It depends on the load through the CPU alone, and never falls as the load grows.
func (p *Problem) RunningCost(hostType int32, load []int64) float64 {
	cost := p.models[hostType].fixed
	if weight := p.Weights[instance.Power]; weight > 0 {
		cost += weight * p.Watts(hostType, load)
	}
	return cost
}

// hostCost returns the share of the total that host h causes with the given load and number of VMs.
//
// Imbalance is a variance: a mean of squares, which adds up host by host and is counted here,
// less the square of a mean, which State keeps for the whole fleet.
func (p *Problem) hostCost(h int32, load []int64, vms int) float64 {
	host := &p.Hosts[h]
	if vms == 0 && !host.AlwaysOn {
		return 0
	}
	cost := p.RunningCost(host.Type, load)
	if weight := p.Weights[instance.Wastage]; weight > 0 {
		cost += weight * p.Wastage(host.Type, load)
	}
	if p.variance != nil && host.State != instance.Drain {
		for r, perFull := range p.models[host.Type].perFull {
			cost += p.variance[r] * float64(load[r]) * float64(load[r]) * perFull
		}
	}
	return cost
}

// balanced reports whether the load of resource r on host h enters the imbalance term.
func (p *Problem) balanced(h int32, r int) bool {
	return h != None && p.Hosts[h].State != instance.Drain && p.models[p.Hosts[h].Type].perFull[r] > 0
}

// meanCost returns the fleet-wide part of imbalance for resource r under a total load.
func (p *Problem) meanCost(r int, load float64) float64 {
	if p.room[r] == 0 {
		return 0
	}
	return -p.variance[r] * load * load / p.room[r]
}
