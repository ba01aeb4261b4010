package instance

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/internal/suggest"
)

type hostEntries struct {
	idTable
	details      []hostEntry
	capacity     table
	ratios       table
	curveNames   symbols
	dormant      map[int32][]string // by host
	dormantNames int
}

type hostEntry struct {
	cost        float64
	bootSeconds float64
	cores       int32
	curve       int32 // in curveNames, or None
	hasCost     bool
	state       HostState
	alwaysOn    bool
}

// AddHost adds one host, or a count of them.
func (b *Builder) AddHost(spec HostSpec) error {
	entry := b.hosts.entries()
	if err := b.addHost(entry, &spec); err != nil {
		return entryFault("hosts", entry, spec.ID, err)
	}
	return nil
}

func (b *Builder) addHost(entry int, spec *HostSpec) error {
	hosts := &b.hosts
	if err := hosts.add(spec.ID, spec.Count, MaxHosts, "hosts"); err != nil {
		return err
	}
	detail := hostEntry{curve: hosts.curveNames.optional(spec.Power), state: spec.State, alwaysOn: spec.AlwaysOn}
	detail.cores, detail.bootSeconds = int32(spec.Cores), spec.BootSeconds
	if spec.Cost != nil {
		detail.cost, detail.hasCost = *spec.Cost, true
	}
	hosts.details = push(hosts.details, detail)
	if spec.State > Drain {
		return fmt.Errorf("state: unknown state %d", spec.State)
	}
	return cmp.Or(
		at("cost", checkNumber(detail.cost)),
		at("cores", checkRange(float64(spec.Cores), 0, maxCores)),
		at("boot_seconds", checkTime(spec.BootSeconds)),
		at("capacity", cmp.Or(hosts.capacity.set(entry, spec.Capacity), checkDivisors(spec.Capacity))),
		at("overcommit", hosts.ratios.setRatios(entry, spec.Overcommit)),
		at("labels", b.labels.add(entry, spec.Labels)),
		at("dormant", hosts.addDormant(entry, spec)),
		b.checkCells(),
	)
}

func (hosts *hostEntries) addDormant(entry int, spec *HostSpec) error {
	switch {
	case len(spec.Dormant) == 0:
		return nil
	case spec.Count != nil:
		return errors.New("a VM sits on one host, but this entry has a count")
	case hosts.dormant == nil:
		hosts.dormant = map[int32][]string{}
	}
	hosts.dormant[hosts.span(entry).first] = slices.Clone(spec.Dormant)
	hosts.dormantNames += len(spec.Dormant)
	return checkLimit(hosts.dormantNames, MaxVMs, "dormant VMs")
}

// buildHosts sets the resources' names, the host types without their integers, and the hosts.
func (b *Builder) buildHosts(in *Instance) error {
	for _, name := range b.hosts.capacity.resources {
		in.Resources = append(in.Resources, Resource{Name: name})
	}
	in.CPU = slices.Index(b.hosts.capacity.resources, "cpu")
	types, err := b.buildHostTypes(in)
	if err != nil {
		return err
	}
	in.Hosts, in.DormantVMs = make([]Host, b.hosts.members()), b.hosts.dormant
	return b.hosts.expand("hosts", func(entry int, h int32, id string) {
		detail := b.hosts.details[entry]
		in.Hosts[h] = Host{ID: id, Type: types[entry], Site: None, State: detail.state, AlwaysOn: detail.alwaysOn}
	})
}

// buildHostTypes returns the type of every entry that has hosts.
func (b *Builder) buildHostTypes(in *Instance) ([]int32, error) {
	hosts := &b.hosts
	curves, err := b.hostCurves()
	if err != nil {
		return nil, err
	}
	ratioOf, err := b.hostRatios()
	if err != nil {
		return nil, err
	}
	types := make([]int32, hosts.entries())
	capacity, ratios := make([]float64, len(in.Resources)), make([]float64, len(in.Resources))
	var known symbols
	var key []byte
	for entry, detail := range hosts.details {
		count := hosts.span(entry).len()
		if count == 0 {
			continue
		}
		key = binary.AppendVarint(key[:0], int64(detail.curve))
		key = appendFloat(binary.AppendVarint(key, int64(detail.cores)), detail.bootSeconds)
		for r := range capacity {
			capacity[r], ratios[r] = column(hosts.capacity.columns[r]).at(entry), 1
			if capacity[r] > 0 {
				ratios[r] = ratioOf(entry, r)
			}
			key = appendFloat(appendFloat(key, capacity[r]), ratios[r])
		}
		if detail.hasCost {
			key = appendFloat(key, detail.cost)
		}
		t, isNew := known.add(string(key))
		if isNew {
			hostType := HostType{
				Capacity: slices.Clone(capacity), Ratios: slices.Clone(ratios), Cost: detail.cost, HasCost: detail.hasCost,
				Cores: int(detail.cores), BootSeconds: detail.bootSeconds,
			}
			if detail.curve != None {
				hostType.Curve = curves[detail.curve]
			}
			in.HostTypes = push(in.HostTypes, hostType)
		}
		types[entry] = t
		in.HostTypes[t].Count += count
	}
	b.nameHostTypes(in, types)
	return types, nil
}

