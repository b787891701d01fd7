package evaluate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// Print writes a model's figures on labelled documents.
func (e Evaluation) Print(s render.Screen) error { return render.Print(s, e, e.ClassTable, e.text) }

func (e Evaluation) text() string {
	text := headline(e).String()
	if note := AbsentClasses(e.Metrics); note != "" {
		text += note + "\n"
	}
	text += fmt.Sprintf("\n%s", e.ClassTable())
	if worst := worstConfusions(e.Metrics, 10); worst.Len() > 0 {
		text += fmt.Sprintf("\nWorst confusions\n%s", worst)
	}
	if e.Against != nil {
		text += "\n" + comparison(e)
	}
	return text
}

func headline(e Evaluation) *render.Facts {
	f := new(render.Facts)
	right, rightly := "right", "rightly"
	if e.MultiLabel {
		right, rightly = "with every label right", "with the best label right"
	}
	f.Add("Accuracy", "%s (%s of %s %s)", output.Share(e.Accuracy),
		output.Thousands(int(math.Round(e.Accuracy*float64(e.Documents)))), output.Count(e.Documents, "document"), right)
	addTrainedOn(f, e.TrainedOn)
	if fresh := e.Fresh; fresh != nil {
		f.Add("Without those", "%s %s and macro-F1 %.3f, on %s", output.Share(fresh.Accuracy), right, fresh.MacroF1, output.Count(fresh.Documents, "document"))
	}
	f.Add("F1", "%.3f macro, %.3f micro", e.MacroF1, e.MicroF1)
	if s := e.Metrics.Separation; s != nil {
		of := "on average over the labels"
		if e.PositiveLabel != "" {
			of = fmt.Sprintf("for %q", e.PositiveLabel)
		}
		f.Add("Ranking", "ROC AUC %.3f and average precision %.3f, %s", s.ROCAUC, s.AveragePrecision, of)
	}
	if p, r := e.PrecisionAt, e.RecallAt; len(e.Classes) > 3 {
		f.Add("Best 1, 3, 5", "precision %.3f, %.3f, %.3f; recall %.3f, %.3f, %.3f", p[1], p[3], p[5], r[1], r[3], r[5])
	}
	f.Add("Calibration", "confidence is off by %.1f points on average (ECE)", 100*e.ECE)
	if a := e.Answered; a != nil {
		at := "with your thresholds" // Each class may have its own.
		if a.MinConfidence > 0 {
			at = fmt.Sprintf("at confidence %.3f or more", a.MinConfidence)
		}
		if a.Documents == 0 {
			f.Add("Answered", "none %s", at)
		} else {
			f.Add("Answered", "%s %s, and %s of those %s", output.Share(a.Coverage), at, output.Share(a.Precision), rightly)
		}
		addHeldBack(f, a.Unfamiliar)
	}
	return f
}

func addTrainedOn(f *render.Facts, share float64) {
	switch {
	case share == 1:
		f.Add("Trained on", "all of these documents, so the figures say nothing about new ones")
	case share > 0:
		f.Add("Trained on", "%s of these documents, which flatters the model", output.Share(share))
	}
}

func addHeldBack(f *render.Facts, unfamiliar int) {
	f.Add("Held back", "%s as unfamiliar", output.Count(unfamiliar, "document"))
}

func comparison(e Evaluation) string {
	a, f := e.Against, new(render.Facts)
	f.Add("Old model", "%s right, macro-F1 %.3f", output.Share(a.Accuracy), a.MacroF1)
	f.Add("New model", "%s right, macro-F1 %.3f", output.Share(e.Accuracy), e.MacroF1)
	named := func(ids []string) string {
		return strings.TrimSuffix(output.Count(len(ids), "document")+": "+output.Some(ids), ": ")
	}
	f.Add("Fixed", "%s", named(a.FixedIDs))
	f.Add("Broken", "%s", named(a.BrokenIDs))
	f.Add("p", "%s (McNemar's exact test)", output.PValue(a.P))
	return fmt.Sprintf("%s%s\n", f, a.Verdict())
}

// ClassTable has a row of figures for each class.
func (e Evaluation) ClassTable() *output.Table {
	table := output.NewTable("label", "precision", "recall", "f1", "support")
	for _, c := range e.Classes {
		table.Add(output.Text(c.Label), output.Percent(c.Precision), output.Percent(c.Recall), output.Float(c.F1, 3), output.Int(c.Support))
	}
	return table
}

// worstConfusions lists the n largest counts off the diagonal.
func worstConfusions(all classifier.Metrics, n int) *output.Table {
	mistakes := slices.DeleteFunc(slices.Clone(all.Confusions), func(p metrics.Confusion) bool { return p.Truth == p.Answer })
	slices.SortStableFunc(mistakes, func(a, b metrics.Confusion) int { return cmp.Compare(b.Count, a.Count) })
	table := output.NewTable("true label", "taken for", "documents")
	for _, m := range mistakes[:min(n, len(mistakes))] {
		table.Add(output.Text(all.Classes[m.Truth].Label), output.Text(all.Classes[m.Answer].Label), output.Int(m.Count))
	}
	return table
}

// Print writes a regression's figures on documents with targets.
func (e Values) Print(s render.Screen) error { return render.Print(s, e, e.table, e.text) }

func (e Values) table() *output.Table {
	table := output.NewTable("documents", "rmse", "mae", "pearson", "spearman", "coverage", "unanswered", "baseline_rmse")
	table.Add(output.Int(e.Documents), output.Float(e.RMSE, 3), output.Float(e.MAE, 3), output.Float(e.Pearson, 3), output.Float(e.Spearman, 3),
		output.Percent(e.Coverage), output.Int(e.Unanswered), output.Float(e.Baseline, 3))
	return table
}

func (e Values) text() string {
	f := new(render.Facts)
	amount := func(x float64) string { return output.Amount(x, e.Baseline) }
	f.Add("Error", "RMSE %s and MAE %s, on %s", amount(e.RMSE), amount(e.MAE), output.Count(e.Documents, "document"))
	addTrainedOn(f, e.TrainedOn)
	if fresh := e.Fresh; fresh != nil {
		f.Add("Without those", "RMSE %s and MAE %s, on %s", amount(fresh.RMSE), amount(fresh.MAE), output.Count(fresh.Documents, "document"))
	}
	f.Add("Baseline", "RMSE %s by always answering the training mean", amount(e.Baseline))
	f.Add("Correlation", "Pearson %.3f, Spearman %.3f", e.Pearson, e.Spearman)
	f.Add("Interval", "holds the target of %s; it aims at 90%%", output.Share(e.Coverage))
	if e.Unanswered > 0 {
		f.Add("Unanswered", "%s, counted with the training mean", output.Count(e.Unanswered, "document"))
	}
	if a := e.Answered; a != nil {
		if a.Documents > 0 {
			f.Add("Answered", "%s, with RMSE %s and MAE %s", output.Share(a.Coverage), amount(a.RMSE), amount(a.MAE))
		}
		addHeldBack(f, a.Unfamiliar)
	}
	if a := e.Against; a != nil {
		f.Add("Old model", "RMSE %s and MAE %s; Pearson %.3f", amount(a.RMSE), amount(a.MAE), a.Pearson)
		f.Add("New model", "closer on %s, further off on %s; p %s (sign test)",
			output.Count(a.Closer, "document"), output.Thousands(a.Further), output.PValue(a.P))
	}
	return f.String()
}
