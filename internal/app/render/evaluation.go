package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// Evaluation writes a model's figures on labelled documents.
func (s Screen) Evaluation(e evaluate.Evaluation) error {
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, e)
	case output.FormatCSV:
		return s.table(ClassTable(e))
	}
	text := fmt.Sprintf("%s\n%s", headline(e), ClassTable(e))
	worst := worstConfusions(e.Metrics.Confusion, 10)
	if worst.Len() > 0 {
		text += fmt.Sprintf("\nWorst confusions\n%s", worst)
	}
	if e.Against != nil {
		text += "\n" + comparison(e)
	}
	return s.printf("%s", text)
}

func headline(e evaluate.Evaluation) facts {
	f := newFacts()
	right, rightly := "right", "rightly"
	if e.MultiLabel {
		right, rightly = "with every label right", "with the best label right"
	}
	f.add("Accuracy", "%s (%s of %s %s)", output.Share(e.Accuracy),
		output.Thousands(int(math.Round(e.Accuracy*float64(e.Documents)))), output.Count(e.Documents, "document"), right)
	f.add("F1", "%.3f macro, %.3f micro", e.MacroF1, e.MicroF1)
	if s := e.Metrics.Separation; s != nil {
		of := "on average over the labels"
		if e.PositiveLabel != "" {
			of = fmt.Sprintf("for %q", e.PositiveLabel)
		}
		f.add("Ranking", "ROC AUC %.3f and average precision %.3f, %s", s.ROCAUC, s.AveragePrecision, of)
	}
	if p, r := e.PrecisionAt, e.RecallAt; len(e.Classes) > 3 {
		f.add("Best 1, 3, 5", "precision %.3f, %.3f, %.3f; recall %.3f, %.3f, %.3f", p[1], p[3], p[5], r[1], r[3], r[5])
	}
	f.add("Calibration", "confidence is off by %.1f points on average (ECE)", 100*e.ECE)
	switch a := e.Answered; {
	case a == nil:
	case a.Documents == 0:
		f.add("Answered", "none at confidence %.3f or more", a.MinConfidence)
	default:
		f.add("Answered", "%s at confidence %.3f or more, and %s of those %s",
			output.Share(a.Coverage), a.MinConfidence, output.Share(a.Precision), rightly)
	}
	return f
}

func comparison(e evaluate.Evaluation) string {
	a, f := e.Against, newFacts()
	f.add("Old model", "%s right, macro-F1 %.3f", output.Share(a.Accuracy), a.MacroF1)
	f.add("New model", "%s right, macro-F1 %.3f", output.Share(e.Accuracy), e.MacroF1)
	named := func(ids []string) string {
		return strings.TrimSuffix(output.Count(len(ids), "document")+": "+output.Some(ids), ": ")
	}
	f.add("Fixed", "%s", named(a.FixedIDs))
	f.add("Broken", "%s", named(a.BrokenIDs))
	f.add("p", "%s (McNemar's exact test)", report.PValue(a.P))
	return fmt.Sprintf("%s%s\n", f, a.Verdict())
}

// ClassTable has a row of figures for each class.
func ClassTable(e evaluate.Evaluation) *output.Table {
	table := output.NewTable("label", "precision", "recall", "f1", "support")
	for _, c := range e.Classes {
		table.Add(output.Text(c.Label), output.Percent(c.Precision), output.Percent(c.Recall), output.Float(c.F1, 3), output.Int(c.Support))
	}
	return table
}

// worstConfusions lists the n largest counts off the diagonal.
func worstConfusions(c classifier.Confusion, n int) *output.Table {
	mistakes := slices.DeleteFunc(slices.Clone(c.Pairs), func(p classifier.ConfusionPair) bool { return p.Truth == p.Answer })
	slices.SortStableFunc(mistakes, func(a, b classifier.ConfusionPair) int { return cmp.Compare(b.Count, a.Count) })
	table := output.NewTable("true label", "taken for", "documents")
	for _, m := range mistakes[:min(n, len(mistakes))] {
		table.Add(output.Text(c.Labels[m.Truth]), output.Text(c.Labels[m.Answer]), output.Int(m.Count))
	}
	return table
}
