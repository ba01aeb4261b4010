package simulate

import "math"

// advance charges the time until t.
func (r *replay) advance(t float64) {
	seconds := t - r.accounts.now
	r.accounts.advance(t)
	if !r.model.Ticks {
		return
	}
	// Load has changed on the way, so each host that was charged pays the mean of its two draws.
	r.readRequests()
	for h := range int32(len(r.in.Hosts)) {
		before := &r.accounts.hosts[h]
		watts, charged := before.watts, before.active > 0 && !r.behavior.AlwaysPeak
		r.update(h)
		if charged {
			r.accounts.current().watts += (r.machine(h).Watts(r.served[h]) - watts) / 2 * seconds
		}
	}
}

func (r *replay) readRequests() {
	if !r.model.Ticks {
		for v, usage := range r.usage.at(r.step) {
			r.request[v] = usage * r.nominal[v]
		}
		return
	}
	interval := r.in.Timeline.Interval
	step := int(r.accounts.now / interval)
	from, to := r.usage.around(step)
	for v := range r.request {
		r.request[v] = interpolate(from[v], to[v], r.accounts.now, step, interval) * r.nominal[v]
	}
}

// usageSeen repeats the reading that the policy was shown at the start of a step.
func (r *replay) usageSeen(v int32, step int) float64 {
	t := r.in.Timeline
	if !r.model.Ticks {
		return t.Usage(v, step-1)
	}
	tick := float64(step)*t.Interval + t.Interval/ticksPerStep
	return interpolate(t.Usage(v, step), t.Usage(v, min(step+1, t.Steps-1)), tick, step, t.Interval)
}

func (r *replay) updateAll() {
	for h := range int32(len(r.in.Hosts)) {
		r.update(h)
	}
}

// updateEnds updates the sources and targets of migrations, each once.
func (r *replay) updateEnds(migrations []migration) {
	r.round++
	for _, m := range migrations {
		for _, h := range [2]int32{m.from, m.to} {
			if r.updated[h] != r.round {
				r.updated[h] = r.round
				r.update(h)
			}
		}
	}
}

// update gives the accounts the present rates of host h.
func (r *replay) update(h int32) {
	occupied := len(r.running[h])+len(r.incoming[h]) > 0
	if !occupied && r.accounts.hosts[h].active == 0 && !r.accounts.wasActive[h] &&
		!r.behavior.AlwaysPeak && !r.in.Hosts[h].AlwaysOn {
		return
	}
	now, m := r.share(h), r.machine(h)
	if r.model.FreeWhenIdle {
		occupied = r.served[h] > 0
	}
	switch {
	case r.behavior.AlwaysPeak:
		now.active, now.watts = 1, m.Curve.Watts(1)
	case occupied || r.in.Hosts[h].AlwaysOn:
		now.active, now.watts = 1, m.Watts(r.served[h])
	default:
		now.overloaded, now.violating = 0, 0
	}
	r.accounts.set(h, &now)
}

// share divides the CPU of host h among its VMs, in proportion to their requests if it has too little.
func (r *replay) share(h int32) (now rates) {
	m, overhead := r.machine(h), r.behavior.Overhead
	asked, scale := 0.0, 1.0
	moving := false
	for _, v := range r.running[h] {
		request := r.request[v]
		now.requested += request
		if request > m.Core {
			request = m.Core
		}
		asked, moving = asked+request, moving || r.outbound[v] > 0
	}
	if !moving && len(r.incoming[h]) == 0 && asked == now.requested && !m.exceeds(asked) {
		r.served[h] = asked // the usual case: every VM gets what it asks for
		return now
	}
	for _, v := range r.incoming[h] {
		asked += float64(min(r.request[v], m.Core) * overhead)
	}
	if m.exceeds(asked) {
		now.overloaded, scale = 1, m.Capacity/asked
	}
	grant := func(cpu float64) float64 {
		if r.model.RoundsDown && scale < 1 {
			return math.Floor(cpu)
		}
		return cpu
	}
	served := 0.0
	for _, v := range r.running[h] {
		request := r.request[v]
		got := grant(min(request, m.Core) * scale)
		spent := got
		if r.outbound[v] > 0 {
			got = grant(min(request, m.Core) * scale * (1 - overhead))
			spent = got / (1 - overhead)
			now.degraded += request - got
		}
		served, now.withheld = served+spent, now.withheld+(request-got)
	}
	blamed := now.requested
	for _, v := range r.incoming[h] {
		served, blamed = served+grant(min(r.request[v], m.Core)*overhead*scale), blamed+r.request[v]
	}
	r.served[h], now.violating = served, now.overloaded
	if r.model.BlamesTargets && served < blamed {
		now.violating = 1
	}
	return now
}
