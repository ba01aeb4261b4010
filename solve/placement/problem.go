// Package placement is the one mutable state and the one cost model that every algorithm works on.
//
// A Problem is an instance with its weights and look-up tables; workers share it.
// A State is one placement of it, owned by one goroutine. Ask Fits whether a VM may go to a host
// and Delta what that costs, then Move it; Mark and Undo take moves back.
// An algorithm that only moves VMs where they fit obeys every rule without knowing of any.
package placement

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/instance"
)

// None is the host of a VM that has none.
const None = instance.None

// Problem is an instance with a weight for every term. It does not change after NewProblem.
type Problem struct {
	*instance.Instance
	Weights instance.Terms
	// DefaultMovePrice is true if VMs are running and nobody has given migrations a weight.
	DefaultMovePrice bool
	// PerMeanHost turns an amount of each resource into a share of the mean host's.
	PerMeanHost []float64
	Asked       DemandRange

	resources    int
	models       []hostModel // per host type
	variance     []float64   // per resource: the weight of imbalance ÷ (resources × the fleet's room)
	room         []float64   // per resource: the full load of all hosts that are not draining
	rulesOf      lists[int32]
	largestApart int32
	wattRules    []int32
	running      bool
	peers        lists[Peer]
	domains      []lists[int32] // per label: the hosts of each domain
	vmCosts      bool           // whether a VM's cost can depend on which host it is on
	roomPacker   roomPacker
	start        *State
}

// NewProblem prices an instance. The overrides replace single weights of its objective.
func NewProblem(in *instance.Instance, overrides map[instance.Term]float64) (*Problem, error) {
	p := &Problem{Instance: in, resources: len(in.Resources)}
	stated := statedWeights(in)
	maps.Copy(stated, overrides)
	for term := range instance.TermCount {
		if err := in.CheckWeight(term, stated[term]); err != nil {
			return nil, err
		}
		p.Weights[term] = stated[term]
	}
	p.measureFleet()
	p.prepare()
	if _, given := stated[instance.Migrations]; !given && p.running {
		p.Weights[instance.Migrations] = p.defaultMovePrice()
		p.DefaultMovePrice = true
		p.noteVMCosts()
	}
	return p, nil
}

// Part returns the problem of [instance.Instance.Part], with the same weights. Traffic and imbalance must have none.
func (p *Problem) Part(vms, hosts, rules []int32) *Problem {
	part := &Problem{Instance: p.Instance.Part(vms, hosts, rules), Weights: p.Weights, resources: p.resources}
	// With the same sizes, the planner finds for the whole what it found for the part.
	part.PerMeanHost = p.PerMeanHost
	part.prepare()
	return part
}

func (p *Problem) prepare() {
	p.running = slices.ContainsFunc(p.VMs, func(vm instance.VM) bool { return vm.Current != None })
	p.Asked = p.measureDemands()
	p.roomPacker = newRoomPacker(p)
	p.buildModels()
	p.indexRules()
	p.indexPeers()
	p.noteVMCosts()
	p.start = p.settle()
}

func (p *Problem) noteVMCosts() {
	p.vmCosts = !p.Is(Anonymous)
}

// statedWeights returns the instance's own objective, or the default one.
func statedWeights(in *instance.Instance) map[instance.Term]float64 {
	if len(in.Objective) > 0 {
		return maps.Clone(in.Objective)
	}
	curves, costs := true, true
	for _, t := range in.HostTypes {
		curves, costs = curves && t.Curve != nil, costs && t.HasCost
	}
	term := instance.Hosts
	if curves && in.CanPrice(instance.Power) {
		term = instance.Power
	} else if costs && in.CanPrice(instance.Cost) {
		term = instance.Cost
	}
	return map[instance.Term]float64{term: 1}
}

func (p *Problem) measureFleet() {
	p.room = make([]float64, p.resources)
	p.PerMeanHost = make([]float64, p.resources)
	for _, host := range p.Hosts {
		for r, full := range p.HostTypes[host.Type].Full {
			p.PerMeanHost[r] += full
			if host.State != instance.Drain {
				p.room[r] += full
			}
		}
	}
	for r, sum := range p.PerMeanHost {
		if sum > 0 {
			p.PerMeanHost[r] = float64(len(p.Hosts)) / sum
		}
	}
}

// AllHosts returns a new list of every host, in the instance's order.
func (p *Problem) AllHosts() []int32 {
	hosts := make([]int32, len(p.Hosts))
	for h := range hosts {
		hosts[h] = int32(h)
	}
	return hosts
}

// Size returns the sum of a VM's demands, each as a share of the mean host's capacity.
func (p *Problem) Size(v int32) float64 {
	size := 0.0
	for r, amount := range p.Demand(v) {
		size += float64(amount) * p.PerMeanHost[r]
	}
	return size
}

// Running reports whether any VM has a current host.
func (p *Problem) Running() bool { return p.running }

// Migrates reports whether VM v on host h, which may be None, has left its current host.
func (p *Problem) Migrates(v, h int32) bool {
	return h != None && p.VMs[v].Current != None && p.VMs[v].Current != h
}

// Start returns a new state in which every VM that may stay on its current host does,
// and every other VM is unplaced.
func (p *Problem) Start() *State { return p.start.Clone() }

// DemandRange sums up what the VMs ask for, per resource.
type DemandRange struct {
	Least, Most []int64
	Mean        []float64
}

func (p *Problem) measureDemands() DemandRange {
	d := DemandRange{slices.Repeat([]int64{math.MaxInt64}, p.resources),
		make([]int64, p.resources), make([]float64, p.resources)}
	for v := range int32(len(p.VMs)) {
		for r, amount := range p.Demand(v) {
			d.Least[r], d.Most[r], d.Mean[r] = min(d.Least[r], amount), max(d.Most[r], amount), d.Mean[r]+float64(amount)
		}
	}
	floats.Scale(1/float64(max(1, len(p.VMs))), d.Mean)
	return d
}
