package instance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/instance/topology"
	"github.com/vmpack/vmpack/internal/suggest"
)

type networkEntries struct {
	present  bool
	switches symbols
	names    symbols
	links    []topology.Link // between names
}

type trafficEntries struct {
	present bool
	names   symbols
	flows   []Flow // between names
}

// AddSwitch adds a switch to the graph.
func (b *Builder) AddSwitch(id string) error {
	n := &b.network
	n.present = true
	entry := len(n.switches.names)
	err := checkLimit(entry+1, maxLinks, "switches")
	if _, isNew := n.switches.add(id); !isNew || id == "" {
		err = errors.New("the id is empty or repeated")
	}
	if err != nil {
		return entryFault("graph.switches", entry, id, err)
	}
	return nil
}

// AddLink adds a link to the graph.
func (b *Builder) AddLink(spec LinkSpec) error {
	n := &b.network
	n.present = true
	if err := cmp.Or(at("bandwidth", checkNumber(spec.Bandwidth)),
		checkLimit(len(n.links)+1, maxLinks, "links")); err != nil {
		return fmt.Errorf("graph.links[%d]: %w", len(n.links), err)
	}
	n.links = push(n.links, topology.Link{A: n.names.number(spec.A),
		B: n.names.number(spec.B), Bandwidth: cmp.Or(spec.Bandwidth, 1)})
	return nil
}

// AddFlow adds traffic between two VMs.
func (b *Builder) AddFlow(spec FlowSpec) error {
	t := &b.traffic
	t.present = true
	if err := cmp.Or(at("rate", checkNumber(spec.Rate)), checkLimit(len(t.flows)+1, maxListed, "flows")); err != nil {
		return fmt.Errorf("traffic[%d]: %w", len(t.flows), err)
	}
	t.flows = push(t.flows, Flow{A: t.names.number(spec.A), B: t.names.number(spec.B), Rate: spec.Rate})
	return nil
}

func (b *Builder) buildGraph(in *Instance) error {
	n := &b.network
	if !n.present {
		return nil
	}
	for i, id := range n.switches.names {
		if _, isHost := b.hosts.find(id); isHost {
			return entryFault("graph.switches", i, id, errors.New("a host has the same id"))
		}
	}
	ends, total := make([]span, 0, len(n.names.names)), 0
	for i, link := range n.links {
		var err error
		ends, err = resolve(ends, &n.names, b.nodes, link.A, link.B)
		if err == nil {
			total += ends[link.A].len() * ends[link.B].len()
			err = checkLimit(total, maxLinks, "links")
		}
		if err != nil {
			return fmt.Errorf("graph.links[%d]: %w", i, err)
		}
	}
	links := make([]topology.Link, 0, total)
	for _, link := range n.links {
		from, to := ends[link.A], ends[link.B]
		for a := from.first; a < from.end && to.len() > 0; a++ {
			for z := to.first; z < to.end; z++ {
				links = append(links, topology.Link{A: a, B: z, Bandwidth: link.Bandwidth})
			}
		}
	}
	in.Graph = topology.New(len(in.Hosts), len(n.switches.names), links)
	return nil
}

// nodes returns the nodes of the graph that a name stands for.
func (b *Builder) nodes(name string) (span, error) {
	if hosts, ok := b.hosts.find(name); ok {
		return hosts, nil
	}
	if i := b.network.switches.find(name); i != None {
		node := int32(b.hosts.members()) + i
		return span{node, node + 1}, nil
	}
	hint := suggest.Hint(name, slices.Concat(b.network.switches.names, b.hosts.ids.names))
	return span{}, fmt.Errorf(`%q is neither a host nor listed in "switches"%s`, name, hint)
}

func (b *Builder) buildTraffic(in *Instance) error {
	t := &b.traffic
	if !t.present {
		return nil
	}
	vmNamed := func(name string) (int32, error) { return b.vms.one(name, "VM") }
	vms := make([]int32, 0, len(t.names.names))
	in.Traffic = t.flows[:0]
	if in.Traffic == nil {
		in.Traffic = []Flow{}
	}
	for i, flow := range t.flows {
		var err error
		vms, err = resolve(vms, &t.names, vmNamed, flow.A, flow.B)
		if err != nil {
			return fmt.Errorf("traffic[%d]: %w", i, err)
		}
		if flow.A != flow.B {
			in.Traffic = append(in.Traffic, Flow{A: vms[flow.A], B: vms[flow.B], Rate: flow.Rate})
		}
	}
	if in.Graph == nil || len(t.flows) == 0 {
		return nil
	}
	if h, found := in.Graph.CutOffHost(); found {
		return fmt.Errorf("graph: no path joins the hosts %q and %q; with traffic, the links must connect all hosts",
			in.Hosts[0].ID, in.Hosts[h].ID)
	}
	return nil
}
