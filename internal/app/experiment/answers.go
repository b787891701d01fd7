package experiment

import (
	"io"
	"strconv"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// writeAnswers writes a CSV row for each test document.
func writeAnswers(w io.Writer, docs []corpora.Document, answers []report.Answer) error {
	table := output.NewTable("id", "truth", "label", "confidence", "right", "reason")
	for i, a := range answers {
		label := a.Given.Label
		if a.Given.Labels != nil {
			label = strings.Join(a.Given.Labels, ";")
		}
		table.Add(output.Text(docs[i].ID), output.Text(strings.Join(docs[i].Labels, ";")), output.Text(label),
			output.Float(a.Confidence, 0), output.Text(strconv.FormatBool(a.Exact)), output.Text(string(a.Given.Reason)))
	}
	return table.Write(w, output.FormatCSV)
}
