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
	f := newFailover(s, nil)
	for _, h := range slices.Backward(f.roomiest) {
		if lost := f.fail(h, true); len(lost) > 0 {
			exposures = append(exposures, Exposure{h, lost})
		}
	}
	slices.SortFunc(exposures, func(a, b Exposure) int { return cmp.Compare(a.Host, b.Host) })
	return exposures
}
