package corpora

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/labellog"
)

// labelLog emits what the answers of "doccls label" come to: each labelled
// document once, with its last label. The file has no columns to be named.
func (s *scan) labelLog(c *content) error {
	if s.Copy != nil {
		return errors.New(`the lines of "doccls label" correct one another, so they cannot be copied one by one`)
	}
	log, end, err := labellog.Read(c.buffer)
	if err != nil {
		return err
	}
	if end.Torn {
		s.warn(c.id, errors.New("the last line was cut short, and is left out"))
	}
	answers := slices.DeleteFunc(log.Answers, func(a *labellog.Answer) bool { return a.Skip })
	return s.rows(c, func() (Document, error) {
		if len(answers) == 0 {
			return Document{}, io.EOF
		}
		a := answers[0]
		answers = answers[1:]
		d := Document{ID: a.ID, Text: a.Text, Labels: []string{a.Label}}
		for _, f := range a.Fields {
			d.Fields = append(d.Fields, Field(f))
		}
		d.Text = s.namedText(d)
		if s.Cells {
			c.record.Cells = []Cell{{Name: "id", Value: a.ID}, {Name: "label", Value: a.Label}, {Name: "text", Value: a.Text}}
		}
		return d, nil
	})
}

// namedText joins the fields that the caller has named as text columns. Unless d
// has them all, it returns d's own text.
func (s *scan) namedText(d Document) string {
	var parts []string
	for _, name := range s.schema.Text {
		part, ok := d.Field(name)
		if !ok {
			return d.Text
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return d.Text
	}
	return strings.Join(parts, "\n")
}
