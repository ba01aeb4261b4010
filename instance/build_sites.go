package instance

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sort"
)

// buildSites sets the sites, and the site of every host and VM.
func (b *Builder) buildSites(in *Instance) error {
	var ids symbols
	var finder siteFinder
	for i, site := range b.Sites {
		if _, isNew := ids.add(site.ID); !isNew || site.ID == "" {
			return entryFault("sites", i, site.ID, errors.New("id: is empty or repeated"))
		}
		if err := finder.add(int32(i), site.Networks); err != nil {
			return entryFault("sites", i, site.ID, at("networks", err))
		}
		in.Sites = append(in.Sites, Site{ID: site.ID, Networks: slices.Clone(site.Networks)})
	}
	if b.labels.keys.find(siteKey) != None {
		label, err := b.label(in, siteKey)
		if err != nil {
			return err
		}
		for h, domain := range in.Labels[label].Domain {
			if domain != None {
				in.Hosts[h].Site = ids.find(in.Labels[label].Values[domain])
			}
		}
	}
	if len(in.Sites) == 0 {
		return nil
	}
	for _, address := range b.vms.addresses {
		site, vms := finder.nearest(address.ip), b.vms.span(address.entry)
		for v := vms.first; v < vms.end; v++ {
			in.VMs[v].Site = site
		}
	}
	return nil
}

// siteFinder finds the site whose network shares the longest prefix with an address.
type siteFinder struct {
	first    map[netip.Prefix]int32 // for every prefix of every network: the first site that has it
	networks int
}

func (f *siteFinder) add(site int32, networks []netip.Prefix) error {
	f.networks += len(networks)
	if err := checkLimit(f.networks, maxNetworks, "networks"); err != nil {
		return err
	}
	if f.first == nil {
		f.first = map[netip.Prefix]int32{}
	}
	for _, network := range networks {
		if !network.IsValid() {
			return fmt.Errorf("%v is not a network", network)
		}
		for bits := network.Bits(); bits >= 0; bits-- {
			prefix := netip.PrefixFrom(network.Addr(), bits).Masked()
			if _, taken := f.first[prefix]; taken {
				break // and so are all shorter ones
			}
			f.first[prefix] = site
		}
	}
	return nil
}

// nearest returns the first site if none has a network of the address's family.
func (f *siteFinder) nearest(ip netip.Addr) int32 {
	prefix := func(bits int) netip.Prefix { return netip.PrefixFrom(ip, bits).Masked() }
	unshared := sort.Search(ip.BitLen()+1, func(bits int) bool {
		_, shared := f.first[prefix(bits)]
		return !shared
	})
	return f.first[prefix(unshared-1)]
}
