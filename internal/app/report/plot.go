package report

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The size of a chart of curves. It shrinks by a fifth on a phone.
const curveWidth, curveHeight = 400, 290

func lettering(colour paint, size vg.Length) text.Style {
	return text.Style{Color: colour, Font: font.Font{Size: size}, XAlign: text.XCenter, YAlign: text.YCenter, Handler: browserText{}}
}

// newPlot returns a plot in the page's style.
func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Handler, style.Color, style.Font.Size = browserText{}, muted, 12
		}
		axis.Label.Padding, axis.Padding = 6, 4
		axis.Width, axis.Tick.Width, axis.Tick.Length = 0, 0, 0
	}
	return p
}

func grid() plot.Plotter {
	style := draw.LineStyle{Color: rule, Width: 1}
	return &plotter.Grid{Vertical: style, Horizontal: style}
}

func line(colour paint, width vg.Length, points ...plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: width}}
}

func dashed(points ...plotter.XY) plot.Plotter {
	l := line(muted, 1, points...)
	l.Dashes = []vg.Length{4}
	return l
}

func dot(at plotter.XY, colour paint, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: plotter.XYs{at}, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}}
}

func withTooltip(tooltip string, parts ...plot.Plotter) plot.Plotter {
	return group{tooltip: tooltip, parts: parts}
}

// percentAxis makes an axis span two fractions, widened to round percentages,
// with at most about so many steps.
func percentAxis(axis *plot.Axis, low, high float64, steps float64) {
	step := 0.5
	for _, s := range []float64{0.25, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005} {
		if (high-low)/s <= steps {
			step = s
		}
	}
	first := math.Floor(min(low, 1-step)/step + 1e-9)
	last := max(math.Ceil(high/step-1e-9), first+1)
	var ticks plot.ConstantTicks
	for i := first; i <= last; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: strconv.FormatFloat(100*i*step, 'g', 4, 64) + "%"})
	}
	axis.Min, axis.Max, axis.Tick.Marker = first*step, last*step, ticks
}
