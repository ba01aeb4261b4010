package instance

import "slices"

// HostLabel is the index of the label "host", whose value for host h is h.
const HostLabel = 0

// Label divides hosts into domains, one for each of its values.
type Label struct {
	Key    string
	Values []string
	Domain []int32 // per host: index into Values, or None
}

// Filter holds the "requires" and "avoids" that one or more VMs share.
type Filter struct {
	Requires []Match // a host must meet all of these
	Avoids   []Match // and none of these
}

// Match is met by the hosts whose value of a label is among Domains.
type Match struct {
	Label   int32
	Domains []int32 // ascending
}

// Meets reports whether host h meets m.
func (in *Instance) Meets(h int32, m Match) bool {
	_, found := slices.BinarySearch(m.Domains, in.Labels[m.Label].Domain[h])
	return found
}
