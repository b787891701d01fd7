package render

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/base/output"
)

// ExplanationOptions say how much of an explanation a table shows.
type ExplanationOptions struct {
	// Top is the number of n-grams on each side.
	Top int
	// Whole shows all of a long text, not only what surrounds the marks.
	Whole bool
}

type explanation struct{ explain.Explanation }

// Explanation writes the explanation of one document, the first or a later one.
func (s Screen) Explanation(found explain.Explanation, opts ExplanationOptions, first bool) error {
	e := explanation{found}
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, found)
	case output.FormatCSV:
		return s.table(e.rows(first))
	}
	var text strings.Builder
	if !first {
		text.WriteString("\n\n")
	}
	text.WriteString(e.facts().String())
	if e.Reason == "" {
		layout := explain.LayOut(e.Document, e.Parts)
		fmt.Fprintf(&text, "%s\n%s", e.markedText(layout, s.markStyle(), opts), e.sides(layout.Phrases(), opts.Top))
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
	return s.printf("%s", &text)
}

func (e explanation) facts() facts {
	f := newFacts()
	f.add("Document", "%s", e.ID)
	if e.Reason != "" {
		f.add("Answer", "none (%s)", strings.ReplaceAll(e.Reason, "_", " "))
		return f
	}
	if v := e.Estimate; v != nil {
		f.add("Value", "%s, and with 90%% certainty from %s to %s", e.amount(v.Value), e.amount(v.Low), e.amount(v.High))
		f.add("Sum", "bias %s, and %s from %s", e.amount(e.Bias), e.share(e.Score-e.Bias), output.Count(len(e.Parts), e.kind()))
		return f
	}
	best, second := e.Ranking[0], e.Ranking[min(1, len(e.Ranking)-1)]
	if len(e.Labels) > 1 {
		f.add("Answer", "%s (%s), and also %s", best.Label, output.Share(best.Confidence), strings.Join(e.Labels[1:], ", "))
	} else {
		f.add("Answer", "%s (%s), ahead of %s (%s)", best.Label, output.Share(best.Confidence), second.Label, output.Share(second.Confidence))
	}
	f.add("Score", "%+.3f for %s: bias %+.3f, and %+.3f from %s",
		e.Score, *e.Label, e.Bias, e.Score-e.Bias, output.Count(len(e.Parts), e.kind()))
	return f
}

// amount words a regression's value, finely enough for one n-gram's part in it.
func (e explanation) amount(x float64) string { return output.Amount(x, (e.High-e.Low)/4) }

// share words a part of the score, with its sign.
func (e explanation) share(x float64) string {
	switch {
	case e.Estimate == nil:
		return fmt.Sprintf("%+.3f", x)
	case x < 0:
		return e.amount(x)
	}
	return "+" + e.amount(x)
}

func (s Screen) markStyle() explain.Style {
	// A Windows console shows escape codes as text unless it is asked not to.
	if s.Columns > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && runtime.GOOS != "windows" {
		return explain.Colour
	}
	return explain.Brackets
}

// kindOf names what a contribution is.
func kindOf(c classifier.Contribution) string {
	switch {
	case c.SupportVector:
		return "support vector"
	case len(c.Spans) == 0:
		return "coordinate"
	}
	return "n-gram"
}

// kind names what all the contributions are. N-grams and coordinates together are features.
func (e explanation) kind() string {
	switch {
	case len(e.Parts) == 0:
		return "n-gram"
	case slices.ContainsFunc(e.Parts, func(c classifier.Contribution) bool { return kindOf(c) != kindOf(e.Parts[0]) }):
		return "feature"
	}
	return kindOf(e.Parts[0])
}

// markedText returns the text and each field that counted, with marks.
func (e explanation) markedText(layout explain.Layout, style explain.Style, opts ExplanationOptions) string {
	var out strings.Builder
	for _, field := range layout.Fields() {
		text, heading := explain.FieldText(e.Document, field), ""
		if field != "" {
			heading = output.Line(field) + ": "
		}
		reach := 60
		if opts.Whole || len(text) < 1000 {
			reach = 0
		}
		marked := style.Render(text, layout.Words(field, 2*opts.Top), reach)
		fmt.Fprintf(&out, "\n  %s%s\n", heading, strings.ReplaceAll(marked, "\n", "\n  "))
	}
	return out.String()
}

// sides sets the top contributions for the label beside those against it.
func (e explanation) sides(merged []explain.Phrase, top int) *output.Table {
	mixed := e.kind() == "feature"
	cells := func(p explain.Phrase, shown bool) []output.Cell {
		if !shown {
			return make([]output.Cell, 2)
		}
		if p.InText {
			p.Text = describeGram(p.Field, output.Excerpt(p.Text, 40))
		} else if mixed {
			p.Text = "coordinate " + p.Text
		}
		return []output.Cell{output.Text(p.Text), output.Number(p.Value, e.share(p.Value))}
	}
	table := output.NewTable("for", "", "", "against", "")
	if e.Estimate != nil {
		table = output.NewTable("higher", "", "", "lower", "")
	}
	for i := range min(top, len(merged)) {
		pro, con := merged[i], merged[len(merged)-1-i]
		if pro.Value > 0 || con.Value < 0 {
			table.Add(slices.Concat(cells(pro, pro.Value > 0), make([]output.Cell, 1), cells(con, con.Value < 0))...)
		}
	}
	return table
}

// rows returns the bias and each contribution, for CSV.
func (e explanation) rows(withHeader bool) *output.Table {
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
