package figures

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Rank is the mean rank of an algorithm.
type Rank struct {
	Label string
	Mean  float64
}

// A RankDiagram is Demšar's critical-difference diagram: the algorithms on an axis of mean ranks,
// with a bar across those that are closer than the critical difference.
type RankDiagram struct {
	Ranks              []Rank // two at least
	CriticalDifference float64
}

const (
	rankAxisWidth  vg.Length = 240
	rankAxisDepth            = 3.5 * lineHeight // under the top edge
	rankBarSpacing vg.Length = 6
)

func (r Rank) caption() string { return fmt.Sprintf("%s (%.2f)", r.Label, r.Mean) }

func (d RankDiagram) sorted() []Rank {
	return slices.SortedStableFunc(slices.Values(d.Ranks), func(a, b Rank) int { return cmp.Compare(a.Mean, b.Mean) })
}

// bars returns the ends of the longest stretches of ranks without a significant difference.
func (d RankDiagram) bars() [][2]float64 {
	var bars [][2]float64
	ranks, last := d.sorted(), 0
	for first, rank := range ranks {
		covered := max(last, first)
		for last+1 < len(ranks) && ranks[last+1].Mean-rank.Mean < d.CriticalDifference {
			last++
		}
		if last > covered {
			bars = append(bars, [2]float64{rank.Mean, ranks[last].Mean})
		}
	}
	return bars
}

func (d RankDiagram) size() (width, height vg.Length) {
	for _, rank := range d.Ranks {
		width = max(width, textWidth(rank.caption()))
	}
	rows := vg.Length((len(d.Ranks) + 1) / 2)
	return rankAxisWidth + 2*(width+4*margin),
		rankAxisDepth + vg.Length(len(d.bars()))*rankBarSpacing + (rows+1.5)*lineHeight
}

func (d RankDiagram) draw(canvas draw.Canvas) error {
	count := len(d.Ranks)
	left, axis := canvas.Center().X-rankAxisWidth/2, canvas.Max.Y-rankAxisDepth
	x := func(rank float64) vg.Length { return left + rankAxisWidth*vg.Length((rank-1)/float64(count-1)) }
	thin, thick := draw.LineStyle{Color: color.Black, Width: 0.6}, draw.LineStyle{Color: color.Black, Width: 3}
	above := textStyle(text.XCenter, text.YBottom)

	ruler, end := axis+2*lineHeight, x(min(1+d.CriticalDifference, float64(count)))
	canvas.StrokeLines(thin, []vg.Point{{X: left, Y: ruler - 3},
		{X: left, Y: ruler}, {X: end, Y: ruler}, {X: end, Y: ruler - 3}})
	canvas.FillText(above, vg.Point{X: (left + end) / 2, Y: ruler + 2}, fmt.Sprintf("CD = %.2f", d.CriticalDifference))

	canvas.StrokeLine2(thin, left, axis, left+rankAxisWidth, axis)
	for rank := 1; rank <= count; rank += 1 + count/16 {
		at := vg.Point{X: x(float64(rank)), Y: axis + 4}
		canvas.StrokeLine2(thin, at.X, axis, at.X, at.Y)
		canvas.FillText(above, at, strconv.Itoa(rank))
	}

	y := axis
	for _, bar := range d.bars() {
		y -= rankBarSpacing
		canvas.StrokeLine2(thick, x(bar[0])-3, y, x(bar[1])+3, y)
	}
	for i, rank := range d.sorted() { // the better half to the left, so that no lines cross
		row, edge, gap, align := i, left-2*margin, -margin/2, text.XRight
		if i >= (count+1)/2 {
			row, edge, gap, align = count-1-i, left+rankAxisWidth+2*margin, margin/2, text.XLeft
		}
		corner := vg.Point{X: x(rank.Mean), Y: y - vg.Length(row+1)*lineHeight}
		canvas.StrokeLines(thin, []vg.Point{{X: corner.X, Y: axis}, corner, {X: edge, Y: corner.Y}})
		canvas.FillText(textStyle(align, text.YCenter), vg.Point{X: edge + gap, Y: corner.Y}, rank.caption())
	}
	return nil
}
