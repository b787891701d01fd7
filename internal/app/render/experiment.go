package render

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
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
		writeRanking(&text, d, experiment.MetricNamed(results.Config.Metric), dir)
	}
	return s.printf("%sReport: %s\n", &text, output.Line(filepath.Join(dir, "report.html")))
}

func writeRanking(text *strings.Builder, d experiment.DataSet, metric experiment.Metric, dir string) {
	legend, columns := "p: paired test against the winner", []string{"accuracy", "macro-F1", "p", "learner", "kernel"}
	seeds := d.Ranking[0].Spread != nil
	own := seeds || !metric.AlwaysShown() // The metric has a column of its own.
	if own {
		columns = slices.Insert(columns, 0, "by "+metric.Name)
	}
	if seeds {
		legend += "; ±: standard deviation over the seeds"
	}
	table := output.NewTable(columns...)
	table.Indent = "  "
	add := func(shown string, cells ...output.Cell) {
		if own {
			cells = slices.Insert(cells, 0, output.Text(shown))
		}
		table.Add(cells...)
	}
	for i, r := range d.Ranking {
		p := output.Number(r.P, report.PValue(r.P))
		if i == 0 {
			p = output.Cell{}
		}
		add(r.Shown(metric), output.Percent(r.Accuracy), output.Float(r.MacroF1, 3), p, output.Text(r.Method()), output.Text(r.Kernel))
	}
	w, b := d.Winner, d.Baseline
	add("", output.Percent(b.Validation.Accuracy), output.Float(b.Validation.MacroF1, 3), output.Cell{},
		output.Text("baseline"), output.Text(fmt.Sprintf("always %q, the largest class", b.Label)))
	fmt.Fprintf(text, "%s, on validation data (%s)\n%s\n", d.Name, legend, table)
	fmt.Fprintf(text, "Winner: %s\nTest:   %s right (%s to %s) of %s, macro-F1 %.3f",
		output.Line(w.String()), output.Share(w.Accuracy), output.Share(w.Interval.Low), output.Share(w.Interval.High),
		output.Count(d.Test.Documents, "document"), w.MacroF1)
	if value := metric.Of(w.Scores); !metric.AlwaysShown() && !math.IsNaN(value) {
		fmt.Fprintf(text, ", %s %.3f", metric.Name, value)
	}
	fmt.Fprintf(text, "\n        The baseline gets %s. Each answer is in %s\nModel:  %s (%s)\n\n", output.Share(b.Test.Accuracy),
		output.Line(filepath.Join(dir, w.Answers)), output.Line(filepath.Join(dir, w.Model)), output.Size(w.Bytes))
}
