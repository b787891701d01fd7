package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

// maxLabelled is the most classes whose names and counts fit in a heat map.
const maxLabelled = 20

// maxOverview is the most classes that have a pixel each in the map of all.
const maxOverview = 400

// A cell counts the documents of one class that were taken for another.
type cell struct {
	truth, answer, count int
	// share is of the true class's documents.
	share float64
}

// A confusion is what the page shows of a confusion matrix.
type confusion struct {
	// Labelled has the most confused classes, and Overview all if they are more, and fit.
	Labelled, Overview template.HTML
	// Classes and Width are those of Labelled, which is drawn in pixels.
	Classes, Width int
	Worst          []mixUp
}

type mixUp struct {
	Truth, Answer string
	Count         int
	Share         float64
}

// cellsOf returns all cells, and those of mistakes with the largest first.
func cellsOf(c classifier.Confusion) (cells, wrong []cell) {
	totals := make([]int, len(c.Labels))
	for _, p := range c.Pairs {
		totals[p.Truth] += p.Count
	}
	for _, p := range c.Pairs {
		cells = append(cells, cell{p.Truth, p.Answer, p.Count, float64(p.Count) / float64(totals[p.Truth])})
	}
	wrong = slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.truth == c.answer })
	slices.SortStableFunc(wrong, func(a, b cell) int { return cmp.Compare(b.count, a.count) })
	return cells, wrong
}

// heatMaps draws a matrix whose rows are the true labels.
func heatMaps(c classifier.Confusion) confusion {
	labels := c.Labels
	cells, wrong := cellsOf(c)
	var out confusion
	for _, c := range wrong[:min(len(wrong), 10)] {
		out.Worst = append(out.Worst, mixUp{labels[c.truth], labels[c.answer], c.count, c.share})
	}
	shown := make([]int, len(labels))
	for i := range shown {
		shown[i] = i
	}
	if maxLabelled < len(labels) && len(labels) <= maxOverview {
		p := newPlot("Answer", "Truth")
		p.Add(heatMap{labels: labels, cells: cells, shown: shown})
		nameAxes(p, len(shown), nil)
		out.Overview = render(p, 480, 480, "overview", "Confusion matrix of all classes")
	}
	if len(labels) > maxLabelled {
		shown = mostConfused(wrong, len(labels), maxLabelled)
	}

	var names []string
	longest := 0
	for _, class := range shown {
		names = append(names, shorten(labels[class]))
		longest = max(longest, output.Width(names[len(names)-1]))
	}
	p := newPlot("Answer", "Truth")
	p.Add(heatMap{labels: labels, cells: cells, shown: shown, counts: true})
	nameAxes(p, len(shown), names)
	side := min(max(380/len(shown), 25), 110)
	margin := 34 + 7*longest
	out.Classes, out.Width = len(shown), side*len(shown)+margin
	if 7*longest > side {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
	} else {
		margin = 44
	}
	out.Labelled = render(p, vg.Length(out.Width), vg.Length(side*len(shown)+margin), "confusion", "Confusion matrix")
	return out
}

// shorten keeps both ends of a long name, since like names differ at either.
func shorten(name string) string {
	const width, tail = 30, 12
	letters := []rune(name)
	if output.Width(name) <= width || len(letters) <= 2*tail {
		return output.Excerpt(name, width)
	}
	end := output.Line(string(letters[len(letters)-tail:]))
	return output.Excerpt(name, max(width-output.Width(end), tail)) + end
}

// mostConfused picks n classes pair by pair, so that each stands by its rival.
func mostConfused(wrong []cell, classes, n int) []int {
	var order []int
	for _, c := range wrong {
		order = append(order, c.truth, c.answer)
	}
	for class := range classes {
		order = append(order, class)
	}
	var picked []int
	for _, class := range order {
		if len(picked) < n && !slices.Contains(picked, class) {
			picked = append(picked, class)
		}
	}
	return picked
}

// nameAxes spans n cells, with the first row at the top.
func nameAxes(p *plot.Plot, n int, names []string) {
	var columns, rows plot.ConstantTicks
	for i, name := range names {
		columns = append(columns, plot.Tick{Value: float64(i) + 0.5, Label: name})
		rows = append(rows, plot.Tick{Value: float64(n-i) - 0.5, Label: name})
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, float64(n), columns
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, float64(n), rows
	p.X.Tick.Label.Color, p.Y.Tick.Label.Color = ink, ink
}

// A heatMap draws only the cells that are not 0, so its size follows the
// documents and not the square of the classes.
type heatMap struct {
	labels []string
	cells  []cell
	shown  []int
	counts bool
}

func (h heatMap) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	n := len(h.shown)
	fill := func(colour paint, row, column, size int) vg.Rectangle {
		r := vg.Rectangle{
			Min: vg.Point{X: x(float64(column)), Y: y(float64(n - row - size))},
			Max: vg.Point{X: x(float64(column + size)), Y: y(float64(n - row))},
		}
		c.SetColor(colour)
		c.Fill(r.Path())
		return r
	}
	fill(rule.faded(0.35), 0, 0, n)
	position := make(map[int]int, n)
	for i, class := range h.shown {
		position[class] = i
	}
	for _, cell := range h.cells {
		row, rowShown := position[cell.truth]
		column, columnShown := position[cell.answer]
		if !rowShown || !columnShown {
			continue
		}
		// The square root lets a few mistakes show beside a full diagonal.
		colour, strength := alarm, math.Sqrt(cell.share)
		if cell.truth == cell.answer {
			colour, strength = accent, cell.share
		}
		if !h.counts {
			strength = 0.25 + 0.75*strength
		}
		tooltip := fmt.Sprintf("%s → %s: %d (%s)", h.labels[cell.truth], h.labels[cell.answer], cell.count, output.Share(cell.share))
		withTooltip(tooltip, plotFunc(func() {
			r := fill(colour.faded(strength), row, column, 1)
			if !h.counts {
				return
			}
			count := strconv.Itoa(cell.count)
			style := lettering(ink, min(14, r.Size().X/vg.Length(max(len(count), 3))*1.35))
			if strength > 0.65 {
				style.Color = paint("var(--card)")
			}
			c.FillText(style, r.Min.Add(r.Max).Scale(0.5), count)
		})).Plot(c, p)
	}
}

// A plotFunc is a plot.Plotter that already has its canvas.
type plotFunc func()

func (f plotFunc) Plot(draw.Canvas, *plot.Plot) { f() }
