package tasks

import (
	"github.com/vmpack/vmpack/algorithms/rsbp"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// times is what a policy knows of run times.
type times struct {
	c         *simulate.Cluster
	known     func(task, v int32) float64 // where there is no prediction
	predictor *rsbp.Predictor             // or nil
	predicted map[int32]float64           // by task, until it ends
	score     rsbp.Score
	node      [1]float64
	task      [2]float64
}

func newTimes(c *simulate.Cluster, values solve.Parameters) *times {
	t := &times{c: c, known: c.NominalTime}
	switch values.Choice("times") {
	case "true":
		t.known = c.TrueTime
	case "rsbp":
		t.predictor, t.predicted = rsbp.New(values, c.Rand), map[int32]float64{}
	}
	return t
}

// run describes a task on a VM to RSBP.
func (t *times) run(task, v int32) rsbp.Run {
	spec, cpu, bandwidth := t.c.Task(task), t.c.CPU(v), t.c.Bandwidth(task, v)
	t.node, t.task = [1]float64{cpu}, [2]float64{spec.Length, spec.Size / bandwidth}
	return rsbp.Run{Node: int(v), NodeAttributes: t.node[:], TaskAttributes: t.task[:], Work: spec.Work(cpu, bandwidth)}
}

func (t *times) estimate(task, v int32) (seconds float64, predicted bool) {
	if t.predictor != nil {
		if seconds, source := t.predictor.Predict(t.run(task, v)); source != rsbp.Unknown {
			return seconds, true
		}
	}
	return t.known(task, v), false
}

func (t *times) of(task, v int32) float64 {
	seconds, _ := t.estimate(task, v)
	return seconds
}

// commit is of for the VM that a task is given to.
func (t *times) commit(task, v int32) float64 {
	seconds, predicted := t.estimate(task, v)
	if predicted {
		t.predicted[task] = seconds
	}
	return seconds
}

func (t *times) finished(task, v int32, seconds float64) {
	if t.predictor == nil || seconds <= 0 {
		return
	}
	if predicted, ok := t.predicted[task]; ok {
		t.score.Add(predicted, seconds)
		delete(t.predicted, task)
	}
	run := t.run(task, v)
	run.Seconds = seconds
	t.predictor.Observe(run)
}

func (t *times) report(s *simulate.TaskSummary) {
	if t.score.Runs > 0 {
		s.Prediction = &simulate.Prediction{Runs: t.score.Runs, MeanError: t.score.Mean, WorstError: t.score.Worst}
	}
}
