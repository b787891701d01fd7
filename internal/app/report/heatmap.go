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
	// Wide and Narrow are for such windows. Overview has all classes if they are more than Wide's, and fit.
	Wide, Narrow labelledMap
	Overview     template.HTML
	Worst        []mixUp
}

// A labelledMap has the names and counts of the most confused classes, and is drawn in pixels.
type labelledMap struct {
	Chart          template.HTML
	Classes, Width int
}

type mixUp struct {
	Truth, Answer string
	Count         int
	Share         float64
}

// cellsOf returns all cells, and those of mistakes with the largest first.
func cellsOf(m classifier.Metrics) (cells, wrong []cell) {
	totals := make([]int, len(m.Classes))
	for _, p := range m.Confusions {
		totals[p.Truth] += p.Count
	}
	for _, p := range m.Confusions {
		cells = append(cells, cell{p.Truth, p.Answer, p.Count, float64(p.Count) / float64(totals[p.Truth])})
	}
	wrong = slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.truth == c.answer })
	slices.SortStableFunc(wrong, func(a, b cell) int { return cmp.Compare(b.count, a.count) })
	return cells, wrong
}

// heatMaps draws a matrix whose rows are the true labels. A class that no document has gets only a column.
func heatMaps(m classifier.Metrics) confusion {
	labels := m.Labels()
	cells, wrong := cellsOf(m)
	var out confusion
	for _, c := range wrong[:min(len(wrong), 10)] {
		out.Worst = append(out.Worst, mixUp{labels[c.truth], labels[c.answer], c.count, c.share})
	}
	shown := make([]int, len(labels))
	for i := range shown {
		shown[i] = i
	}
	mapOf := func(columns []int, counts bool) heatMap {
		rows := slices.DeleteFunc(slices.Clone(columns), func(class int) bool { return m.Classes[class].Support == 0 })
		return heatMap{labels, cells, rows, columns, counts}
	}
	if maxLabelled < len(labels) && len(labels) <= maxOverview {
		p, all := newPlot("Answer", "Truth"), mapOf(shown, false)
		all.addTo(p, nil)
		out.Overview = render(p, 480, vg.Length(80+400*len(all.rows)/len(shown)), "overview", "Confusion matrix of all classes")
	}
	draw := func(classes, letters, room int) labelledMap {
		if len(labels) > classes {
			return mapOf(mostConfused(wrong, len(labels), classes), true).labelled(letters, room)
		}
		return mapOf(shown, true).labelled(letters, room)
	}
	// A phone gets one that needs no scrolling, which would hide the names.
	out.Wide, out.Narrow = draw(maxLabelled, 30, 380), draw(8, 20, 180)
	return out
}

// labelled draws the map with names of so many letters, and cells that share about so many pixels.
func (h heatMap) labelled(letters, room int) labelledMap {
	names, n, longest := map[int]string{}, len(h.columns), 0
	for _, class := range h.columns {
		names[class] = shorten(h.labels[class], letters)
		longest = max(longest, output.Width(names[class]))
	}
	p := newPlot("Answer", "Truth")
	h.addTo(p, names)
	side := min(max(room/n, 25), 110)
	margin := 34 + 7*longest
	width := side*n + margin
	if 7*longest > side {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
	} else {
		margin = 44
	}
	return labelledMap{render(p, vg.Length(width), vg.Length(side*len(h.rows)+margin), "confusion", "Confusion matrix"), n, width}
}

// shorten keeps both ends of a long name, since like names differ at either.
func shorten(name string, width int) string {
	letters, tail := []rune(name), 2*width/5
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

// addTo gives the map a plot's axes, with the first row at the top, and any names of its classes.
func (h heatMap) addTo(p *plot.Plot, names map[int]string) {
	var columns, rows plot.ConstantTicks
	for i, class := range h.columns {
		if name, named := names[class]; named {
			columns = append(columns, plot.Tick{Value: float64(i) + 0.5, Label: name})
			if row := slices.Index(h.rows, class); row >= 0 {
				rows = append(rows, plot.Tick{Value: float64(len(h.rows)-row) - 0.5, Label: name})
			}
		}
	}
	p.Add(h)
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, float64(len(h.columns)), columns
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, float64(len(h.rows)), rows
	p.X.Tick.Label.Color, p.Y.Tick.Label.Color = ink, ink
}

// A heatMap draws only the cells that are not 0, so its size follows the
// documents and not the square of the classes.
type heatMap struct {
	labels        []string
	cells         []cell
	rows, columns []int
	counts        bool
}

func (h heatMap) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	n := len(h.rows)
	fill := func(colour paint, row, column, height, width int) vg.Rectangle {
		r := vg.Rectangle{
			Min: vg.Point{X: x(float64(column)), Y: y(float64(n - row - height))},
			Max: vg.Point{X: x(float64(column + width)), Y: y(float64(n - row))},
		}
		c.SetColor(colour)
		c.Fill(r.Path())
		return r
	}
	fill(rule.faded(0.35), 0, 0, n, len(h.columns))
	for _, cell := range h.cells {
		row, column := slices.Index(h.rows, cell.truth), slices.Index(h.columns, cell.answer)
		if row < 0 || column < 0 {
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
			r := fill(colour.faded(strength), row, column, 1, 1)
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
