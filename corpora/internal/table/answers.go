package table

import (
	"cmp"
	"errors"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/document/labellog"
)

// readAnswers emits what the answers of "doccls label" come to: each labelled
// document once, with its last label. The file has no columns to be named.
func readAnswers(t *table) error {
	if t.Records {
		return errors.New(`the lines of "doccls label" correct one another, so they cannot be copied one by one`)
	}
	log, end, err := labellog.Read(t.file)
	if err != nil {
		return err
	}
	if end.Torn {
		t.warn(errors.New("the last line was cut short, and is left out"))
	}
	for _, a := range log.Answers {
		if a.Skip {
			continue
		}
		d := document.Document{ID: a.ID, Labels: []string{a.Label}}
		for _, f := range a.Fields {
			d.Fields = append(d.Fields, document.Field(f))
		}
		d.Text = cmp.Or(namedText(d, t.Schema.Text), a.Text)
		if t.Cells {
			t.record.Cells = []document.Cell{{Name: "id", Value: a.ID}, {Name: "label", Value: a.Label}, {Name: "text", Value: a.Text}}
		}
		if err := t.put(d, 0, nil); err != nil {
			return err
		}
	}
	return nil
}

// namedText joins the fields with these names, if d has them all.
func namedText(d document.Document, names []string) string {
	var parts []document.Field
	for _, name := range names {
		part, ok := d.Field(name)
		if !ok {
			return ""
		}
		parts = append(parts, document.Field{Text: part})
	}
	return joined(parts)
}
