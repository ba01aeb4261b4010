package simulate

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/csvtext"
)

// TaskSummary is how the tasks of a simulation have fared. Response times run from a task's arrival to its end,
// and cover the finished tasks.
type TaskSummary struct {
	Finished      int      `json:"finished"`
	Unfinished    int      `json:"unfinished"`
	MeanResponse  float64  `json:"mean_response"`
	P95Response   float64  `json:"p95_response"`
	WorstResponse float64  `json:"worst_response"`
	OnTime        *float64 `json:"on_time,omitzero"` // share of the tasks with a deadline; nil without any
	Cost          float64  `json:"cost"`
	VMCost        float64  `json:"vm_cost"`
	TransferCost  float64  `json:"transfer_cost"`
	Restarts      int      `json:"restarts"`
	// Prediction is nil unless run times were predicted.
	Prediction *Prediction `json:"prediction,omitzero"`
	// Runs has one element for each task of the instance. It is not part of the JSON.
	Runs []TaskRun `json:"-"`
}

// Prediction is the relative error of run times that were predicted before their tasks ran.
type Prediction struct {
	Runs       int     `json:"runs"`
	MeanError  float64 `json:"mean_error"`
	WorstError float64 `json:"worst_error"`
}

// TaskRun is the last attempt at a task.
type TaskRun struct {
	Start, End float64
	Bandwidth  float64 // infinite where the instance gives none
	VM, Host   int32
	Restarts   int32
	Finished   bool // if not, only Restarts means anything
}

func (e *executor) summarize() *TaskSummary {
	s := e.summary
	responses, deadlines, met := make([]float64, 0, len(e.runs)), 0.0, 0.0
	for t := range e.runs {
		run, task := &e.runs[t], &e.work.Tasks[t]
		if run.Finished {
			responses, run.Bandwidth = append(responses, run.End-task.Arrival), e.routes.bandwidth(task, run.VM, run.Host)
		}
		if task.Deadline > 0 {
			deadlines++
			if run.Finished && run.End <= task.Deadline*(1+1e-12) {
				met++
			}
		}
	}
	s.Runs, s.Finished, s.Unfinished, s.Cost = e.runs, len(responses), len(e.runs)-len(responses), s.VMCost+s.TransferCost
	slices.Sort(responses)
	if len(responses) > 0 {
		s.MeanResponse, s.P95Response, s.WorstResponse = stat.Mean(responses, nil),
			stat.Quantile(0.95, stat.Empirical, responses, nil), responses[len(responses)-1]
	}
	if deadlines > 0 {
		s.OnTime = new(met / deadlines)
	}
	e.scheduler.Report(&s)
	return &s
}

// notes says why tasks are unfinished, and what was not simulated.
func (e *executor) notes(s *TaskSummary) (notes []string) {
	if e.in.Timeline != nil {
		notes = append(notes, "the instance's timeline, traces and lifetimes play no part under this policy")
	}
	if s.Unfinished > e.open {
		notes = append(notes, fmt.Sprintf("tasks given up after %d restarts: %d", mostRestarts, s.Unfinished-e.open))
	}
	switch {
	case e.open > 0 && e.living == 0:
		notes = append(notes, fmt.Sprintf("tasks for which no VM was left on a working host: %d", e.open))
	case e.open > 0:
		notes = append(notes, fmt.Sprintf("tasks that would end after the limit of %g seconds, and whose energy is not counted: %d", horizon, e.open))
	}
	return notes
}

// leastEnergy returns the kWh that the finished tasks would take at the best ratio of work to power that any host has.
func (e *executor) leastEnergy() float64 {
	work, joulesPerWork := 0.0, math.Inf(1)
	for t, run := range e.runs {
		if run.Finished {
			work += e.work.Tasks[t].Length * e.paces[t]
		}
	}
	for _, m := range e.machines {
		if m.Capacity > 0 {
			joulesPerWork = min(joulesPerWork, leastWattsPerUse(m.Curve)/m.Capacity)
		}
	}
	if work == 0 {
		return 0
	}
	return work * joulesPerWork / joulesPerKWh
}

// leastWattsPerUse returns the least of watts ÷ utilization. That lies at a corner of the
// curve, or where a bent one touches a line from the origin.
func leastWattsPerUse(c *instance.Curve) float64 {
	idle, peak := c.Watts(0), c.Watts(1)
	if c.Exponent > 1 && idle == 0 {
		return 0
	}
	least := peak
	for i, watts := range c.Points[1:] {
		least = min(least, watts*float64(len(c.Points)-1)/float64(i+1))
	}
	if u := math.Pow(idle/((c.Exponent-1)*(peak-idle)), 1/c.Exponent); c.Exponent > 1 && u < 1 {
		least = c.Watts(u) / u
	}
	return least
}

// WriteSchedule writes a CSV row for each task of the instance that was simulated. That
// of an unfinished one has no VM and no times.
func (s *TaskSummary) WriteSchedule(w io.Writer, in *instance.Instance) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "task,arrival,length,size,restarts,vm,host,cpu,bandwidth,work,start,end,seconds")
	for t, run := range s.Runs {
		task := &in.Workload.Tasks[t]
		line := strconv.AppendInt(out.AvailableBuffer(), int64(t+1), 10)
		if task.ID != "" {
			line = append(line[:0], csvtext.Quote(task.ID)...)
		}
		line = appendNumbers(line, task.Arrival, task.Length, task.Size, float64(run.Restarts))
		if run.Finished {
			line = fmt.Appendf(line, ",%s,%s", csvtext.Quote(in.VMs[run.VM].ID), csvtext.Quote(in.Hosts[run.Host].ID))
			cpu := in.Amount(run.VM, in.CPU)
			line = appendNumbers(line, cpu, run.Bandwidth,
				task.Work(cpu, run.Bandwidth), run.Start, run.End, run.End-run.Start)
		} else {
			line = append(line, ",,,,,,,,"...)
		}
		_, _ = out.Write(append(line, '\n')) // Flush reports it
	}
	return out.Flush()
}

// appendNumbers leaves the cell of an infinite number empty.
func appendNumbers(line []byte, numbers ...float64) []byte {
	for _, x := range numbers {
		line = append(line, ',')
		if !math.IsInf(x, 0) {
			line = strconv.AppendFloat(line, x, 'g', 12, 64)
		}
	}
	return line
}
