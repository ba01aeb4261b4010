package figures

import (
	"bytes"
	"encoding/xml"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

func TestDrawingsKeepTheirLabels(t *testing.T) {
	const label = `</text><b> & "é" $α_1$ 中`
	line := func(points ...plotter.XY) []Series { return []Series{{Label: label, Points: points}} }
	for name, drawing := range map[string]Drawing{
		"lines":             Chart{Series: line(plotter.XY{X: 10, Y: 0.01}, plotter.XY{X: 1e6, Y: 500})},
		"steps from zero":   Chart{Steps: true, Series: line(plotter.XY{Y: 5}, plotter.XY{X: 2, Y: -3})},
		"one point":         Chart{Steps: true, Shares: true, Series: line(plotter.XY{X: 1, Y: 1})},
		"almost flat":       Chart{Series: line(plotter.XY{X: 1, Y: 1e17}, plotter.XY{X: 2, Y: 1e17 + 16})},
		"boxes":             BoxPlot{Samples: []Sample{{label, []float64{1, 2, 2, 3, 90}}, {Label: "none"}}},
		"box without width": BoxPlot{Samples: []Sample{{label, []float64{0}}}},
		"ranks":             RankDiagram{Ranks: []Rank{{label, 1}, {"b", 2}}, CriticalDifference: 1.5},
	} {
		t.Run(name, func(t *testing.T) {
			var svg, pdf bytes.Buffer
			if err := WritePDF(&pdf, drawing); err != nil || !bytes.HasPrefix(pdf.Bytes(), []byte("%PDF")) {
				t.Errorf("no PDF: %v", err)
			}
			if err := WriteSVG(&svg, drawing); err != nil || bytes.Contains(svg.Bytes(), []byte("NaN")) {
				t.Fatalf("%v\n%s", err, &svg)
			}
			var parsed struct {
				Texts []string `xml:"g>text"`
			}
			if err := xml.Unmarshal(svg.Bytes(), &parsed); err != nil {
				t.Fatal(err)
			}
			if !slices.Contains(parsed.Texts, label) && !slices.Contains(parsed.Texts, label+" (1.00)") {
				t.Errorf("the label is not among %q", parsed.Texts)
			}
		})
	}
}

func TestBarsJoinTheLongestStretches(t *testing.T) {
	diagram := RankDiagram{Ranks: []Rank{{"d", 3.4}, {"a", 1}, {"c", 3}, {"b", 2.5}, {"e", 4.2}, {"f", 6}},
		CriticalDifference: 1}
	if diff := cmp.Diff([][2]float64{{2.5, 3.4}, {3.4, 4.2}}, diagram.bars()); diff != "" {
		t.Error(diff)
	}
}

func TestTickLabels(t *testing.T) {
	for _, test := range []struct {
		ticks []plot.Tick
		want  []string
	}{
		{linearTicks(1.003, 1.19), []string{"1.05", "1.1", "1.15"}},
		{linearTicks(-0.3, 0.7), []string{"-0.2", "0", "0.2", "0.4", "0.6"}},
		{logTicks(0.3, 12), []string{"0.5", "1", "2", "5", "10"}},
		{logTicks(50, 1e5), []string{"100", "1000", "10000", "100000"}},
	} {
		var labels []string
		for _, tick := range test.ticks {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if diff := cmp.Diff(test.want, labels); diff != "" {
			t.Error(diff)
		}
	}
}
