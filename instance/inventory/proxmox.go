package inventory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/infile"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/internal/table"
)

const mebibyte = 1 << 20

var (
	responseShape = &jsonstream.Shape{Required: 1, Open: true, Fields: []string{"data"}}
	resourceShape = &jsonstream.Shape{Required: 1, Open: true, Fields: []string{
		"type", "id", "node", "name", "vmid", "status", "hastate", "template", "maxcpu", "maxmem", "cpu",
	}}
	// otherTypes are the entries that neither run guests nor are guests.
	otherTypes = []string{"storage", "pool", "sdn", "network"}
)

// resource is an entry of /cluster/resources. Versions of Proxmox differ in which numbers they quote.
type resource struct {
	d      *jsonstream.Decoder
	fields map[string]string
}

type proxmox struct {
	*inventory
	containers, halted []*vm
	offline            map[string]bool
	unread             bool // whether a running guest has no CPU reading
	oddTypes           []string
}

// Proxmox imports the output of "pvesh get /cluster/resources --output-format json", or the same
// list from the API. Its resources are cpu in busy threads, vcpu, and mem in MiB.
func Proxmox(file File, opts Options) (*Import, error) {
	pve := proxmox{
		inventory: &inventory{opts: opts, name: "proxmox", resources: []string{cpu, vcpu, mem}, core: "thread"},
		offline:   map[string]bool{},
	}
	if err := pve.read(file); err != nil {
		return nil, err
	}
	if len(pve.hosts) == 0 {
		return nil, fmt.Errorf("%s lists no nodes; run pvesh without --type, as a user who may see them", file.Name)
	}
	for _, step := range []func() error{pve.restOnOfflineNodes, pve.assemble} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if pve.oddTypes != nil {
		pve.notef("left out the entries of unknown type: %s", list(distinct(pve.oddTypes)))
	}
	if pve.unread {
		pve.notef("a running guest has no CPU reading, so cpu counts allocated vCPUs and not real use")
		pve.dropCPUUse()
	}
	if !opts.MoveContainers {
		pve.pin("of type LXC, which a move would restart (-move-containers frees them)", pve.containers)
	}
	pve.pin("neither running nor stopped", pve.halted)
	pve.noteNoRules()
	return pve.finish()
}

func (pve *proxmox) read(file File) error {
	text, err := infile.Decode(file)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	defer text.Close()
	d := jsonstream.NewDecoder(text, file.Name)
	jsonstream.WrappedList(d, responseShape, func() (nothing struct{}) {
		r := resource{d, map[string]string{}}
		for o := d.Object(resourceShape); o.Next(); {
			r.fields[o.Field] = strings.TrimSpace(d.ID())
		}
		switch kind := r.word("type"); {
		case kind == "node":
			pve.addNode(r)
		case kind == "qemu" || kind == "lxc":
			pve.addGuest(r)
		case !slices.Contains(otherTypes, kind):
			pve.oddTypes = append(pve.oddTypes, cmp.Or(r.fields["id"], r.fields["type"]))
		}
		return nothing
	})
	return d.End()
}

func (pve *proxmox) addNode(r resource) {
	h := pve.addHost(r.text("node"), map[string]string{}, 0, 0, 0)
	online := r.word("status") == "online"
	if online {
		threads := r.number("maxcpu")
		h.Capacity = pve.amounts(threads, threads, math.Floor(r.number("maxmem")/mebibyte))
	} else {
		pve.notef("%s is not online, so it takes no guests, and its own count as dormant", h.ID)
	}
	if !online || r.word("hastate") == "maintenance" {
		h.State = instance.Drain
	}
	pve.offline[h.ID] = !online
}

func (pve *proxmox) addGuest(r resource) {
	v := &vm{key: r.text("vmid"), hostName: r.text("node")}
	v.name = cmp.Or(r.fields["name"], v.key)
	pve.vms = append(pve.vms, v)
	status := table.Fold(r.text("status"))
	switch {
	case status == "stopped" || r.fields["template"] != "" && r.number("template") != 0:
		v.dormant = true
		return
	case status == "unknown" && r.fields["maxmem"] == "":
		return
	case status != "running":
		pve.halted = append(pve.halted, v)
	case r.word("type") == "lxc":
		pve.containers = append(pve.containers, v)
	}
	vcpus, busy := r.number("maxcpu"), 0.0
	if r.fields["cpu"] != "" {
		busy = math.Round(r.number("cpu")*vcpus*1000) / 1000
	} else if status == "running" {
		pve.unread = true
	}
	v.Demand = pve.amounts(busy, vcpus, math.Ceil(r.number("maxmem")/mebibyte))
}

// restOnOfflineNodes makes the guests of offline nodes dormant. Any other guest must have a size.
func (pve *proxmox) restOnOfflineNodes() error {
	for _, v := range pve.vms {
		v.dormant = v.dormant || pve.offline[v.hostName]
		if !v.dormant && v.Demand == nil {
			return fmt.Errorf("the state and size of guest %s are unknown, although its node is online; export again when pvestatd runs on %s", v.key, v.hostName)
		}
	}
	return nil
}

func (r resource) word(field string) string { return table.Fold(r.fields[field]) }

func (r resource) text(field string) string {
	if r.fields[field] == "" {
		r.d.Failf("%s has no %q", cmp.Or(r.fields["id"], "the entry"), field)
	}
	return r.fields[field]
}

func (r resource) number(field string) float64 {
	x, err := strconv.ParseFloat(r.text(field), 64)
	if err != nil || !(x >= 0) || math.IsInf(x, 0) {
		r.d.Failf("%q is %.80q, not a number of at least 0", field, r.fields[field])
		return 0
	}
	return x
}
