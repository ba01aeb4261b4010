package instance

import (
	"errors"
	"net/netip"
)

type vmEntries struct {
	idTable
	details   []vmEntry
	demand    table
	hostNames symbols
	addresses []vmAddress
	lives     lifeEntries
	prices    column
}

type vmEntry struct {
	host   int32 // in hostNames, or None
	filter int32
	pinned bool
}

type vmAddress struct {
	entry int
	ip    netip.Addr
}

// AddVM adds one VM, or a count of them.
func (b *Builder) AddVM(spec VMSpec) error {
	entry := b.vms.entries()
	if err := b.addVM(entry, &spec); err != nil {
		return entryFault("vms", entry, spec.ID, err)
	}
	return nil
}

func (b *Builder) addVM(entry int, spec *VMSpec) error {
	vms := &b.vms
	if err := vms.add(spec.ID, spec.Count, MaxVMs, "VMs"); err != nil {
		return err
	}
	if spec.Pinned && spec.Host == "" {
		return errors.New(`pinned: a pinned VM needs the "host" that it is to stay on`)
	}
	if err := vms.demand.set(entry, spec.Demand); err != nil {
		return at("demand", err)
	}
	if err := vms.lives.add(entry, spec); err != nil {
		return err
	}
	if err := checkNumber(spec.Price); err != nil {
		return at("price", err)
	}
	if spec.Price > 0 {
		vms.prices = vms.prices.with(entry, spec.Price)
	}
	filter, err := b.filters.add(entry, spec.Requires, spec.Avoids)
	if err != nil {
		return err
	}
	vms.details = push(vms.details, vmEntry{host: vms.hostNames.optional(spec.Host), filter: filter, pinned: spec.Pinned})
	if spec.IP.IsValid() {
		vms.addresses = push(vms.addresses, vmAddress{entry, spec.IP})
	}
	return b.checkCells()
}

func (b *Builder) buildVMs(in *Instance) error {
	vms := &b.vms
	hosts := make([]int32, 0, len(vms.hostNames.names))
	hostNamed := func(name string) (int32, error) { return b.hosts.one(name, "host") }
	for entry, detail := range vms.details {
		var err error
		hosts, err = resolve(hosts, &vms.hostNames, hostNamed, detail.host)
		if err != nil {
			return vms.fault("vms", entry, at("host", err))
		}
	}
	in.VMs = make([]VM, vms.members())
	return vms.expand("vms", func(entry int, v int32, id string) {
		detail := vms.details[entry]
		in.VMs[v] = VM{ID: id, Current: None, Site: None, Filter: detail.filter, Pinned: detail.pinned}
		if detail.host != None {
			in.VMs[v].Current = hosts[detail.host]
		}
	})
}
