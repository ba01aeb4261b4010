package result

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
)

// changeEntry is what an operator acts on. No reader needs it, since it follows from the rest.
type changeEntry struct {
	Before       footprint `key:"before"`
	After        footprint `key:"after"`
	Moves        int       `key:"moves"`
	ParkingMoves int       `key:"parking_moves"`
	Waves        int       `key:"waves"`
	SwitchOff    any       `key:"switch_off"`
	SwitchOn     any       `key:"switch_on"`
	Borrowed     any       `key:"switch_on_for_parking"`
	Faults       int       `key:"faults_before"`
	FirstFaults  []string  `key:"first_faults_before,lines"`
}

type footprint struct {
	Hosts      int      `key:"hosts"`
	Watts      *float64 `key:"watts,omitempty"`
	KWhPerYear *float64 `key:"kwh_per_year,omitempty"`
	Total      float64  `key:"total"`
}

type hostNote struct {
	Host    hostID   `key:"host"`
	Reason  string   `key:"reason,omitempty"`
	Dormant []string `key:"dormant,omitempty"`
}

func (w writer) change() changeEntry {
	c := w.Change
	switchedOff := func(h int32) { w.Entry(hostNote{Host: hostID(h), Dormant: w.Instance.Dormant(h)}) }
	return changeEntry{
		Before: w.footprint(c.Before), After: w.footprint(w.Objective),
		Moves: w.Plan.Moves(), ParkingMoves: w.ParkingMoves(), Waves: len(w.Plan.Waves),
		SwitchOff: lines(w, c.SwitchOff, switchedOff), SwitchOn: lines(w, c.SwitchOn, w.hostID),
		Borrowed: lines(w, c.Borrowed, w.hostID), Faults: c.Broken.Count, FirstFaults: c.Broken.First,
	}
}

func (w writer) footprint(o check.Objective) footprint {
	f := footprint{Hosts: int(o.Terms[instance.Hosts]), Total: o.Total}
	if watts := o.Terms[instance.Power]; w.Instance.CanPrice(instance.Power) {
		f.Watts, f.KWhPerYear = new(rounded(watts)), new(rounded(KWhPerYear(watts)))
	}
	return f
}
