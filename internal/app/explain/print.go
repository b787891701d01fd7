package explain

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// Print writes the explanation of one document, the first or a later one. A table
// has the top n-grams of each side, and of a long text, unless it is to be whole,
// only what surrounds the marks.
func (e Explanation) Print(s render.Screen, top int, whole, first bool) error {
	rows := func() *output.Table { return e.rows(first) }
	return render.Print(s, e, rows, func() string { return e.text(markStyle(s), top, whole, first) })
}

func (e Explanation) text(style Style, top int, whole, first bool) string {
	var text strings.Builder
	if !first {
		text.WriteString("\n\n")
	}
	text.WriteString(e.facts().String())
	if e.Reason == "" {
		fmt.Fprintf(&text, "%s\n%s", e.markedText(style, top, whole), e.sides())
	}
	if len(e.Similar) > 0 {
		text.WriteString("\nMost similar documents, by cosine\n")
	}
	for _, d := range e.Similar {
		name := d.ID
		if len(d.Labels) > 0 {
			name += " (" + strings.Join(d.Labels, ", ") + ")"
		}
		if d.Target != nil {
			name += fmt.Sprintf(" (%g)", *d.Target)
		}
		fmt.Fprintf(&text, "%.3f  %s\n       %s\n", d.Similarity, output.Line(name), output.Excerpt(d.Excerpt, 72))
	}
	return text.String()
}

func (e Explanation) facts() *render.Facts {
	f := new(render.Facts)
	f.Add("Document", "%s", e.ID)
	if e.Reason != "" {
		f.Add("Answer", "none (%s)", strings.ReplaceAll(e.Reason, "_", " "))
		return f
	}
	if e.Unfamiliar {
		f.Add("Doubt", "it is unfamiliar: unlike the training documents, so under a threshold it gets no answer")
	}
	if v := e.Estimate; v != nil {
		f.Add("Value", "%s, and with 90%% certainty from %s to %s", e.amount(v.Value), e.amount(v.Low), e.amount(v.High))
		f.Add("Sum", "bias %s, %s", e.amount(e.Bias), e.sources())
		return f
	}
	best, second := e.Ranking[0], e.Ranking[min(1, len(e.Ranking)-1)]
	if len(e.Labels) > 1 {
		var each []string
		for _, label := range e.Labels {
			each = append(each, fmt.Sprintf("%s (%s)", label, output.Share(e.confidenceOf(label))))
		}
		f.Add("Answer", "%s, and also %s", each[0], strings.Join(each[1:], ", "))
	} else {
		f.Add("Answer", "%s (%s), ahead of %s (%s)", best.Label, output.Share(best.Confidence), second.Label, output.Share(second.Confidence))
	}
	f.Add("Score", "%+.3f for %s: bias %+.3f, %s", e.Score, *e.Label, e.Bias, e.sources())
	return f
}

// sources says what makes up the score, beside the bias. An encoder stands apart.
func (e Explanation) sources() (text string) {
	rest := e.Score - e.Bias
	for _, c := range e.Parts {
		if c.Encoder {
			text, rest = text+fmt.Sprintf("%s from the encoder %q%s, ", e.share(c.Value), c.Text, inField(c.Field)), rest-c.Value
		}
	}
	e.Parts = slices.DeleteFunc(slices.Clone(e.Parts), func(c classifier.Contribution) bool { return c.Encoder })
	if len(e.Parts) == 0 && text != "" {
		return strings.TrimSuffix(text, ", ")
	}
	return fmt.Sprintf("%sand %s from %s", text, e.share(rest), output.Count(len(e.Parts), e.kind()))
}

func inField(field string) string {
	if field == "" {
		return ""
	}
	return fmt.Sprintf(" in %q", field)
}

// amount words a regression's value, finely enough for one n-gram's part in it.
func (e Explanation) amount(x float64) string { return output.Amount(x, (e.High-e.Low)/4) }

// share words a part of the score, with its sign.
func (e Explanation) share(x float64) string {
	switch {
	case e.Estimate == nil:
		return fmt.Sprintf("%+.3f", x)
	case x < 0:
		return e.amount(x)
	}
	return "+" + e.amount(x)
}

func markStyle(s render.Screen) Style {
	// A Windows console shows escape codes as text unless it is asked not to.
	if s.Columns > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && runtime.GOOS != "windows" {
		return Colour
	}
	return Brackets
}

// kindOf names what a contribution is.
func kindOf(c classifier.Contribution) string {
	switch {
	case c.SupportVector:
		return "support vector"
	case c.Encoder:
		return "encoder"
	case len(c.Spans) == 0:
		return "coordinate"
	}
	return "n-gram"
}

// kind names what all the contributions are. N-grams and coordinates together are features.
func (e Explanation) kind() string {
	switch {
	case len(e.Parts) == 0:
		return "n-gram"
	case slices.ContainsFunc(e.Parts, func(c classifier.Contribution) bool { return kindOf(c) != kindOf(e.Parts[0]) }):
		return "feature"
	}
	return kindOf(e.Parts[0])
}

// markedText returns the text and each field that counted, with marks.
func (e Explanation) markedText(style Style, top int, whole bool) string {
	var out strings.Builder
	for _, field := range e.layout.Fields() {
		text, heading := FieldText(e.Document, field), ""
		if field != "" {
			heading = output.Line(field) + ": "
		}
		reach := 60
		if whole || len(text) < 1000 {
			reach = 0
		}
		marked := style.Render(text, e.layout.Words(field, 2*top), reach)
		fmt.Fprintf(&out, "\n  %s%s\n", heading, strings.ReplaceAll(marked, "\n", "\n  "))
	}
	return out.String()
}

// sides sets the top contributions for the label beside those against it.
func (e Explanation) sides() *output.Table {
	mixed := e.kind() == "feature"
	cells := func(side []Phrase, i int) []output.Cell {
		if i >= len(side) {
			return make([]output.Cell, 2)
		}
		p := side[i]
		if p.Kind == "" {
			p.Text = Quote(p.Field, output.Excerpt(p.Text, 40))
		} else if mixed || p.Kind == "encoder" {
			p.Text = p.Kind + " " + p.Text + inField(p.Field)
		}
		return []output.Cell{output.Text(p.Text), output.Number(p.Value, e.share(p.Value))}
	}
	table := output.NewTable("for", "", "", "against", "")
	if e.Estimate != nil {
		table = output.NewTable("higher", "", "", "lower", "")
	}
	for i := range max(len(e.For), len(e.Against)) {
		table.Add(slices.Concat(cells(e.For, i), make([]output.Cell, 1), cells(e.Against, i))...)
	}
	return table
}

// rows returns the bias and each contribution, for CSV.
func (e Explanation) rows(withHeader bool) *output.Table {
	table := output.NewTable()
	if withHeader {
		table = output.NewTable("id", "label", "kind", "field", "text", "value")
	}
	id, none := output.Text(e.ID), output.Cell{}
	if e.Reason != "" {
		table.Add(id, none, output.Text(e.Reason), none, none, none)
		return table
	}
	label := none
	if e.Label != nil {
		label = output.Text(*e.Label)
	}
	table.Add(id, label, output.Text("bias"), none, none, output.Float(e.Bias, 3))
	for _, c := range e.Parts {
		table.Add(id, label, output.Text(kindOf(c)), output.Text(c.Field), output.Text(c.Text), output.Float(c.Value, 3))
	}
	return table
}

// Quote shows an n-gram, which may hold spaces and punctuation, with its field.
func Quote(field, text string) string {
	if field != "" {
		field += ":"
	}
	return field + `"` + text + `"`
}
