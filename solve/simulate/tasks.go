package simulate

type Cluster struct{}
type Scheduler interface{}
type TaskSummary struct{ Unfinished int }

func executeTasks(*fleet, *Result) error          { return nil }
func (*TaskSummary) WriteSchedule(any, any) error { return nil }
