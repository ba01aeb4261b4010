package result

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/plan"
)

func (w resultWriter) plan() {
	if w.Change != nil {
		jsonstream.WriteList(w.Key("plan"), jsonstream.Lines, slices.Values(w.Plan.Waves), func(wave []plan.Move) {
			jsonstream.WriteList(w.Encoder, jsonstream.Lines, slices.Values(wave), w.move)
		})
	}
	if w.Plan.Restarts != nil {
		w.Key("failover").Object(jsonstream.Lines, w.restarts)
	}
}

func (w resultWriter) move(m plan.Move) {
	w.Object(jsonstream.Inline, func() {
		w.Key("vm").String(w.Instance.VMs[m.VM].ID)
		w.Key("from").String(w.Instance.Hosts[m.From].ID)
		w.Key("to").String(w.Instance.Hosts[m.To].ID)
	})
}

func (w resultWriter) restarts() {
	in := w.Instance
	for h, vms := range check.ByHost(w.Assignment, len(in.Hosts)) {
		if len(vms) == 0 {
			continue
		}
		w.Key(in.Hosts[h].ID).Object(jsonstream.Inline, func() {
			for _, v := range vms {
				if to := w.Plan.Restarts[v]; to != instance.None {
					w.Key(in.VMs[v].ID).String(in.Hosts[to].ID)
				}
			}
		})
	}
}

func (w resultWriter) withheld(better *Withheld) {
	if better != nil {
		w.Key("withheld").Object(jsonstream.Inline, func() {
			w.Key("unplaced").Int(better.Unplaced)
			w.Key("total").Float(better.Total)
			w.Key("reason").String(better.Reason)
		})
	}
}

func (w resultWriter) declined(cheaper *Declined) {
	if cheaper != nil {
		w.Key("declined").Object(jsonstream.Inline, func() {
			w.Key("saving").Float(cheaper.Saving)
			w.Key("migrations").Int(cheaper.Migrations)
			w.Key("weight").Float(cheaper.Weight)
		})
	}
}
