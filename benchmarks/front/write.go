package front

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/vmpack/vmpack/benchmarks/figures"
	"github.com/vmpack/vmpack/internal/jsonstream"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
)

const formatVersion = 1

// WriteJSON streams the front to w, with each assignment on a line of its own.
func (f *Front) WriteJSON(w io.Writer) error {
	out := jsonstream.NewEncoder(w)
	byTerm := func(key string, values []float64) {
		out.Key(key).Object(jsonstream.Inline, func() {
			for i, term := range f.Terms {
				out.Key(term.String()).Float(values[i])
			}
		})
	}
	out.Object(jsonstream.Lines, func() {
		out.Key("version").Int(formatVersion)
		out.Key("instance").String(f.problem.Name)
		out.Key("algorithm").String(f.run.Algorithm)
		out.Key("seed").Int(f.run.Seed)
		out.Key("complete").Bool(f.Complete)
		out.Key("unplaced").Int(f.Unplaced)
		byTerm("reference", f.Reference)
		out.Key("hypervolume").Float(f.Hypervolume)
		jsonstream.WriteList(out.Key("points"), jsonstream.Lines, slices.Values(f.Points), func(point *Point) {
			out.Object(jsonstream.Lines, func() {
				byTerm("terms", point.Values)
				out.Key("assignment").Object(jsonstream.Inline, func() {
					placed := solve.Evaluation{Instance: f.problem.Instance, Assignment: point.Assignment}
					for vm, host := range placed.Placements() {
						out.Key(vm).String(host)
					}
				})
			})
		})
	})
	return out.End()
}

// Chart shows the second term against the first. The points of a third term fall into bands, each with its marker.
func (f *Front) Chart() figures.Chart {
	const bands = 4
	axis := func(i int) string { return figures.WithUnit(f.Terms[i].String()) }
	chart := figures.Chart{XLabel: axis(0), YLabel: axis(1), Scatter: true}
	points, size := slices.Clone(f.Points), len(f.Points)
	if len(f.Terms) > 2 {
		slices.SortStableFunc(points, func(a, b *Point) int { return cmp.Compare(a.Values[2], b.Values[2]) })
		size = (size + bands - 1) / bands
	}
	for len(points) > 0 {
		end := min(size, len(points))
		for end < len(points) && points[end].Values[2] == points[end-1].Values[2] {
			end++
		}
		band := points[:end]
		points = points[end:]
		series := figures.Series{Label: f.run.Algorithm, Style: len(chart.Series)}
		if len(f.Terms) > 2 {
			ends := slices.Compact([]string{prose.Number(band[0].Values[2]), prose.Number(band[end-1].Values[2])})
			series.Label = axis(2) + ": " + strings.Join(ends, " to ")
		}
		for _, point := range band {
			series.Points = append(series.Points, plotter.XY{X: point.Values[0], Y: point.Values[1]})
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}
