package result

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/explain"
)

// advice writes what an operator acts on, each part only where it applies.
func (w resultWriter) advice() {
	if w.Change != nil {
		w.Key("change").Object(jsonstream.Lines, w.change)
	}
	if w.Plan.Restarts != nil {
		w.hostIDs("standby", w.Standby())
	}
	if len(w.KeptOn) > 0 {
		jsonstream.WriteList(w.Key("kept_on"), jsonstream.Lines, slices.Values(w.KeptOn), w.keptOn)
	}
}

func (w resultWriter) change() {
	c := w.Change
	w.footprint("before", c.Before)
	w.footprint("after", w.Objective)
	w.Key("moves").Int(w.Plan.Moves())
	w.Key("parking_moves").Int(w.ParkingMoves())
	w.Key("waves").Int(len(w.Plan.Waves))
	jsonstream.WriteList(w.Key("switch_off"), jsonstream.Lines, slices.Values(c.SwitchOff), w.switchedOff)
	w.hostIDs("switch_on", c.SwitchOn)
	w.hostIDs("switch_on_for_parking", c.Borrowed)
	w.Key("faults_before").Int(c.Broken.Count)
	jsonstream.WriteList(w.Key("first_faults_before"), jsonstream.Lines, slices.Values(c.Broken.First), w.String)
}

func (w resultWriter) footprint(key string, o check.Objective) {
	w.Key(key).Object(jsonstream.Inline, func() {
		w.Key("hosts").Int(int(o.Terms[instance.Hosts]))
		if w.Instance.CanPrice(instance.Power) {
			w.Key("watts").Float(rounded(o.Terms[instance.Power]))
			w.Key("kwh_per_year").Float(rounded(KWhPerYear(o.Terms[instance.Power])))
		}
		w.Key("total").Float(o.Total)
	})
}

func (w resultWriter) switchedOff(h int32) {
	w.Object(jsonstream.Inline, func() {
		w.Key("host").String(w.Instance.Hosts[h].ID)
		if dormant := w.Instance.Dormant(h); len(dormant) > 0 {
			jsonstream.WriteList(w.Key("dormant"), jsonstream.Inline, slices.Values(dormant), w.String)
		}
	})
}

func (w resultWriter) hostIDs(key string, hosts []int32) {
	jsonstream.WriteList(w.Key(key), jsonstream.Lines, slices.Values(hosts), func(h int32) { w.String(w.Instance.Hosts[h].ID) })
}

func (w resultWriter) keptOn(k explain.KeptOn) {
	w.Object(jsonstream.Inline, func() {
		w.Key("host").String(w.Instance.Hosts[k.Host].ID)
		w.Key("reason").String(k.Reason)
	})
}
