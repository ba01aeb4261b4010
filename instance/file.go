package instance

// version is that of the JSON format.
const version = 1

// file is the JSON of an instance, for both reading and writing. Package jsonstream explains the tags and the slots.
type file struct {
	Version       any `key:"version"`
	Name          any `key:"name,omitempty"`
	Curves        any `key:"power_curves,omitempty"`
	Overcommit    any `key:"overcommit,omitempty"`
	Timeline      any `key:"timeline,omitempty"`
	Hosts         any `key:"hosts,required"`
	VMs           any `key:"vms,required"`
	Rules         any `key:"rules,omitempty"`
	Sites         any `key:"sites,omitempty,lines"`
	Graph         any `key:"graph,omitempty,lines"`
	Traffic       any `key:"traffic,omitempty"`
	Objective     any `key:"objective,omitempty"`
	MaxMigrations any `key:"max_migrations,omitempty"`
	Failover      any `key:"failover,omitempty"`
	Execution     any `key:"execution,omitempty"`
	Faults        any `key:"faults,omitempty,lines"`
	Tasks         any `key:"tasks,omitempty"`
	Meta          any `key:"meta,omitempty"`
	Schema        any `key:"$schema,omitempty"`
}

// fileOf returns a file whose slots for the small parts point into a header.
func fileOf(h *Header) file {
	return file{
		Name: &h.Name, Curves: &h.Curves, Timeline: &h.Timeline, Sites: &h.Sites, Objective: &h.Objective,
		MaxMigrations: &h.MaxMigrations, Execution: &h.Execution,
	}
}
