package result

import (
	"maps"
	"math"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Claim is a result as a file states it, from vmpack or from another solver.
// Only its assignment is required; whatever else it states, Verify compares with the truth.
type Claim struct {
	Instance   *instance.Instance
	Assignment []int32 // as in Evaluation; VMs that the file leaves out are unplaced

	status    Status
	unplaced  []bool           // per VM: whether it is listed; nil without a list
	reasons   map[int32]string // per unplaced VM; nil unless the run is read too
	plan      plan.Plan
	failsWith []int32 // per VM: the host under which "failover" lists it
	figures   figures
	hosts     []hostEntry
}

// Verify is Evaluate on the claim's assignment, with a further fault for each statement that is untrue.
// Of a lower bound it can only tell that it is not above the total.
func (c *Claim) Verify(weights map[instance.Term]float64) (*Verdict, error) {
	p, err := c.problem(weights)
	if err != nil {
		return nil, err
	}
	return c.verify(p), nil
}

// problem prices the instance. Beside terms other than running costs, the default price of a
// move is each solver's own choice, so the stated one counts.
func (c *Claim) problem(weights map[instance.Term]float64) (*placement.Problem, error) {
	if err := check.Indices(c.Instance, c.Assignment); err != nil {
		return nil, err
	}
	terms := c.figures.Objective.Terms
	p, err := check.Price(c.Instance, weights)
	if err != nil || !p.DefaultMovePrice || p.OnlyRunningCosts() || terms == nil {
		return p, err
	}
	stated := map[instance.Term]float64{instance.Migrations: terms[instance.Migrations].Weight}
	maps.Copy(stated, weights)
	return check.Price(c.Instance, stated)
}

func (c *Claim) verify(p *placement.Problem) *Verdict {
	v := Evaluate(p, c.Assignment, c.plan, false)
	c.verifyWeights(v)
	c.verifyFigures(v)
	c.verifyProof(v)
	c.verifyUnplaced(v)
	c.verifyHosts(v)
	c.verifyLimits(v)
	if v.Faults.Count > 0 && v.Change != nil && c.plan.Waves == nil && c.figures.Objective.Terms != nil {
		v.Faults.Hint = "The result has no plan; if it was solved with -fresh, repeat that flag."
	}
	return v
}

// verifyLimits holds a result to max_migrations and failover, whether or not it states a plan for them.
func (c *Claim) verifyLimits(v *Verdict) {
	in := c.Instance
	if moved := int(v.Objective.Terms[instance.Migrations]); c.plan.Waves == nil && moved > in.MaxMigrations {
		v.Faults.Addf("%d VMs migrate, but max_migrations is %d", moved, in.MaxMigrations)
	}
	if in.Failover && c.plan.Restarts == nil {
		v.Faults.Addf(`the instance asks for failover, but the result has no "failover" that proves it`)
	}
	for vm, failed := range c.failsWith {
		if failed != instance.None && failed != c.Assignment[vm] {
			v.Faults.Addf("failover of %q lists VM %q, which is not placed there", in.Hosts[failed].ID, in.VMs[vm].ID)
		}
	}
}

// differ is false for a NaN, which stands for a figure that was left out.
func differ(actual, stated float64) bool {
	return math.Abs(actual-stated) > Tolerance*max(1, math.Abs(actual))
}

func (c *Claim) verifyWeights(v *Verdict) {
	for term, stated := range c.figures.Objective.Terms {
		if actual := v.Objective.Weights[term]; differ(actual, stated.Weight) {
			v.Faults.Addf("the weight of %v is %.10g, not the stated %.10g; was it solved with other -weight or -fresh flags?",
				instance.Term(term), actual, stated.Weight)
		}
	}
}

func (c *Claim) verifyFigures(v *Verdict) {
	compare := func(what string, actual, stated float64) {
		if differ(actual, stated) {
			v.Faults.Addf("%s is %.10g, not the stated %.10g", what, actual, stated)
		}
	}
	o, m := c.figures.Objective, c.figures.Metrics
	compare("the total", v.Objective.Total, o.Total)
	for term, stated := range o.Terms {
		compare("the term "+instance.Term(term).String(), v.Objective.Terms[term], stated.Value)
	}
	compare("metrics.balance", v.Metrics.Balance, m.Balance)
	compare("metrics.evenness", v.Metrics.Evenness, m.Evenness)
	compare("metrics.waste", v.Metrics.Waste, m.Waste)
	compare("metrics.mean_utilization", v.Metrics.MeanUtilization, m.MeanUtilization)
	for r, stated := range m.Utilization {
		compare("metrics.utilization."+c.Instance.Resources[r].Name, v.Metrics.Utilization[r], stated)
	}
	for t, stated := range m.HostsByType {
		compare("metrics.hosts_by_type."+c.Instance.HostTypes[t].Name, float64(v.Metrics.HostsByType[t]), stated)
	}
}

func (c *Claim) verifyProof(v *Verdict) {
	total, bound, stated := v.Objective.Total, 0.0, c.figures.Objective
	if stated.LowerBound != nil {
		bound = *stated.LowerBound
	}
	if bound > total && differ(total, bound) {
		v.Faults.Addf("the lower bound %.10g is above the total %.10g", bound, total)
	}
	if stated.LowerBound != nil && stated.Gap != nil && differ(Gap(total, bound), *stated.Gap) {
		v.Faults.Addf("the total and the lower bound give a gap of %.6g, not the stated %.6g",
			Gap(total, bound), *stated.Gap)
	}
	if c.status == Optimal && bound < total && differ(total, bound) {
		v.Faults.Addf("the status is optimal, but no lower bound meets the total %.10g", total)
	}
}

func (c *Claim) verifyUnplaced(v *Verdict) {
	if c.status != "" && (c.status == Partial) != (len(v.Unplaced) > 0) {
		v.Faults.Addf("the status is %s, but the number of unplaced VMs is %d", c.status, len(v.Unplaced))
	}
	for vm, listed := range c.unplaced {
		switch placed := c.Assignment[vm] != instance.None; {
		case placed && listed:
			v.Faults.Addf("VM %q is both assigned and listed as unplaced", c.Instance.VMs[vm].ID)
		case !placed && !listed:
			v.Faults.Addf("VM %q is neither assigned nor listed as unplaced", c.Instance.VMs[vm].ID)
		}
	}
}

func (c *Claim) verifyHosts(v *Verdict) {
	in := c.Instance
	uses := make([]check.HostUse, len(in.Hosts))
	idle := make([]float64, len(in.Resources))
	for _, use := range v.Hosts {
		uses[use.Host] = use
	}
	for _, stated := range c.hosts {
		compare := func(what string, actual, value float64) {
			if differ(actual, value) {
				v.Faults.Addf("host %q: %s is %.10g, not the stated %.10g", in.Hosts[stated.ID].ID, what, actual, value)
			}
		}
		use := uses[stated.ID]
		if use.Utilization == nil {
			use.Utilization = idle
		}
		compare("vms", float64(use.VMs), stated.VMs)
		if stated.Watts != nil {
			compare("watts", use.Watts, *stated.Watts)
		}
		for r, u := range stated.Utilization {
			compare("utilization."+in.Resources[r].Name, use.Utilization[r], u)
		}
	}
}
