package explain

import (
	"encoding/binary"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

// A census may look at so many hosts or groups in all. Only where both the VMs and the hosts
// differ by the thousand does that run out; the remaining VMs are then not proved unable to fit.
const (
	censusSteps      = 2_000_000
	censusStepsPerVM = 16
)

// census counts the hosts that each obstacle takes from a VM, without visiting VMs × hosts.
type census struct {
	*instance.Instance
	problem *placement.Problem
	groups  map[string][]hostGroup // by the filter of a VM and the labels of its rules
	witness int32                  // a host that would take an earlier VM, and is likely to take the next
	steps   int                    // that are left

	key   []byte
	tally tally
}

// hostGroup is hosts that share an obstacle other than their size, or have none and share their type.
type hostGroup struct {
	excluded
	first int32
}

func newCensus(p *placement.Problem) *census {
	return &census{
		Instance: p.Instance, problem: p, groups: map[string][]hostGroup{},
		steps: censusSteps + censusStepsPerVM*len(p.VMs),
	}
}

// exclusions accounts for every host, if none would take VM v as a newcomer; else it returns nothing.
// The list lasts until the next call.
func (c *census) exclusions(v int32) tally {
	if c.steps < 0 || c.problem.Allows(v, c.witness) {
		return nil
	}
	c.tally = c.tally[:0]
	for _, group := range c.groupsFor(v) {
		c.steps--
		by := group.by
		if by.Kind == check.NoObstacle {
			by = check.SizeObstacle(c.Demand(v), c.TypeOf(group.first).Largest)
		}
		if by.Kind == check.NoObstacle {
			c.witness = group.first
			return nil
		}
		c.tally.add(by, group.hosts)
	}
	return c.tally
}

func (c *census) groupsFor(v int32) []hostGroup {
	c.key = binary.AppendVarint(c.key[:0], int64(c.VMs[v].Filter))
	for _, rule := range c.problem.RulesOf(v) {
		c.key = binary.AppendVarint(c.key, int64(c.Rules[rule].Label))
	}
	groups, known := c.groups[string(c.key)]
	if !known {
		groups = c.group(v)
		c.groups[string(c.key)] = groups
	}
	return groups
}

func (c *census) group(v int32) []hostGroup {
	type kind struct {
		by       check.Obstacle
		hostType int32
	}
	var groups []hostGroup
	index := map[kind]int{}
	newcomer := instance.VM{Current: instance.None, Filter: c.VMs[v].Filter}
	for h := range int32(len(c.Hosts)) {
		k := kind{by: check.PolicyObstacle(c.Instance, newcomer, h)}
		if k.by.Kind == check.NoObstacle {
			k.by = check.LabelObstacle(c.problem, v, h)
		}
		if k.by.Kind == check.NoObstacle {
			k.hostType = c.Hosts[h].Type
		}
		i, known := index[k]
		if !known {
			i, groups = len(groups), append(groups, hostGroup{excluded{by: k.by}, h})
			index[k] = i
		}
		groups[i].hosts++
	}
	c.steps -= len(c.Hosts) * (2 + len(c.problem.RulesOf(v))) // a host takes longer than a group
	return groups
}
