package figures

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Sample is the values behind one box. Without values, only its label is drawn.
type Sample struct {
	Label  string
	Values []float64
}

// A BoxPlot shows samples one under the other: median, quartiles, whiskers to the last value
// within 1.5 box lengths, and up to 100 of the values beyond, the extremes among them.
type BoxPlot struct {
	Label   string   // of the axis
	Samples []Sample // one at least has values
}

const boxHeight vg.Length = 12

func (b BoxPlot) size() (width, height vg.Length) {
	for _, sample := range b.Samples {
		width = max(width, textWidth(sample.Label))
	}
	return width + plotWidth, vg.Length(len(b.Samples))*2*boxHeight + 4*lineHeight
}

func (b BoxPlot) draw(canvas draw.Canvas) error {
	p, grid := newPlot(b.Label, "")
	grid.Horizontal.Color = nil
	var labels []string
	for _, sample := range slices.Backward(b.Samples) {
		labels = append(labels, sample.Label)
		if len(sample.Values) == 0 {
			continue
		}
		box, err := plotter.NewBoxPlot(boxHeight, float64(len(labels)-1),
			plotter.Values(slices.Sorted(slices.Values(sample.Values))))
		if err != nil {
			return err
		}
		box.Horizontal, box.FillColor, box.Outside = true, color.Gray{Y: 225}, thinned(box.Outside, 100)
		box.MedianStyle.Width, box.WhiskerStyle.Dashes, box.GlyphStyle.Radius = 2, nil, 2
		p.Add(box)
	}
	p.NominalY(labels...)
	p.Y.Min, p.Y.Max, p.Y.Padding = -0.5, float64(len(labels))-0.5, margin
	widen(&p.X)
	p.Draw(canvas)
	return nil
}
