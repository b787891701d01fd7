package render

import (
	"bytes"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

// Suggestions writes classify's row for each document, and its text.
func (s Screen) Suggestions(info classifier.Info, suggestions []classifier.Suggestion) error {
	rows := NewWriter(s.W, s.Format, info.Labels, info.MultiLabel, 0).layout
	b := rows.header(nil)
	if s.Format == output.FormatCSV {
		b = append(bytes.TrimSuffix(b, []byte("\n")), ",text\n"...)
	}
	for _, suggestion := range suggestions {
		b = rows.row(b, &classifier.Decision{Result: classifier.Result{ID: suggestion.Document.ID, Answer: suggestion.Answer}})
		b = s.appendText(b, suggestion.Document.Text)
	}
	_, err := s.W.Write(b)
	return err
}

// appendText adds a text to the row that ends b. A table shows its start on a line of its own.
func (s Screen) appendText(b []byte, text string) []byte {
	switch s.Format {
	case output.FormatJSON:
		b = append(bytes.TrimSuffix(b, []byte("}\n")), `,"text":`...)
		return append(output.AppendJSONString(b, text), "}\n"...)
	case output.FormatCSV:
		b = append(bytes.TrimSuffix(b, []byte("\n")), ',')
		return append(output.AppendCSV(b, text), '\n')
	default:
		const indent = "    "
		width := 200
		if s.Columns > 0 {
			width = max(20, s.Columns-len(indent))
		}
		return append(b, indent+output.Excerpt(text, width)+"\n"...)
	}
}
