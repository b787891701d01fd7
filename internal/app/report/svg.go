package report

import (
	"fmt"
	"html"
	"html/template"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/doccls/doccls/internal/base/output"
)

// A paint is a colour in CSS, which lets the charts follow the page's theme.
type paint string

const (
	ink    paint = "var(--ink)"
	muted  paint = "var(--muted)"
	rule   paint = "var(--rule)"
	accent paint = "var(--accent)"
	alarm  paint = "var(--alarm)"
)

// RGBA makes a paint a color.Color. Only the browser knows its value.
func (paint) RGBA() (r, g, b, a uint32) { return 0, 0, 0, 0xffff }

// faded returns p at an opacity from 0 to 1.
func (p paint) faded(opacity float64) paint {
	return paint(fmt.Sprintf("color-mix(in srgb,%s %.0f%%,transparent)", p, 100*opacity))
}

// classPaint returns the i-th of any number of colours. The first ten are
// picked to differ; the rest step round the hues by the golden angle.
func classPaint(i int) paint {
	first := []paint{"#2f7fd1", "#e8862a", "#14a37f", "#cc5f9f", "#6cc3ef", "#e0c52f", "#d43d3d", "#8659c9", "#8c6239", "#8b97a6"}
	if i < len(first) {
		return first[i]
	}
	return paint(fmt.Sprintf("hsl(%d 62%% %d%%)", int(float64(i)*137.508)%360, 42+i%3*10))
}

// An svg is a vg.Canvas for charts inside a page. It stands in for vgsvg, which
// cannot give a shape a tooltip, take colours from a style sheet, or place text
// in a script that its own fonts lack.
type svg struct {
	// The nil Canvas supplies transforms and images, which no chart here uses.
	vg.Canvas
	b      strings.Builder
	height vg.Length
	colour color.Color
	width  vg.Length
	dashed bool
}

// render draws a plot as an SVG element of a CSS class, with a description for
// those who cannot see it.
func render(p *plot.Plot, width, height vg.Length, class, description string) template.HTML {
	s := &svg{height: height}
	fmt.Fprintf(&s.b, `<svg class="chart %s" viewBox="0 0 %s %s" role="img" aria-label="%s">`,
		class, short(width), short(height), escape(description))
	p.Draw(draw.NewCanvas(s, width, height))
	s.b.WriteString("</svg>")
	return template.HTML(s.b.String()) // All text in it went through escape.
}

func escape(s string) string { return html.EscapeString(output.Lines(s)) }

func short(x vg.Length) string {
	return strconv.FormatFloat(math.Round(float64(x)*10)/10, 'f', -1, 64)
}

func (s *svg) SetColor(c color.Color)                       { s.colour = c }
func (s *svg) SetLineWidth(w vg.Length)                     { s.width = w }
func (s *svg) SetLineDash(pattern []vg.Length, _ vg.Length) { s.dashed = len(pattern) > 0 }

func css(c color.Color) paint {
	if p, ok := c.(paint); ok {
		return p
	}
	return ink
}

func (s *svg) Fill(path vg.Path) {
	fmt.Fprintf(&s.b, `<path d="%s" fill="%s"/>`, s.outline(path), css(s.colour))
}

func (s *svg) Stroke(path vg.Path) {
	if s.width <= 0 {
		return
	}
	dashes := ""
	if s.dashed {
		dashes = ` stroke-dasharray="4 4"`
	}
	fmt.Fprintf(&s.b, `<path d="%s" fill="none" stroke="%s" stroke-width="%s"%s/>`, s.outline(path), css(s.colour), short(s.width), dashes)
}

func (s *svg) outline(path vg.Path) string {
	var d strings.Builder
	for _, c := range path {
		switch c.Type {
		case vg.MoveComp:
			fmt.Fprintf(&d, "M%s %s", short(c.Pos.X), short(s.height-c.Pos.Y))
		case vg.LineComp:
			fmt.Fprintf(&d, "L%s %s", short(c.Pos.X), short(s.height-c.Pos.Y))
		case vg.ArcComp: // Glyphs draw only whole circles, from their right end.
			fmt.Fprintf(&d, "a%[1]s %[1]s 0 1 0-%[2]s 0a%[1]s %[1]s 0 1 0 %[2]s 0", short(c.Radius), short(2*c.Radius))
		case vg.CloseComp:
			d.WriteByte('Z')
		}
	}
	return d.String()
}

// canvasOf returns the svg under any number of cropped canvases.
func canvasOf(c vg.Canvas) *svg {
	switch c := c.(type) {
	case draw.Canvas:
		return canvasOf(c.Canvas)
	case *draw.Canvas:
		return canvasOf(c.Canvas)
	}
	return c.(*svg)
}

// A group is plotters that share a CSS class and a tooltip.
type group struct {
	class, tooltip string
	parts          []plot.Plotter
}

func (g group) Plot(c draw.Canvas, p *plot.Plot) {
	s := canvasOf(c)
	s.b.WriteString("<g")
	if g.class != "" {
		fmt.Fprintf(&s.b, ` class="%s"`, g.class)
	}
	s.b.WriteString(">")
	if g.tooltip != "" {
		fmt.Fprintf(&s.b, "<title>%s</title>", escape(g.tooltip))
	}
	for _, part := range g.parts {
		part.Plot(c, p)
	}
	s.b.WriteString("</g>")
}

// browserText is a text.Handler that only estimates sizes, and leaves the
// choice of font and the alignment to the browser.
type browserText struct{}

func (browserText) Cache() *font.Cache      { return font.DefaultCache }
func (browserText) Lines(s string) []string { return []string{s} }

func (browserText) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: 0.9 * f.Size, Descent: 0.2 * f.Size, Height: 1.1 * f.Size}
}

func (browserText) Box(s string, f font.Font) (width, height, depth vg.Length) {
	return 0.58 * f.Size * vg.Length(output.Width(s)), 0.9 * f.Size, 0.2 * f.Size
}

func (browserText) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	s := canvasOf(c)
	anchor := map[text.XAlignment]string{text.XLeft: "start", text.XCenter: "middle", text.XRight: "end"}[style.XAlign]
	baseline := style.Font.Size * vg.Length(-0.15-float64(style.YAlign))
	fmt.Fprintf(&s.b, `<text transform="translate(%s %s) rotate(%.0f)" y="%s" text-anchor="%s" font-size="%s" fill="%s">%s</text>`,
		short(at.X), short(s.height-at.Y), -style.Rotation*180/math.Pi, short(baseline), anchor, short(style.Font.Size), css(style.Color), escape(txt))
}

// widthOnly is a text.Handler for labels that are not drawn but keep their
// width, so that a chart lines up with one that shows them.
type widthOnly struct{ browserText }

func (widthOnly) Extents(font.Font) font.Extents               { return font.Extents{} }
func (widthOnly) Draw(vg.Canvas, string, text.Style, vg.Point) {}

func (w widthOnly) Box(s string, f font.Font) (width, height, depth vg.Length) {
	width, _, _ = w.browserText.Box(s, f)
	return width, 0, 0
}
