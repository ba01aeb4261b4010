package workload

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/vmpack/vmpack/internal/table"
)

var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05Z07:00",
	time.DateTime, "2006-01-02 15:04", "2006/01/02 15:04:05", "2006/01/02 15:04", time.DateOnly,
}

// timeOf reads seconds, or a date and time with the year first.
func timeOf(row table.Row) float64 {
	text := row.Text(timeColumn)
	if !strings.ContainsAny(text, ":/") && strings.Count(text, "-") < 2 {
		return row.Number(timeColumn)
	}
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return float64(t.UnixMilli()) / 1000
		}
	}
	row.Failf(timeColumn, "is neither seconds nor a date with the year first, such as 2026-03-02 14:30")
	return 0
}

// interval returns the seconds of a step, given the first time of a table and the spacing of the others.
func (o TraceOptions) interval(first, spacing float64, countsSteps bool) (float64, error) {
	const earliestDay, latestDay, latestSecond = 20_000, 80_000, 1e11 // since 1900, and since 1970
	switch {
	case o.Interval > 0:
		return o.Interval, nil
	case countsSteps:
		return dayInterval, nil
	case first > earliestDay && first < latestDay && spacing <= 1:
		return 0, errors.New("the times may be a spreadsheet's dates, which count days; give the length of a step with -interval")
	case first > latestSecond:
		return 0, errors.New("the times are too large for seconds; give the length of a step with -interval")
	}
	return spacing, nil
}

// usualSpacing is the mean time between samples, or the median one if some gap is clearly longer than that.
func usualSpacing(samples []sample) float64 {
	gaps := make([]float64, len(samples)-1)
	for i := range gaps {
		gaps[i] = samples[i+1].time - samples[i].time
	}
	slices.Sort(gaps)
	usual, _ := slices.BinarySearch(gaps, 1.5*gaps[(len(gaps)-1)/2])
	if usual == len(gaps) {
		return (samples[usual].time - samples[0].time) / float64(usual)
	}
	return gaps[(len(gaps)-1)/2]
}
