package answers

import (
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// PrintSuggestions writes classify's row for each document, and its text. So that the
// rows can be trained on, JSON and CSV also have the columns that the model reads,
// and an empty one for each that its labels came from.
func PrintSuggestions(s render.Screen, model *classifier.Model, suggestions []classifier.Suggestion) error {
	w, _ := NewWriter(s, model.Info(), Columns{}) // With no columns, none can clash.
	expected := model.Expected()
	for _, name := range slices.Concat(expected.Labels, []string{"text"}, expected.Text, expected.Fields, []string{expected.Vector}) {
		isTaken := slices.ContainsFunc(w.taken, func(other string) bool { return strings.EqualFold(name, other) })
		if name != "" && !isTaken && s.Format != output.FormatTable {
			w.taken, w.named = append(w.taken, name), append(w.named, kept{name, name})
		}
	}
	const indent = "    "
	width := 200
	if s.Columns > 0 {
		width = max(20, s.Columns-len(indent))
	}
	w.begin()
	for _, suggestion := range suggestions {
		doc := suggestion.Document
		w.cells = w.cells[:0]
		for _, k := range w.named {
			w.cells = append(w.cells, cellOf(doc, k.name, expected))
		}
		w.row(&decision{ID: doc.ID, Answer: suggestion.Answer})
		if s.Format == output.FormatTable {
			w.buffer = append(w.buffer, indent+output.Excerpt(doc.Text, width)+"\n"...)
		}
	}
	return w.Flush()
}

// cellOf returns what a table held in the column that a document was read from.
func cellOf(doc corpora.Document, name string, expected *corpora.Expected) corpora.Cell {
	text, isField := doc.Field(name)
	switch {
	case strings.EqualFold(name, "text"), !isField && slices.Contains(expected.Text, name):
		text = doc.Text
	case slices.Contains(expected.Labels, name):
		text = ""
	case name == expected.Vector:
		var numbers []string
		for _, c := range doc.Vector {
			numbers = append(numbers, string(output.AppendJSONNumber(nil, c.Value)))
		}
		return corpora.Cell{Name: name, Value: "[" + strings.Join(numbers, ",") + "]", JSON: true}
	}
	return corpora.Cell{Name: name, Value: text}
}
