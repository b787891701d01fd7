package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/app/evaluate"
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
	worst := worstConfusions(e.Confusion, 10)
	if worst.Len() > 0 {
		text += fmt.Sprintf("\nWorst confusions\n%s", worst)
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

// ClassTable has a row of figures for each class.
func ClassTable(e evaluate.Evaluation) *output.Table {
	table := output.NewTable("label", "precision", "recall", "f1", "support")
	for _, c := range e.Classes {
		table.Add(output.Text(c.Label), output.Percent(c.Precision), output.Percent(c.Recall), output.Float(c.F1, 3), output.Int(c.Support))
	}
	return table
}

// worstConfusions lists the n largest counts off the diagonal.
func worstConfusions(c evaluate.Confusion, n int) *output.Table {
	type mistake struct{ truth, answer, count int }
	var mistakes []mistake
	for truth, row := range c.Matrix {
		for answer, count := range row {
			if truth != answer && count > 0 {
				mistakes = append(mistakes, mistake{truth, answer, count})
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b mistake) int { return cmp.Compare(b.count, a.count) })
	table := output.NewTable("true label", "taken for", "documents")
	for _, m := range mistakes[:min(n, len(mistakes))] {
		table.Add(output.Text(c.Labels[m.truth]), output.Text(c.Labels[m.answer]), output.Int(m.count))
	}
	return table
}
