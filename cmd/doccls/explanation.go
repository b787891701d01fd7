package main

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/base/output"
)

// An explanation is what explain says about one document.
type explanation struct {
	ID            string            `json:"id"`
	Label         *string           `json:"label"`
	Reason        string            `json:"reason,omitempty"`
	Confidence    float64           `json:"confidence"`
	Score         float64           `json:"score"`
	Bias          float64           `json:"bias"`
	Contributions []contribution    `json:"contributions"`
	Similar       []similarDocument `json:"similar,omitempty"`

	doc     corpora.Document
	labels  []string // of a multi-label answer
	ranking []classifier.Candidate
	parts   []classifier.Contribution
}

type contribution struct {
	Text          string   `json:"text"`
	Field         string   `json:"field,omitempty"`
	Spans         [][2]int `json:"spans,omitempty"`
	SupportVector bool     `json:"support_vector,omitempty"`
	Value         float64  `json:"value"`
}

type similarDocument struct {
	ID         string   `json:"id"`
	Labels     []string `json:"labels"`
	Similarity float64  `json:"similarity"`
	Excerpt    string   `json:"excerpt"`
}

func (e explanation) write(app *app, opts *explainOptions, first bool) error {
	switch app.format {
	case output.FormatJSON:
		return output.JSON(app.stdout, e)
	case output.FormatCSV:
		return e.rows(first).Write(app.stdout, app.format)
	}
	if !first {
		app.printf("\n\n")
	}
	f := newFacts()
	f.add("Document", "%s", e.ID)
	if e.Label == nil {
		f.add("Answer", "none (%s)", strings.ReplaceAll(e.Reason, "_", " "))
		return f.Write(app.stdout, app.format)
	}
	best, second := e.ranking[0], e.ranking[min(1, len(e.ranking)-1)]
	if len(e.labels) > 1 {
		f.add("Answer", "%s (%s), and also %s", best.Label, output.Share(best.Confidence), strings.Join(e.labels[1:], ", "))
	} else {
		f.add("Answer", "%s (%s), ahead of %s (%s)", best.Label, output.Share(best.Confidence), second.Label, output.Share(second.Confidence))
	}
	f.add("Score", "%+.3f for %s: bias %+.3f, and %+.3f from %s", e.Score, *e.Label, e.Bias, e.Score-e.Bias, output.Count(len(e.parts), e.kind()))
	app.printf("%s%s\n%s", f, e.markedText(app, opts), e.sides(opts.top))
	if len(e.Similar) > 0 {
		app.printf("\nMost similar documents, by cosine\n")
	}
	for _, d := range e.Similar {
		app.printf("%.3f  %s (%s)\n       %s\n", d.Similarity, output.Line(d.ID), output.Line(strings.Join(d.Labels, ", ")), output.Excerpt(d.Excerpt, 72))
	}
	return app.stdout.err
}

// kind names what the contributions are.
func (e explanation) kind() string {
	switch {
	case len(e.parts) > 0 && e.parts[0].SupportVector:
		return "support vector"
	case len(e.parts) > 0 && len(e.parts[0].Spans) == 0:
		return "coordinate"
	}
	return "n-gram"
}

// markedText returns the text and each field that counted, with marks.
func (e explanation) markedText(app *app, opts *explainOptions) string {
	style := explain.Brackets
	// A Windows console shows escape codes as text unless it is asked not to.
	if app.stdout.columns > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && runtime.GOOS != "windows" {
		style = explain.Colour
	}
	byField := map[string][]classifier.Contribution{}
	for _, c := range e.parts {
		if len(c.Spans) > 0 {
			byField[c.Field] = append(byField[c.Field], c)
		}
	}
	var out strings.Builder
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		text, heading := explain.FieldText(e.doc, field), ""
		if field != "" {
			heading = output.Line(field) + ": "
		}
		reach := 60
		if opts.whole || len(text) < 1000 {
			reach = 0
		}
		marked := style.Render(text, explain.Words(text, byField[field], 2*opts.top), reach)
		fmt.Fprintf(&out, "\n  %s%s\n", heading, strings.ReplaceAll(marked, "\n", "\n  "))
	}
	return out.String()
}

// sides sets the top contributions for the label beside those against it.
func (e explanation) sides(top int) *output.Table {
	merged := explain.Phrases(e.doc, e.parts)
	cells := func(p explain.Phrase, shown bool) []output.Cell {
		if !shown {
			return make([]output.Cell, 2)
		}
		if e.kind() == "n-gram" {
			p.Text = describeGram(p.Field, output.Excerpt(p.Text, 40))
		}
		return []output.Cell{output.Text(p.Text), output.Number(p.Value, fmt.Sprintf("%+.3f", p.Value))}
	}
	table := output.NewTable("for", "", "", "against", "")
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
	if e.Label == nil {
		table.Add(id, none, output.Text(e.Reason), none, none, none)
		return table
	}
	label := output.Text(*e.Label)
	table.Add(id, label, output.Text("bias"), none, none, output.Float(e.Bias, 3))
	for _, c := range e.parts {
		table.Add(id, label, output.Text(e.kind()), output.Text(c.Field), output.Text(c.Text), output.Float(c.Value, 3))
	}
	return table
}
