package ga

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// breeder applies the genetic operators on one worker. Each returns nil if its child is no result.
type breeder struct {
	job          *solve.Job
	start, state *placement.State
	random       *rand.Rand
}

// reset forgets the last child, so that the next does not depend on which worker bears it.
func (b *breeder) reset(random *rand.Rand) {
	b.state.CopyFrom(b.start)
	b.random = random
}

// found returns a member of the first generation: the current placement, completed in random order.
func (b *breeder) found() *individual { return b.finish(slices.Clone(b.state.Active()), b.shuffled()) }

// cross injects a section of the donor's groups into the other parent, whose own groups dissolve
// where they share a host or a VM with it. First fit decreasing puts back what is missing.
func (b *breeder) cross(parent, donor *individual) *individual {
	s, section := b.state, donor.section(b.random)
	injected := make([]bool, len(s.Problem.Hosts))
	for _, h := range section {
		injected[h] = true
	}
	var carried []int32
	dissolved := slices.Clone(injected)
	for v, h := range donor.hosts {
		if h != placement.None && injected[h] {
			carried = append(carried, int32(v))
			if own := parent.hosts[v]; own != placement.None {
				dissolved[own] = true
			}
		}
	}

	s.Assign(parent.hosts)
	for _, h := range parent.groups {
		if dissolved[h] {
			b.dissolve(h)
		}
	}
	for _, v := range carried {
		if h := donor.hosts[v]; s.Fits(v, h) {
			s.Move(v, h)
		}
	}

	groups := slices.DeleteFunc(slices.Clone(parent.groups), func(h int32) bool { return injected[h] })
	groups = slices.Insert(groups, b.random.IntN(len(groups)+1), section...)
	missing := s.Unplaced()
	s.Problem.SortLargestFirst(missing)
	return b.finish(groups, missing)
}

// mutate dissolves the emptiest group and some at random, and puts their VMs back in random order.
func (b *breeder) mutate(parent *individual) *individual {
	s := b.state
	s.Assign(parent.hosts)
	if groups := parent.groups; len(groups) > 0 {
		b.dissolve(slices.MinFunc(groups, func(g, h int32) int { return cmp.Compare(fill(s, g), fill(s, h)) }))
		for range b.job.Parameters.Int("dissolve") - 1 {
			b.dissolve(groups[b.random.IntN(len(groups))])
		}
	}
	return b.finish(slices.Clone(parent.groups), b.shuffled())
}

func (b *breeder) dissolve(h int32) {
	for _, v := range slices.Clone(b.state.VMsOn(h)) {
		rebuild.Lift(b.state, v)
	}
}

// shuffled returns the unplaced VMs in random order.
func (b *breeder) shuffled() []int32 {
	vms := b.state.Unplaced()
	rebuild.Shuffle(vms, b.random)
	return vms
}

// finish places the missing VMs by first fit and offers the child. It takes over groups, which lists
// every active host. A new group opens on a random host, so that selection can find the best types.
func (b *breeder) finish(groups, missing []int32) *individual {
	s := b.state
	groups = slices.DeleteFunc(groups, func(h int32) bool { return !s.IsActive(h) })
	hosts := rebuild.ThenAsleep(groups, s, b.random)
	if !rebuild.Complete(s, missing, rebuild.FirstFit(s, hosts, b.job.Stopped)) {
		return nil
	}
	b.job.Offer(s)
	return newIndividual(s, hosts)
}
