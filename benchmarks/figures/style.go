package figures

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths, in points.
const (
	fontSize   vg.Length = 10
	lineHeight vg.Length = 14
	margin     vg.Length = 6
	plotWidth  vg.Length = 320
	plotHeight vg.Length = 220
)

// The lengths of these lists have no common divisor, so that combinations do not repeat soon.
var (
	// Okabe and Ito's colors for readers with color blindness, without the pale ones.
	colors = []color.RGBA{
		{0, 0, 0, 255}, {213, 94, 0, 255}, {0, 114, 178, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	}
	dashes = [][]vg.Length{nil, {6, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}, {3, 3}, {10, 3}, {6, 2, 1.5, 2, 1.5, 2}}
	shapes = []draw.GlyphDrawer{
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{},
		draw.CircleGlyph{}, draw.PlusGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{},
	}
)

func lineStyle(i int) draw.LineStyle {
	return draw.LineStyle{Color: colors[i%len(colors)], Width: 1, Dashes: dashes[i%len(dashes)]}
}

func markerStyle(i int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colors[i%len(colors)], Radius: 3, Shape: shapes[i%len(shapes)]}
}

func textStyle(x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: color.Black, Font: font.From(plot.DefaultFont, fontSize),
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}
}

func textWidth(label string) vg.Length { return textStyle(text.XLeft, text.YBottom).Width(label) }

// newPlot returns empty axes on a faint grid.
func newPlot(xLabel, yLabel string) (*plot.Plot, *plotter.Grid) {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font.Size, axis.Tick.Label.Font.Size = fontSize, fontSize-1
		axis.Label.Padding, axis.Tick.Length = 4, 4
		axis.Tick.Marker = plot.TickerFunc(linearTicks)
	}
	grid := plotter.NewGrid()
	faint := draw.LineStyle{Color: color.Gray{Y: 220}, Width: 0.4}
	grid.Horizontal, grid.Vertical = faint, faint
	p.Add(grid)
	return p, grid
}
