package report

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/doccls/doccls/internal/base/output"
)

// A scatter is the map of documents, with its classes in the order of their
// colours.
type scatter struct {
	Chart   template.HTML
	Classes []string
}

func documentMap(m Map) scatter {
	byClass := map[string][]MapPoint{}
	var all plotter.XYs
	x, y := compress(m.Points, func(p MapPoint) float64 { return p.X }), compress(m.Points, func(p MapPoint) float64 { return p.Y })
	for _, point := range m.Points {
		point.X, point.Y = x(point.X), y(point.Y)
		byClass[point.Truth] = append(byClass[point.Truth], point)
		all = append(all, plotter.XY{X: point.X, Y: point.Y})
	}
	classes := slices.Sorted(maps.Keys(byClass))

	p := newPlot(fmt.Sprintf("First component (%s of the variance)", output.Share(m.Variance[0])),
		fmt.Sprintf("Second component (%s)", output.Share(m.Variance[1])))
	var names classNames
	for i, class := range classes {
		series := group{class: fmt.Sprint("series k", i)}
		var xs, ys []float64
		for _, point := range byClass[class] {
			mark, tooltip := dot(plotter.XY{X: point.X, Y: point.Y}, classPaint(i), 3.2), point.ID+"\n"+class
			if point.Wrong {
				mark.Shape, tooltip = draw.CrossGlyph{}, tooltip+", taken for "+point.Answer
			}
			series.parts = append(series.parts, withTooltip(tooltip, mark))
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
		p.Add(series)
		names = append(names, className{output.Excerpt(class, 22), plotter.XY{X: median(xs), Y: median(ys)}})
	}
	p.Add(group{class: "names", parts: []plot.Plotter{names}})

	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = plotter.XYRange(all)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		pad := max(0.04*(axis.Max-axis.Min), 1e-9)
		axis.Min, axis.Max = axis.Min-pad, axis.Max+pad
		axis.Tick.Marker, axis.Width, axis.Color = plot.ConstantTicks{}, 1, rule
	}
	return scatter{render(p, 600, 420, "map", "Kernel PCA map of the documents"), classes}
}

// compress returns a scale that is linear for the middle half of the points and
// logarithmic far outside it. A few near-duplicates often lie so far out that a
// linear scale would leave all the rest in one spot.
func compress(points []MapPoint, coordinate func(MapPoint) float64) func(float64) float64 {
	xs := make([]float64, len(points))
	for i, p := range points {
		xs[i] = coordinate(p)
	}
	centre, n := median(xs), len(xs)
	spread := max(xs[3*n/4]-xs[n/4], (xs[n-1]-xs[0])/1000, math.SmallestNonzeroFloat64)
	return func(x float64) float64 { return math.Asinh((x - centre) / spread) }
}

// median sorts xs.
func median(xs []float64) float64 {
	slices.Sort(xs)
	return xs[len(xs)/2]
}

type className struct {
	name string
	at   plotter.XY
}

// classNames writes each name amid its class, if there is room. The outermost
// classes go first, since they are the ones that the map sets apart.
type classNames []className

func (names classNames) Plot(c draw.Canvas, p *plot.Plot) {
	slices.SortStableFunc(names, func(a, b className) int {
		return cmp.Compare(b.at.X*b.at.X+b.at.Y*b.at.Y, a.at.X*a.at.X+a.at.Y*a.at.Y)
	})
	x, y := p.Transforms(&c)
	style := lettering(ink, 11)
	var taken []vg.Rectangle
	for _, n := range names {
		half := vg.Point{X: style.Width(n.name)/2 + 3, Y: 10}
		at := vg.Point{X: min(max(x(n.at.X), c.Min.X+half.X), c.Max.X-half.X), Y: y(n.at.Y)}
		box := vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}
		if len(taken) < 12 && !slices.ContainsFunc(taken, func(r vg.Rectangle) bool {
			return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
		}) {
			taken = append(taken, box)
			c.FillText(style, at, n.name)
		}
	}
}
