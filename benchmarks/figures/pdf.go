package figures

import (
	"image/color"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// unicodePDF mends vgpdf's text, which passes UTF-8 to a font that is encoded in Windows-1252.
type unicodePDF struct{ *vgpdf.Canvas }

// SetColor undoes the multiplication by alpha, which the canvas would take for a darker color.
func (c unicodePDF) SetColor(paint color.Color) {
	if plain, ok := paint.(color.NRGBA); ok {
		paint = color.RGBA(plain)
	}
	c.Canvas.SetColor(paint)
}

// FillString draws text that this encoding lacks, such as Greek, as outlines.
func (c unicodePDF) FillString(face font.Face, at vg.Point, text string) {
	if encoded, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		c.Canvas.FillString(face, at, encoded)
		return
	}
	for _, letter := range text {
		if path := outline(face, letter, at); len(path) > 0 {
			c.Fill(path)
		}
		at.X += face.Width(string(letter))
	}
}

// outline is the shape of a letter, or of a question mark if the font lacks it.
func outline(face font.Face, letter rune, at vg.Point) (path vg.Path) {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	glyph, _ := face.Face.GlyphIndex(nil, letter) // the fonts are compiled in, and valid
	if glyph == 0 {
		glyph, _ = face.Face.GlyphIndex(nil, '?')
	}
	segments, _ := face.Face.LoadGlyph(nil, glyph, em, nil)
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / vg.Length(em)))
	}
	for _, segment := range segments {
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(point(segment.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(point(segment.Args[0]))
		default: // TrueType's curves are all quadratic
			path.QuadTo(point(segment.Args[0]), point(segment.Args[1]))
		}
	}
	return path
}
