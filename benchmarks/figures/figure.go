// Package figures draws the usual figures of a comparison of algorithms, as SVG or PDF.
// Dashes and markers tell the algorithms apart, so the figures stay readable without color.
package figures

import (
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Drawing is a Chart, a BoxPlot or a RankDiagram. Its numbers must be finite.
type Drawing interface {
	size() (width, height vg.Length)
	draw(canvas draw.Canvas) error
}

// WriteSVG writes a drawing as an SVG file.
func WriteSVG(w io.Writer, drawing Drawing) error {
	return write(w, drawing, vgsvg.New(drawing.size()))
}

// WritePDF writes a drawing as a PDF file with its font embedded.
func WritePDF(w io.Writer, drawing Drawing) error {
	return write(w, drawing, unicodePDF{vgpdf.New(drawing.size())})
}

func write(w io.Writer, drawing Drawing, file vg.CanvasWriterTo) error {
	canvas := draw.New(file)
	if err := drawing.draw(draw.Crop(canvas, margin, -margin, margin, -margin)); err != nil {
		return err
	}
	_, err := file.WriteTo(w)
	return err
}
