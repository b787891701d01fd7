package render

import (
	"bytes"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// Suggestions writes classify's row for each document, and its text. So that the
// rows can be trained on, JSON and CSV also have the columns that the model reads,
// and an empty one for each that its labels came from.
func (s Screen) Suggestions(info classifier.Info, expected *corpora.Expected, suggestions []classifier.Suggestion) error {
	rows := NewWriter(s.W, s.Format, info.Labels, info.MultiLabel, 0).layout
	taken := append(rows.names(), "text")
	add := func(names []string) (added []string) {
		for _, name := range names {
			if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
				taken, added = append(taken, name), append(added, name)
			}
		}
		return added
	}
	blanks, fields := add(expected.Labels), add(slices.Concat(expected.Text, expected.Fields))
	var vectors []string
	if expected.Vector != "" {
		vectors = add([]string{expected.Vector})
	}

	b := rows.header(nil)
	if s.Format == output.FormatCSV {
		b = bytes.TrimSuffix(b, []byte("\n"))
		for _, name := range slices.Concat(blanks, []string{"text"}, fields, vectors) {
			b = output.AppendCSV(append(b, ','), name)
		}
		b = append(b, '\n')
	}
	for _, suggestion := range suggestions {
		doc := suggestion.Document
		b = rows.row(b, &classifier.Decision{Result: classifier.Result{ID: doc.ID, Answer: suggestion.Answer}})
		if s.Format == output.FormatTable {
			b = s.appendExcerpt(b, doc.Text)
			continue
		}
		for _, name := range blanks {
			b = s.appendCell(b, name, "")
		}
		b = s.appendCell(b, "text", doc.Text)
		for _, name := range fields {
			text, ok := doc.Field(name)
			if !ok && slices.Contains(expected.Text, name) {
				text = doc.Text
			}
			b = s.appendCell(b, name, text)
		}
		for _, name := range vectors {
			b = s.appendVector(b, name, doc.Vector)
		}
	}
	_, err := s.W.Write(b)
	return err
}

// appendCell adds a cell to the row of JSON or CSV that ends b.
func (s Screen) appendCell(b []byte, name, text string) []byte {
	if s.Format == output.FormatCSV {
		b = append(bytes.TrimSuffix(b, []byte("\n")), ',')
		return append(output.AppendCSV(b, text), '\n')
	}
	return append(output.AppendJSONString(appendKey(b, name), text), "}\n"...)
}

// appendKey opens the object that ends b again, for one more member.
func appendKey(b []byte, name string) []byte {
	b = append(bytes.TrimSuffix(b, []byte("}\n")), ',')
	return append(output.AppendJSONString(b, name), ':')
}

// appendVector is appendCell for a column's list of numbers.
func (s Screen) appendVector(b []byte, name string, vector []corpora.Component) []byte {
	list := []byte("[")
	for i, c := range vector {
		list = output.AppendJSONNumber(separate(list, i, ","), c.Value)
	}
	list = append(list, ']')
	if s.Format == output.FormatCSV {
		return s.appendCell(b, name, string(list))
	}
	return append(append(appendKey(b, name), list...), "}\n"...)
}

// appendExcerpt shows a text's start on a line of its own.
func (s Screen) appendExcerpt(b []byte, text string) []byte {
	const indent = "    "
	width := 200
	if s.Columns > 0 {
		width = max(20, s.Columns-len(indent))
	}
	return append(b, indent+output.Excerpt(text, width)+"\n"...)
}
