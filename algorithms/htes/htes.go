// Package htes is the hierarchical topology energy saving method of Cai, He, Meng and Chen.
//
// Each site's network is halved again and again into a tree. VMs queue at their nearest site, which
// serves them from the smallest subtree with enough hosts, each on the host that it leaves best
// balanced. What a site cannot hold moves on to the next nearest.
package htes

import "github.com/vmpack/vmpack/solve"

// Algorithm is hierarchical topology energy saving.
var Algorithm = solve.Algorithm{
	Name:    "htes",
	Summary: "best-balanced host in a small subtree of the nearest site's network",
	Citation: "Cai, He, Meng and Chen, Energy saving allocation algorithm of a virtual machine based on " +
		"hierarchical topology tree, Journal of Hunan University",
	Parameters: []solve.Parameter{
		{Name: "split", Usage: "most hosts and switches in a part that is not halved (SplT)",
			Default: 15, Min: 1, Max: 1e8, Integer: true},
		{Name: "merge", Usage: "a leaf of fewer nodes rejoins its sibling (MerT)", Default: 3, Max: 1e8, Integer: true},
		{Name: "alpha", Usage: "hosts with room that a subtree needs for each queued VM", Default: 1.3, Min: 1, Max: 1000},
		{Name: "open", Usage: "the empty host that a VM opens: that with the least HMatch, or the smallest",
			Choices: []string{"match", "smallest"}},
	},
	Solve: run,
}

func run(job *solve.Job) {
	d := newDispatcher(job)
	for d.round() {
	}
	d.placeRest()
	job.Offer(d.state)
}