func appendFloat(key []byte, x float64) []byte {
	return binary.BigEndian.AppendUint64(key, math.Float64bits(x))
}

// hostCurves checks all curves, and returns the one for each name that hosts refer to.
func (b *Builder) hostCurves() ([]*Curve, error) {
	var defined symbols
	curves := make([]*Curve, len(b.hosts.curveNames.names))
	for _, curve := range b.Curves {
		if _, isNew := defined.add(curve.Name); !isNew {
			return nil, fmt.Errorf("power_curves: %q is repeated", curve.Name)
		}
		curve.Points, curve.Exponent = slices.Clone(curve.Points), cmp.Or(curve.Exponent, 1)
		if err := curve.check(); err != nil {
			return nil, at("power_curves."+curve.Name, err)
		}
		if i := b.hosts.curveNames.find(curve.Name); i != None {
			curves[i] = &curve
		}
	}
	for entry, detail := range b.hosts.details {
		if detail.curve != None && curves[detail.curve] == nil {
			name := b.hosts.curveNames.names[detail.curve]
			err := fmt.Errorf("power: %q is not among the power_curves%s", name, suggest.Hint(name, defined.names))
			return nil, b.hosts.fault("hosts", entry, err)
		}
	}
	return curves, nil
}

// hostRatios returns the overcommit ratio that holds for an entry and a resource.
func (b *Builder) hostRatios() (func(entry, r int) float64, error) {
	resources := b.hosts.capacity.resources
	own, entry, err := b.hosts.ratios.arrange(resources)
	if err != nil {
		return nil, b.hosts.fault("hosts", entry, at("overcommit", err))
	}
	var overall table
	if err := overall.setRatios(0, b.Overcommit); err != nil {
		return nil, at("overcommit", err)
	}
	shared, _, err := overall.arrange(resources)
	if err != nil {
		return nil, at("overcommit", err)
	}
	return func(entry, r int) float64 { return cmp.Or(own[r].at(entry), shared[r].at(0), 1) }, nil
}

// nameHostTypes calls a type after the entry that holds all of its hosts, else after a curve
// that it alone has, else by its capacity.
func (b *Builder) nameHostTypes(in *Instance, types []int32) {
	users := map[*Curve]int{}
	for _, t := range in.HostTypes {
		users[t.Curve]++
	}
	for entry, id := range b.hosts.ids.names {
		if count := b.hosts.span(entry).len(); count > 0 && count == in.HostTypes[types[entry]].Count {
			if t := &in.HostTypes[types[entry]]; b.hosts.counted[entry] || t.Curve == nil || users[t.Curve] > 1 {
				t.Name = id
			}
		}
	}
	taken := map[string]int{}
	for i := range in.HostTypes {
		t := &in.HostTypes[i]
		if t.Name == "" && t.Curve != nil && users[t.Curve] == 1 {
			t.Name = t.Curve.Name
		}
		if t.Name == "" {
			t.Name = describeCapacity(t.Capacity, in.Resources)
		}
		for base := t.Name; taken[t.Name] > 0; {
			taken[base]++
			t.Name = fmt.Sprintf("%s #%d", base, taken[base])
		}
		taken[t.Name] = 1
	}
}

func describeCapacity(capacity []float64, resources []Resource) string {
	const most = 4
	var parts []string
	for r, amount := range capacity {
		if amount > 0 && len(parts) < most {
			parts = append(parts, fmt.Sprintf("%.15g %.20s", amount, resources[r].Name))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no capacity")
}
