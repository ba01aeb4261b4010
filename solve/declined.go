package solve

import (
	"context"
	"maps"
	"math"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/result"
)

const (
	notableSaving = 0.01
	// The probe for one gets a quarter of the search's time, but at least this, and of a time limit only a share.
	leastProbe = 25 * time.Millisecond
	probeShare = 0.02
	probePerVM = 10 * time.Microsecond // less finds nothing
)

// mayDecline reports whether a run looks for a declined saving. It takes a clock to keep that short.
func mayDecline(p *placement.Problem, alg Algorithm, opts Options) bool {
	return alg.FindsDeclined && p.DefaultMovePrice && p.OnlyRunningCosts() && opts.Iterations == 0
}

// probeReserve returns the part of a time limit to keep for the probe.
func probeReserve(p *placement.Problem, limit time.Duration) time.Duration {
	if kept := time.Duration(probeShare * float64(limit)); kept >= probePerVM*time.Duration(len(p.VMs)) {
		return kept
	}
	return 0
}

// probe searches again, briefly and with moves that are next to free. It returns nil unless that saves much.
func (j *Job) probe(ctx context.Context, alg Algorithm, opts Options) *result.Declined {
	const cheap = 1e-3
	p, best, b := j.Problem, j.incumbent.outcome(), j.budget
	price := p.Weights[instance.Migrations]
	moves := migrations(p, best.Assignment)
	running := best.Score.Total - price*float64(moves)
	opts.Began, opts.Time = time.Now(), max(leastProbe, (b.elapsed()-b.started)/4)
	opts.Time = min(opts.Time, b.limit-b.elapsed()-b.reserve.with(0)+b.probe)
	if best.Score.Unplaced > 0 || opts.Time < probePerVM*time.Duration(len(p.VMs)) {
		return nil
	}
	weights := map[instance.Term]float64{}
	maps.Copy(weights, opts.Weights)
	weights[instance.Migrations] = cheap * price
	free, err := placement.NewProblem(p.Instance, weights)
	if err != nil || bound.Relax(free, nil).Volume() > (1-notableSaving)*running {
		return nil
	}
	other := newJob(free, j.Parameters, opts)
	other.budget.reserve = 0 // its placement is neither checked nor written
	other.search(ctx, alg, nil)
	found := other.incumbent.outcome()
	more := migrations(p, found.Assignment)
	saved := running - (found.Score.Total - cheap*price*float64(more))
	if found.Score.Unplaced > 0 || saved < notableSaving*running || saved >= price*float64(more-moves) {
		return nil
	}
	// Half the weight at which the two tie, cut to one digit.
	weight := saved / float64(more-moves) / 2
	exponent := int(math.Floor(math.Log10(weight)))
	digit := math.Floor(weight / math.Pow10(exponent))
	weight = digit * math.Pow10(max(0, exponent)) / math.Pow10(max(0, -exponent))
	return &result.Declined{Saving: saved / running, Migrations: more, Weight: weight}
}

func migrations(p *placement.Problem, assignment []int32) (moved int) {
	for v, h := range assignment {
		if p.Migrates(int32(v), h) {
			moved++
		}
	}
	return moved
}
