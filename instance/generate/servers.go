package generate

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

// hostsParam declares a number of hosts whose default grows with the VMs.
func hostsParam(automatic string) param.Spec {
	return param.Spec{Name: "hosts", Usage: "number of hosts; 0 for the larger of " + automatic,
		Max: maxHosts, Integer: true}
}

// maxHosts keeps a link for every host, and those among the switches, within an instance's limit.
const maxHosts = 5_000_000

// server is a model of host with a linear power curve.
type server struct {
	name       string
	capacity   []float64
	idle, peak float64
}

func curvesOf(servers []server) []instance.Curve {
	curves := make([]instance.Curve, len(servers))
	for i, s := range servers {
		curves[i] = instance.Curve{Name: s.name, Points: []float64{s.idle, s.peak}}
	}
	return curves
}
