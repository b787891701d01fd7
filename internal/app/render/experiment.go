package render

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/internal/app/experiment"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// Experiment writes the results of an experiment whose files are in dir.
func (s Screen) Experiment(results *experiment.Results, dir string) error {
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, results)
	case output.FormatCSV:
		return results.WriteCSV(s.W)
	}
	var text strings.Builder
	for _, d := range results.DataSets {
		writeRanking(&text, d, dir)
	}
	return s.printf("%sReport: %s\n", &text, output.Line(filepath.Join(dir, "report.html")))
}

func writeRanking(text *strings.Builder, d experiment.DataSet, dir string) {
	table := output.NewTable("accuracy", "macro-F1", "p", "learner", "kernel")
	table.Indent = "  "
	for i, r := range d.Ranking {
		p := output.Number(r.P, report.PValue(r.P))
		if i == 0 {
			p = output.Cell{}
		}
		table.Add(output.Percent(r.Accuracy), output.Float(r.MacroF1, 3), p, output.Text(r.Method()), output.Text(r.Kernel))
	}
	w := d.Winner
	fmt.Fprintf(text, "%s, on validation data (p: paired test against the winner)\n%s\n", d.Name, table)
	fmt.Fprintf(text, "Winner: %s\nTest:   %s right (%s to %s) of %s, macro-F1 %.3f\nModel:  %s (%s)\n\n",
		output.Line(w.String()), output.Share(w.Accuracy), output.Share(w.Interval.Low), output.Share(w.Interval.High),
		output.Count(d.Test.Documents, "document"), w.MacroF1,
		output.Line(filepath.Join(dir, w.Model)), output.Size(w.Bytes))
}
