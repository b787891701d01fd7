package bench

import (
	"fmt"
	"html"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A point is one program's result on a corpus.
type point struct {
	program           string
	accuracy, seconds float64
}

type panel struct {
	corpus string
	points []point
}

// Picture returns the README's SVG of accuracy against time. It reads the figures from
// the manual in docs, so that they are written down once.
func Picture(docs fs.FS) (string, error) {
	panels, err := readPanels(docs)
	if err != nil {
		return "", err
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, svgHead, len(panels)*panelWidth, panelHeight)
	for i, p := range panels {
		fmt.Fprintf(&svg, "<g transform=\"translate(%d)\">\n%s</g>\n", i*panelWidth, p.draw())
	}
	return svg.String() + "</svg>\n", nil
}

func readPanels(docs fs.FS) (panels []panel, err error) {
	times, err := readTable(docs, "performance.md", "| Corpus | Program | Train, s | Classify, s |")
	if err != nil {
		return nil, err
	}
	accuracies, err := readTable(docs, "accuracy.md", "| Program |")
	if err != nil {
		return nil, err
	}
	for _, row := range times[1:] {
		if row[0] != "" || panels == nil {
			panels = append(panels, panel{corpus: row[0]})
		}
		p := &panels[len(panels)-1]
		i := slices.IndexFunc(accuracies, func(r []string) bool { return r[0] == row[1] })
		j := slices.Index(accuracies[0], p.corpus)
		if i < 0 || j < 0 {
			return nil, fmt.Errorf("accuracy.md has no figure for %s on %s", row[1], p.corpus)
		}
		var x [3]float64
		for k, cell := range []string{accuracies[i][j], row[2], row[3]} {
			if x[k], err = strconv.ParseFloat(cell, 64); err != nil {
				return nil, fmt.Errorf("%s on %s: %w", row[1], p.corpus, err)
			}
		}
		p.points = append(p.points, point{row[1], x[0], x[1] + x[2]})
	}
	return panels, nil
}

// readTable returns the cells of the first table whose header starts so, header first.
func readTable(docs fs.FS, page, header string) (rows [][]string, err error) {
	text, err := fs.ReadFile(docs, page)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		if rows == nil && !strings.HasPrefix(line, header) || strings.HasPrefix(line, "|-") {
			continue
		}
		cells := strings.Split(strings.TrimSpace(line), "|")
		if len(cells) < 3 || rows != nil && len(cells) != len(rows[0])+2 {
			break
		}
		for i := range cells {
			cells[i] = strings.Trim(cells[i], " `")
		}
		rows = append(rows, cells[1:len(cells)-1])
	}
	if len(rows) < 2 {
		return nil, fmt.Errorf("%s has no table that starts with %q", page, header)
	}
	return rows, nil
}

const (
	panelWidth, panelHeight  = 420, 270
	left, right, top, bottom = 48.0, 400.0, 40.0, 222.0
	// A program that is more points than this behind the best is drawn on the lower edge.
	furthest = 15
)

// The picture has a background of its own, so it is readable even on a page whose theme is not the system's.
const svgHead = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" font-family="system-ui, sans-serif" font-size="12">
<title>Accuracy against time for doccls and its peers</title>
<style>
rect { fill: #fff } line { stroke: #d8dee4 } text, circle { fill: #57606a } .ours * { fill: #0969da; font-weight: bold; font-size: 14px }
@media (prefers-color-scheme: dark) { rect { fill: #0d1117 } line { stroke: #30363d } text, circle { fill: #adb7c2 } .ours * { fill: #58a6ff } }
</style>
<rect width="100%%" height="100%%" rx="6"/>
`

func (p panel) draw() string {
	best, fastest, slowest := 0.0, math.Inf(1), 0.0
	for _, q := range p.points {
		best, fastest, slowest = max(best, q.accuracy), min(fastest, q.seconds), max(slowest, q.seconds)
	}
	worst := best
	for _, q := range p.points {
		if q.accuracy > best-furthest {
			worst = min(worst, q.accuracy)
		}
	}
	step := max(1, math.Ceil((best-worst)/4))
	low, high := step*math.Floor(worst/step-0.5), step*math.Ceil(best/step+0.2)
	first, last := math.Log(fastest/2.5), math.Log(slowest*2.5)
	x := func(seconds float64) float64 { return left + (right-left)*(math.Log(seconds)-first)/(last-first) }
	y := func(accuracy float64) float64 { return bottom - (bottom-top)*max(0, accuracy-low)/(high-low) }

	var svg strings.Builder
	text := func(x, y float64, anchor, s string) {
		fmt.Fprintf(&svg, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=%q>%s</text>\n", x, y, anchor, html.EscapeString(s))
	}
	text(left, top-16, "start", "Accuracy on "+p.corpus)
	text((left+right)/2, bottom+36, "middle", "Seconds to train and classify (log scale)")
	for accuracy := low; accuracy <= high; accuracy += step {
		fmt.Fprintf(&svg, "<line x1=\"%g\" x2=\"%g\" y1=\"%.0f\" y2=\"%.0[3]f\"/>\n", left, right, y(accuracy))
		text(left-6, y(accuracy)+4, "end", fmt.Sprintf("%g%%", accuracy))
	}
	for _, seconds := range []float64{0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000} {
		if at := x(seconds); at >= left && at <= right {
			text(at, bottom+18, "middle", fmt.Sprint(seconds))
		}
	}
	for _, q := range p.points {
		class, label := "peer", q.program
		if q.program == "doccls" {
			class = "ours"
		}
		if q.accuracy < low {
			label += fmt.Sprintf(" (%g%%) ↓", q.accuracy)
		}
		fmt.Fprintf(&svg, "<g class=%q><circle cx=\"%.0f\" cy=\"%.0f\" r=\"5\"/>\n", class, x(q.seconds), y(q.accuracy))
		rise := 9.0
		if slices.ContainsFunc(p.points, func(r point) bool {
			return r.accuracy > q.accuracy && y(q.accuracy)-y(r.accuracy) < 28 && math.Abs(x(r.seconds)-x(q.seconds)) < 50
		}) { // The label would cover that point.
			rise = -17
		}
		text(x(q.seconds), y(q.accuracy)-rise, "middle", label)
		svg.WriteString("</g>\n")
	}
	return svg.String()
}
