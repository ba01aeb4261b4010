package htes

import (
	"cmp"
	"net/netip"
	"slices"
	"sort"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/topology"
)

// site is a node on the first level of the tree.
type site struct {
	networks []netip.Prefix
	nodes    []int32        // its hosts and switches
	tree     *topology.Part // built when its first queue is served
	queue    []*request
	nearest  []int32 // all sites, this one first; listed when a request first overflows
}

// newSites returns the instance's sites, then one for each other value of the label "site",
// then one for the hosts without it.
func newSites(in *instance.Instance) []site {
	label := slices.IndexFunc(in.Labels, func(l instance.Label) bool { return l.Key == "site" })
	hosts, unlisted := make([][]int32, len(in.Sites)), map[int32]int32{}
	for h, host := range in.Hosts {
		index := host.Site
		if index == instance.None {
			value := int32(instance.None)
			if label >= 0 {
				value = in.Labels[label].Domain[h]
			}
			if _, known := unlisted[value]; !known {
				unlisted[value], hosts = int32(len(hosts)), append(hosts, nil)
			}
			index = unlisted[value]
		}
		hosts[index] = append(hosts[index], int32(h))
	}
	if in.Graph != nil {
		hosts = in.Graph.Territories(hosts)
	}
	sites := make([]site, len(hosts))
	for i := range sites {
		sites[i].nodes = hosts[i]
		if i < len(in.Sites) {
			sites[i].networks = in.Sites[i].Networks
		}
	}
	return sites
}

// byDistance returns all sites, from home on by the falling length of the prefix that their networks
// share with its own. Ties keep the listed order.
func byDistance(sites []site, home int32) []int32 {
	// With every prefix of home's networks in a set, a shared length is a binary search.
	prefixes := map[netip.Prefix]bool{}
	for _, network := range sites[home].networks {
		for bits := range network.Bits() + 1 {
			prefixes[shorten(network, bits)] = true
		}
	}
	order, shared := make([]int32, 0, len(sites)), make([]int, len(sites))
	for i, other := range sites {
		for _, network := range other.networks {
			shared[i] = max(shared[i], sort.Search(network.Bits()+1, func(bits int) bool {
				return !prefixes[shorten(network, bits)]
			}))
		}
		if int32(i) != home {
			order = append(order, int32(i))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(shared[b], shared[a]) })
	return slices.Insert(order, 0, home)
}

func shorten(network netip.Prefix, bits int) netip.Prefix {
	return netip.PrefixFrom(network.Addr(), bits).Masked()
}
