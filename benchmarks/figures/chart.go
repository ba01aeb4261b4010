package figures

import (
	"image/color"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is one line of a chart, with its points in the order of X.
type Series struct {
	Label  string
	Style  int // the same number gives the same dashes, marker and color in every chart
	Points plotter.XYs
	// Low and High, if set, are the steps between which a band is shaded.
	Low, High plotter.XYs
}

// A Chart shows lines, with a legend beside them. An axis that spans a wide range is logarithmic.
type Chart struct {
	XLabel, YLabel string
	Series         []Series // each with a point at least
	Steps          bool     // a value holds until the next point, and the last one to the right edge
	Scatter        bool     // points are marked, and not joined
	Shares         bool     // Y runs from 0 to 1
}

const (
	markersPerLine = 5 // of steps, which have too many points to mark them all
	mostPoints     = 1000
)

// sampleWidth is that of a line in the legend.
const sampleWidth vg.Length = 30

func (c Chart) legendWidth() vg.Length {
	var widest vg.Length
	for _, series := range c.Series {
		widest = max(widest, textWidth(series.Label))
	}
	return 3*margin + sampleWidth + widest
}

func (c Chart) size() (width, height vg.Length) {
	return plotWidth + c.legendWidth(), max(plotHeight, vg.Length(len(c.Series)+1)*lineHeight)
}

func (c Chart) draw(canvas draw.Canvas) error {
	p, _ := newPlot(c.XLabel, c.YLabel)
	lines := make([]*plotter.Line, len(c.Series))
	for i, series := range c.Series {
		line, err := plotter.NewLine(thinned(series.Points, mostPoints))
		if err != nil {
			return err
		}
		line.LineStyle, lines[i] = lineStyle(series.Style), line
		if c.Scatter {
			line.Color = color.Transparent
		}
		p.Add(line)
		for _, point := range slices.Concat(series.Low, series.High) {
			p.Y.Min, p.Y.Max = min(p.Y.Min, point.Y), max(p.Y.Max, point.Y)
		}
	}
	if c.Shares {
		p.Y.Min, p.Y.Max = 0, 1
	}
	scale(&p.X, 8)
	scale(&p.Y, 100)
	if c.Steps {
		p.X.Max = valueAt(p.X, 1.05) // room to see the last step
	}
	for i, line := range lines {
		markers := &plotter.Scatter{XYs: thinned(line.XYs, 30), GlyphStyle: markerStyle(c.Series[i].Style)}
		if c.Scatter {
			markers.XYs = line.XYs
		}
		if series := c.Series[i]; len(series.High) > 0 {
			p.Add(band(series, p.X.Max))
		}
		if c.Steps {
			line.StepStyle = plotter.PostStep
			line.XYs = append(line.XYs, plotter.XY{X: p.X.Max, Y: line.XYs[len(line.XYs)-1].Y})
			markers.XYs = markersOnSteps(line.XYs, p.X, (float64(i)+0.5)/float64(len(lines)))
		}
		p.Add(markers)
	}
	p.Draw(draw.Crop(canvas, 0, -c.legendWidth(), 0, 0))
	c.drawLegend(canvas)
	return nil
}

// band shades between the steps of a series, from where both have begun to the right edge.
func band(series Series, right float64) *plotter.Polygon {
	left := max(series.Low[0].X, series.High[0].X)
	outline := func(steps plotter.XYs) (corners plotter.XYs) {
		steps = thinned(steps, mostPoints)
		for i, step := range steps {
			end := right
			if i+1 < len(steps) {
				end = steps[i+1].X
			}
			if end > left {
				corners = append(corners, plotter.XY{X: max(step.X, left), Y: step.Y}, plotter.XY{X: end, Y: step.Y})
			}
		}
		return corners
	}
	back := outline(series.Low)
	slices.Reverse(back)
	c := colors[series.Style%len(colors)]
	return &plotter.Polygon{XYs: []plotter.XYs{append(outline(series.High), back...)},
		Color: color.NRGBA{c.R, c.G, c.B, 40}}
}

func (c Chart) drawLegend(canvas draw.Canvas) {
	left := canvas.Max.X - c.legendWidth() + 2*margin
	for i, series := range c.Series {
		y := canvas.Max.Y - (vg.Length(i)+0.5)*lineHeight
		if !c.Scatter {
			canvas.StrokeLine2(lineStyle(series.Style), left, y, left+sampleWidth, y)
		}
		canvas.DrawGlyph(markerStyle(series.Style), vg.Point{X: left + sampleWidth/2, Y: y})
		canvas.FillText(textStyle(text.XLeft, text.YCenter), vg.Point{X: left + sampleWidth + margin, Y: y}, series.Label)
	}
}

// markersOnSteps spaces markers evenly along the axis. Each line has its own phase, from 0 to 1,
// so that lines which coincide can still be told apart.
func markersOnSteps(steps plotter.XYs, axis plot.Axis, phase float64) plotter.XYs {
	var markers plotter.XYs
	for i := range markersPerLine {
		x := valueAt(axis, (float64(i)+phase)/markersPerLine)
		if next := sort.Search(len(steps), func(j int) bool { return steps[j].X > x }); next > 0 {
			markers = append(markers, plotter.XY{X: x, Y: steps[next-1].Y})
		}
	}
	return markers
}

// thinned keeps at most so many evenly spaced items, with the first and the last.
func thinned[S ~[]T, T any](items S, most int) S {
	if len(items) <= most {
		return items
	}
	kept := make(S, most)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/(most-1)]
	}
	return kept
}
