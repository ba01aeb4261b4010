package plan

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// Exposure is a host whose failure a placement does not survive, with VMs that find no place to restart.
type Exposure struct {
	Host int32
	VMs  []int32
}

// Exposed returns the hosts whose failure the current placement does not survive.
func Exposed(p *placement.Problem) (hosts []int32) {
	for _, exposure := range Exposures(p.Start()) {
		hosts = append(hosts, exposure.Host)
	}
	return hosts
}

// Exposures tries the failure of every host, counting the VMs that are stranded on it.
// The search is a heuristic: what it lets pass is proved, but it may overlook a way to restart.
func Exposures(s *placement.State) (exposures []Exposure) {
	f := newFailover(s)
	for _, h := range slices.Backward(f.roomiest) {
		if f.plainlySurvives(h) {
			continue
		}
		if lost := f.fail(h, true); len(lost) > 0 {
			exposures = append(exposures, Exposure{h, lost})
		}
	}
	slices.SortFunc(exposures, func(a, b Exposure) int { return cmp.Compare(a.Host, b.Host) })
	return exposures
}

// plainlySurvives tries the first host that takes each VM, which settles most failures without a search.
func (f *failover) plainlySurvives(h int32) bool {
	f.failed, f.vms = h, f.vms[:0]
	defer f.forget()
	for _, v := range f.state.VMsOn(h) {
		if f.VMs[v].Pinned {
			continue
		}
		shelters := f.sheltersOf(v)
		i := slices.IndexFunc(shelters, func(to int32) bool { return f.takes(v, to) })
		if i < 0 {
			return false
		}
		f.restart(v, shelters[i], 1)
		f.vms = append(f.vms, v)
	}
	return true
}

// forget takes back the restarts of the VMs at hand.
func (f *failover) forget() {
	for _, v := range f.vms {
		f.restart(v, f.restarts[v], -1)
		f.restarts[v] = none
	}
}
