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
		write := writeRanking
		if d.Winner.RMSE != nil {
			write = writeValueRanking
		}
		write(&text, d, experiment.MetricNamed(results.Config.Metric), dir)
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

// writeValueRanking is writeRanking for a regression.
func writeValueRanking(text *strings.Builder, d experiment.DataSet, metric experiment.Metric, dir string) {
	w, b := d.Winner, d.Baseline
	amount := func(x float64) output.Cell { return output.Number(x, output.Amount(x, b.Validation.RMSE)) }
	table := output.NewTable("RMSE", "MAE", "Pearson", "Spearman", "p", "learner", "kernel")
	table.Indent = "  "
	for i, r := range d.Ranking {
		var p output.Cell
		if i > 0 {
			p = output.Number(r.P, report.PValue(r.P))
		}
		table.Add(amount(*r.RMSE), amount(*r.MAE), output.Float(*r.Pearson, 3), output.Float(*r.Spearman, 3), p, output.Text(r.Method()), output.Text(r.Kernel))
	}
	var none output.Cell
	table.Add(amount(b.Validation.RMSE), amount(b.Validation.MAE), none, none, none, output.Text("baseline"), output.Text("always the mean"))
	fmt.Fprintf(text, "%s, by %s on validation data (p: paired test against the winner)\n%s\n", d.Name, metric.Name, table)
	fmt.Fprintf(text, "Winner: %s\nTest:   RMSE %s and Pearson %.3f on %s, of which the interval holds %s\n", output.Line(w.String()),
		output.Amount(*w.RMSE, b.Test.RMSE), *w.Pearson, output.Count(d.Test.Documents, "document"), output.Share(*w.Coverage))
	fmt.Fprintf(text, "        The baseline gets %s. Each answer is in %s\nModel:  %s (%s)\n\n", output.Amount(b.Test.RMSE, b.Test.RMSE),
		output.Line(filepath.Join(dir, w.Answers)), output.Line(filepath.Join(dir, w.Model)), output.Size(w.Bytes))
}
