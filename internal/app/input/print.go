package input

import (
	"strconv"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// A textRecord is one line of the JSON output.
type textRecord struct {
	ID     string      `json:"id"`
	Text   string      `json:"text"`
	Labels []string    `json:"labels,omitempty"`
	Target *float64    `json:"target,omitempty"`
	Fields []textField `json:"fields,omitempty"`
}

type textField struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// PrintHeader writes what comes before the first [Print].
func PrintHeader(s render.Screen) error {
	if s.Format != output.FormatCSV {
		return nil
	}
	return s.Printf("id,text\n")
}

// Print writes a document's text. In a table it stands under its id if named is set.
func Print(s render.Screen, doc corpora.Document, named bool) error {
	if doc.Text == "" {
		doc.Text = vectorText(doc.Vector)
	}
	switch s.Format {
	case output.FormatJSON:
		record := textRecord{ID: doc.ID, Text: doc.Text, Labels: doc.Labels, Target: doc.Target}
		for _, f := range doc.Fields {
			record.Fields = append(record.Fields, textField(f))
		}
		return output.JSON(s.W, record)
	case output.FormatCSV:
		return s.Printf("%s,%s\n", output.AppendCSV(nil, doc.ID), output.AppendCSV(nil, doc.Text))
	}
	heading := ""
	if named {
		heading = "==> " + output.Line(doc.ID) + " <==\n"
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(doc.Text)
	return s.Printf("%s%s\n", heading, output.Lines(strings.TrimSuffix(text, "\n")))
}

// vectorText spells a numeric row as a LIBSVM file does.
func vectorText(vector []corpora.Component) string {
	pairs := make([]string, len(vector))
	for i, c := range vector {
		pairs[i] = strconv.Itoa(c.Index) + ":" + strconv.FormatFloat(c.Value, 'g', -1, 64)
	}
	return strings.Join(pairs, " ")
}
