package experiment

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// Print writes the results of an experiment whose files are in dir.
func (r *Results) Print(s render.Screen, dir string) error {
	return render.Print(s, r, r.table, func() string { return r.text(dir) })
}

func (r *Results) text(dir string) string {
	var text strings.Builder
	for _, d := range r.DataSets {
		write := writeRanking
		if d.Winner.RMSE != nil {
			write = writeValueRanking
		}
		write(&text, d, metricNamed(r.Config.Metric), dir)
	}
	return fmt.Sprintf("%sReport: %s\n", &text, output.Line(filepath.Join(dir, "report.html")))
}

func writeRanking(text *strings.Builder, d DataSet, metric Metric, dir string) {
	legend, columns := "p: paired test against the winner", []string{"accuracy", "macro-F1", "p", "learner", "kernel"}
	seeds := d.Ranking[0].Spread != nil
	own := seeds || !metric.alwaysShown() // The metric has a column of its own.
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
		p := output.Number(r.P, output.PValue(r.P))
		if i == 0 {
			p = output.Cell{}
		}
		add(r.shown(metric), output.Percent(r.Accuracy), output.Float(r.MacroF1, 3), p, output.Text(r.Method()), output.Text(r.Kernel))
	}
	w, b := d.Winner, d.Baseline
	add("", output.Percent(b.Validation.Accuracy), output.Float(b.Validation.MacroF1, 3), output.Cell{},
		output.Text("baseline"), output.Text(fmt.Sprintf("always %q, the largest class", b.Label)))
	fmt.Fprintf(text, "%s, on validation data (%s)\n%s\n", d.Name, legend, table)
	fmt.Fprintf(text, "Winner: %s\nTest:   %s right (%s to %s) of %s, macro-F1 %.3f",
		d.choice(), output.Share(w.Accuracy), output.Share(w.Interval.Low), output.Share(w.Interval.High),
		output.Count(d.Test.Documents, "document"), w.MacroF1)
	if value := metric.Of(w.Scores); !metric.alwaysShown() && !math.IsNaN(value) {
		fmt.Fprintf(text, ", %s %.3f", metric.Name, value)
	}
	for _, note := range w.notes {
		fmt.Fprintf(text, "\n        %s", output.Line(note))
	}
	fmt.Fprintf(text, "\n        The baseline gets %s. %s", output.Share(b.Test.Accuracy), w.files(dir))
}

// writeValueRanking is writeRanking for a regression.
func writeValueRanking(text *strings.Builder, d DataSet, metric Metric, dir string) {
	w, b := d.Winner, d.Baseline
	amount := func(x float64) output.Cell { return output.Number(x, output.Amount(x, b.Validation.RMSE)) }
	table := output.NewTable("RMSE", "MAE", "Pearson", "Spearman", "p", "learner", "kernel")
	table.Indent = "  "
	for i, r := range d.Ranking {
		var p output.Cell
		if i > 0 {
			p = output.Number(r.P, output.PValue(r.P))
		}
		table.Add(amount(*r.RMSE), amount(*r.MAE), output.Float(*r.Pearson, 3), output.Float(*r.Spearman, 3), p, output.Text(r.Method()), output.Text(r.Kernel))
	}
	var none output.Cell
	table.Add(amount(b.Validation.RMSE), amount(b.Validation.MAE), none, none, none, output.Text("baseline"), output.Text("always the mean"))
	fmt.Fprintf(text, "%s, by %s on validation data (p: paired test against the winner)\n%s\n", d.Name, metric.Name, table)
	fmt.Fprintf(text, "Winner: %s\nTest:   RMSE %s and Pearson %.3f on %s, of which the interval holds %s\n", d.choice(),
		output.Amount(*w.RMSE, b.Test.RMSE), *w.Pearson, output.Count(d.Test.Documents, "document"), output.Share(*w.Coverage))
	fmt.Fprintf(text, "        The baseline gets %s. %s", output.Amount(b.Test.RMSE, b.Test.RMSE), w.files(dir))
}

// choice names the winner, and the rivals that may be as good.
func (d DataSet) choice() string {
	var rivals []string
	for _, r := range d.Ranking[1:] {
		if r.P >= evaluate.Significance {
			rivals = append(rivals, r.String())
		}
	}
	if len(rivals) == 0 {
		return output.Line(d.Winner.String())
	}
	return fmt.Sprintf("%s\n        The validation data cannot tell it from %s.", output.Line(d.Winner.String()), output.Some(rivals))
}

// files says where the answers and the model are, and how to train that again.
func (w Winner) files(dir string) string {
	return fmt.Sprintf("Each answer is in %s\nModel:  %s (%s). This trains the same bytes:\n        %s\n\n",
		output.Line(filepath.Join(dir, w.Answers)), output.Line(filepath.Join(dir, w.Model)), output.Size(w.Bytes), w.Command)
}
