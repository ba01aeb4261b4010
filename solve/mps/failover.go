package mps

// addFailure adds where the VMs of one host restart if it fails.
func (f *formulation) addFailure(failed int32) {
	restarts := make([][]*column, len(f.problem.VMs))
	for v := range int32(len(f.problem.VMs)) {
		restarts[v] = f.addRestart(v, failed)
	}
	for h := range int32(len(f.problem.Hosts)) {
		if h == failed {
			continue
		}
		for r, limit := range f.problem.TypeOf(h).Limit {
			if limit > 0 {
				f.addLimit(f.program.row(atMost, 0, "refit%d_%d_%d", failed+1, h+1, r+1), h, r, f.assignments, restarts)
			}
		}
		for i, rule := range f.problem.Rules {
			if rule.InRestarts {
				crowd := f.program.row(atMost, float64(rule.Max), "re%v%d_%d_%d", rule.Kind, i+1, failed+1, h+1)
				for _, v := range rule.VMs {
					f.assignments[v][h].add(crowd, 1)
					restarts[v][h].add(crowd, 1)
				}
			}
		}
	}
}

// addRestart returns, per host, the column that restarts VM v there after a failure; nil where it cannot.
func (f *formulation) addRestart(v, failed int32) []*column {
	restarts := make([]*column, len(f.problem.Hosts))
	if f.problem.VMs[v].Pinned || f.assignments[v][failed] == nil {
		return restarts
	}
	restarted := f.program.row(equal, 0, "restart%d_%d", v+1, failed+1)
	f.assignments[v][failed].add(restarted, -1)
	for h, assignment := range f.assignments[v] {
		if assignment != nil && int32(h) != failed {
			restarts[h] = f.program.column(binary, 0, "r%d_%d_%d", v+1, failed+1, h+1)
			restarts[h].add(restarted, 1)
			restarts[h].add(f.uses[v][h], 1)
		}
	}
	return restarts
}
