package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// A ranking is one strip a rank, under one shared axis.
type ranking struct {
	Axis   template.HTML
	Strips []template.HTML
}

// rankingCharts draws each rank's interval, with the winner as a dashed line.
func rankingCharts(ranks []Rank) ranking {
	const width = 260
	low, high := 1.0, 0.0
	for _, r := range ranks {
		low, high = min(low, r.Interval.Low), max(high, r.Interval.High)
	}
	strip := func(parts ...plot.Plotter) *plot.Plot {
		p := newPlot("", "")
		for _, part := range parts {
			p.Add(group{parts: []plot.Plotter{part}}) // so that no glyph moves the axis
		}
		percentAxis(&p.X, low, high, 4)
		p.HideY()
		p.Y.Min, p.Y.Max = -1, 1
		return p
	}
	axis := strip()
	out := ranking{Axis: render(axis, width, 20, "axis", "Accuracy")}
	for i, r := range ranks {
		colour := accent
		if i > 0 && r.P < evaluate.Significance {
			colour = muted
		}
		p := strip(grid(),
			dashed(plotter.XY{X: ranks[0].Accuracy, Y: -1}, plotter.XY{X: ranks[0].Accuracy, Y: 1}),
			line(colour.faded(0.45), 6, plotter.XY{X: r.Interval.Low}, plotter.XY{X: r.Interval.High}),
			dot(plotter.XY{X: r.Accuracy}, colour, 4.5))
		p.X.Tick.Label.Handler, p.X.Padding = widthOnly{}, 0
		description := fmt.Sprintf("%s to %s", output.Share(r.Interval.Low), output.Share(r.Interval.High))
		out.Strips = append(out.Strips, render(p, width, 26, "strip", description))
	}
	return out
}

// learningChart draws accuracy against the logarithm of the training size.
func learningChart(curves []Curve) template.HTML {
	p := newPlot("Training documents", "Accuracy")
	p.Add(grid())
	low, high := 1.0, 0.0
	for i, curve := range slices.Backward(curves) {
		path := line(classPaint(i), 2)
		p.Add(withTooltip(curve.Name, path))
		for _, point := range curve.Points {
			at := plotter.XY{X: math.Log(point.Documents), Y: point.Accuracy}
			path.XYs = append(path.XYs, at)
			p.Add(withTooltip(fmt.Sprintf("%s\n%s with %.0f documents", curve.Name, output.Share(at.Y), point.Documents), dot(at, classPaint(i), 3.5)))
			low, high = min(low, at.Y), max(high, at.Y)
		}
	}
	points := curves[0].Points
	p.X.Min, p.X.Max = math.Log(points[0].Documents)-0.05, math.Log(points[len(points)-1].Documents)+0.05
	var ticks plot.ConstantTicks
	for _, point := range slices.Backward(points) {
		x := math.Log(point.Documents)
		if len(ticks) == 0 || ticks[len(ticks)-1].Value-x > (p.X.Max-p.X.Min)/7 {
			ticks = append(ticks, plot.Tick{Value: x, Label: output.Thousands(int(math.Round(point.Documents)))})
		}
	}
	p.X.Tick.Marker = ticks
	percentAxis(&p.Y, low, high, 6)
	return render(p, curveWidth, curveHeight, "learning", "Learning curves")
}

// A bin gathers answers of about the same confidence.
type bin struct {
	answers              int
	confidence, accuracy float64
}

// reliabilityBins returns those of 15 equal bins that are not empty.
func reliabilityBins(answers []Answer) []bin {
	bins := make([]bin, 15)
	for _, a := range answers {
		if a.Confidence == 0 {
			continue // no answer
		}
		b := &bins[min(int(a.Confidence*float64(len(bins))), len(bins)-1)]
		b.answers++
		b.confidence += a.Confidence
		if a.Right {
			b.accuracy++
		}
	}
	bins = slices.DeleteFunc(bins, func(b bin) bool { return b.answers == 0 })
	for i, b := range bins {
		bins[i].confidence, bins[i].accuracy = b.confidence/float64(b.answers), b.accuracy/float64(b.answers)
	}
	return bins
}

func reliabilityChart(answers []Answer) template.HTML {
	p := newPlot("Confidence", "Share right")
	p.Add(grid(), dashed(plotter.XY{}, plotter.XY{X: 1, Y: 1}))
	for _, b := range reliabilityBins(answers) {
		interval := metrics.Wilson(b.accuracy, b.answers)
		p.Add(withTooltip(
			fmt.Sprintf("%s at %s confidence: %s right", output.Count(b.answers, "answer"), output.Share(b.confidence), output.Share(b.accuracy)),
			line(accent.faded(0.3), 4, plotter.XY{X: b.confidence, Y: interval.Low}, plotter.XY{X: b.confidence, Y: interval.High}),
			dot(plotter.XY{X: b.confidence, Y: b.accuracy}, accent, 3.5)))
	}
	percentAxis(&p.X, 0, 1, 5)
	percentAxis(&p.Y, 0, 1, 5)
	return render(p, curveWidth, curveHeight, "reliability", "Share of right answers against confidence")
}

// A cut is what is left when answers below a confidence are withheld.
type cut struct {
	confidence, coverage, precision float64
}

// cuts returns about a hundred cuts, from the most confident answers to all.
// Answers of equal confidence are never parted, as no threshold could.
func cuts(answers []Answer) []cut {
	answers = slices.SortedFunc(slices.Values(answers), func(a, b Answer) int { return cmp.Compare(b.standing(), a.standing()) })
	var out []cut
	right, last := 0, 0
	for i, a := range answers {
		if a.Right {
			right++
		}
		if n := i + 1; n == len(answers) || answers[n].standing() < a.standing() && 100*(n-last) >= len(answers) {
			out = append(out, cut{a.standing(), float64(n) / float64(len(answers)), float64(right) / float64(n)})
			last = n
		}
	}
	return out
}

func coverageChart(answers []Answer) template.HTML {
	p := newPlot("Share of documents answered", "Share right among them")
	path := line(accent, 2)
	p.Add(grid(), group{parts: []plot.Plotter{path}})
	low, marked := 1.0, 0
	for _, c := range cuts(answers) {
		at := plotter.XY{X: c.coverage, Y: c.precision}
		path.XYs = append(path.XYs, at)
		low = min(low, c.precision)
		if tenth := int(10 * c.coverage); tenth > marked {
			marked = tenth
			p.Add(withTooltip(fmt.Sprintf("--min-confidence %.4g answers %s, with %s right",
				c.confidence, output.Share(c.coverage), output.Share(c.precision)), dot(at, accent, 3.5)))
		}
	}
	percentAxis(&p.X, 0, 1, 5)
	percentAxis(&p.Y, min(low, 0.95), 1, 6)
	return render(p, curveWidth, curveHeight, "coverage", "Precision against coverage")
}
