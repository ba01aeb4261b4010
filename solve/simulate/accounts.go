package simulate

import "math"

const joulesPerKWh = 3.6e6

// rates is what a host, or the fleet, adds to the accounts in every second.
type rates struct {
	watts      float64
	active     float64 // hosts
	overloaded float64 // hosts that are asked for more CPU than they have
	violating  float64 // hosts that count against SLATAH
	requested  float64 // CPU, by the VMs
	degraded   float64 // CPU that migrating VMs ask for and do not get
	withheld   float64 // CPU that any VM asks for and does not get
}

func (r *rates) add(o *rates, times float64) {
	r.watts += o.watts * times
	r.active += o.active * times
	r.overloaded += o.overloaded * times
	r.violating += o.violating * times
	r.requested += o.requested * times
	r.degraded += o.degraded * times
	r.withheld += o.withheld * times
}

func (r *rates) count() int {
	if r.active+r.requested > 0 {
		return 1
	}
	return 0
}

// period is the accounts of one point of a Series.
type period struct {
	rates      // times seconds
	seconds    float64
	migrations int
}

func (p *period) merge(o period) {
	p.add(&o.rates, 1)
	p.seconds += o.seconds
	p.migrations += o.migrations
}

// accounts adds up the rates of all hosts over time. Changing one host's rates costs the same in any fleet.
type accounts struct {
	now          float64
	hosts        []rates
	fleet        rates
	contributing int // hosts that add anything

	interval    float64 // of a period
	mostPeriods int     // beyond which periods are merged in pairs
	periods     []period

	wasActive        []bool
	changed          []int32 // hosts that may have been switched at this instant
	wakes, shutdowns int
	wakeJoules       func(h int32) float64 // may be nil
}

func newAccounts(hosts int, interval float64, mostPeriods int) *accounts {
	return &accounts{hosts: make([]rates, hosts), wasActive: make([]bool, hosts),
		interval: interval, mostPeriods: mostPeriods}
}

// set gives host h new rates from now on.
func (l *accounts) set(h int32, r *rates) {
	l.contributing += r.count() - l.hosts[h].count()
	l.fleet.add(&l.hosts[h], -1)
	l.fleet.add(r, 1)
	l.hosts[h] = *r
	if (r.active > 0) != l.wasActive[h] {
		l.changed = append(l.changed, h)
	}
	if l.contributing == 0 {
		l.fleet = rates{} // without what rounding has left
	}
}

// current returns the period in which the present lies.
func (l *accounts) current() *period {
	for l.now > l.interval*float64(l.mostPeriods) {
		for i, p := range l.periods {
			l.periods[i] = period{}
			l.periods[i/2].merge(p)
		}
		l.periods, l.interval = l.periods[:(len(l.periods)+1)/2], 2*l.interval
	}
	for len(l.periods) == 0 || l.now >= l.periodEnd() {
		l.periods = append(l.periods, period{})
	}
	return &l.periods[len(l.periods)-1]
}

func (l *accounts) periodEnd() float64 { return float64(len(l.periods)) * l.interval }

// advance charges the time until t at the present rates.
func (l *accounts) advance(t float64) {
	if t > l.now {
		l.countSwitches()
	}
	for t > l.now {
		p := l.current()
		until := math.Min(t, l.periodEnd())
		p.add(&l.fleet, until-l.now)
		p.seconds += until - l.now
		l.now = until
	}
}

// countSwitches waits for time to pass, so that a host which is emptied and refilled at one instant stays on.
func (l *accounts) countSwitches() {
	for _, h := range l.changed {
		active := l.hosts[h].active > 0
		switch {
		case active == l.wasActive[h]:
		case !active:
			l.shutdowns++
		case l.now > 0:
			l.wakes++
			if l.wakeJoules != nil {
				l.current().watts += l.wakeJoules(h)
			}
		}
		l.wasActive[h] = active
	}
	l.changed = l.changed[:0]
}

// close enters the accounts in a result.
func (l *accounts) close(r *Result) {
	var total period
	l.countSwitches()
	s := Series{Interval: l.interval}
	for _, p := range l.periods {
		total.merge(p)
		if p.seconds > 0 {
			s.Watts, s.Hosts = append(s.Watts, brief(p.watts/p.seconds)), append(s.Hosts, brief(p.active/p.seconds))
			s.Overload, s.Migrations = append(s.Overload, brief(share(p.overloaded, p.active))),
				append(s.Migrations, p.migrations)
		}
	}
	r.Series, r.Duration, r.Wakes, r.Shutdowns = s, l.now, l.wakes, l.shutdowns
	r.Energy, r.Migrations, r.MeanHosts = total.watts/joulesPerKWh, total.migrations, share(total.active, l.now)
	r.Overload, r.SLATAH = share(total.overloaded, total.active), share(total.violating, total.active)
	r.PDM, r.Withheld = share(total.degraded, total.requested), share(total.withheld, total.requested)
	r.SLAV = r.SLATAH * r.PDM
	r.ESV = r.Energy * r.SLAV
}

// share is 0 of nothing, and where the part is only what rounding has left of a sum.
func share(part, whole float64) float64 {
	if whole <= 0 || part < 1e-13*whole {
		return 0
	}
	return part / whole
}

// brief keeps the points of a series short in JSON.
func brief(x float64) float64 { return math.Round(x*1e6) / 1e6 }
