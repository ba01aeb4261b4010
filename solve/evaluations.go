package solve

// Evaluate counts one candidate placement, before it is built or priced. A whole placement and a move from another
// count the same, valid or not. It reports false, and counts nothing, if the job is stopped or has no evaluation left.
func (j *Job) Evaluate() bool {
	e := &j.budget.evaluations
	switch {
	case j.Stopped():
		return false
	case e.limit == 0: // workers would wait for each other to count
		return true
	case e.count == e.limit:
		j.budget.stop()
		return false
	}
	e.count++
	return true
}

// evaluations are counted only where they are limited, and then there is one worker.
type evaluations struct {
	limit, count int
	before       int // the count when the iteration began
}

// next reports whether another iteration may begin. After one that tested nothing, the limit might never be reached.
func (e *evaluations) next(iterations int64) bool {
	idle := iterations > 0 && e.count == e.before
	e.before = e.count
	return e.limit == 0 || (e.count < e.limit && !idle)
}

// made counts the one placement of an algorithm that makes a single pass.
func (e *evaluations) made() int { return min(max(e.count, 1), e.limit) }

func (e *evaluations) progress() float64 { return float64(e.count) / float64(max(e.limit, 1)) }
