package train

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

// ClassOf returns the name in a class line, or "" if it has none.
func ClassOf(line string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(line)+" ", ": ")
	return norm.NFC.String(strings.TrimSpace(name))
}

// named returns the job's class lines as documents. A line is a name, or a name, a
// colon, a space and a description. Its text is the line, with underscores as spaces.
func (job Job) named() (docs []document.Document, err error) {
	for i, line := range job.Classes {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		name := ClassOf(line)
		if name == "" {
			return nil, setting.Errorf("line %d of %v has no name before its colon", i+1, setting.Classes)
		}
		doc := document.Document{ID: "the class " + name, Key: name, Text: strings.ReplaceAll(line, "_", " "), Labels: []string{name}}
		docs = append(docs, job.Schema.Fill(doc))
	}
	return docs, nil
}
