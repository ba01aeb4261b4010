package figures

// units has those of the columns of a sweep whose names do not say them.
var units = map[string]string{
	"power": "W", "hosts": "active", "traffic": "rate × hops", "remote": "VMs", "migrations": "VMs moved",
	"wastage": "hosts", "imbalance": "variance of utilization", "unplaced": "VMs", "energy_kwh": "kWh",
	"seconds_to_best": "s", "mean_response": "s", "p95_response": "s", "worst_response": "s",
	"gap": "share", "waste": "share", "mean_utilization": "share", "overload": "share", "on_time": "share",
	"slatah": "share", "pdm": "share", "sla_violation": "share",
	"hypervolume": "normalized", "igd+": "normalized",
}

// WithUnit returns the label of an axis that shows a term or a column: "power (W)" for "power".
func WithUnit(name string) string {
	if unit := units[name]; unit != "" {
		return name + " (" + unit + ")"
	}
	return name
}
