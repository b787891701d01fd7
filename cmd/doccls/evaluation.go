package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

// An evaluation is what eval says.
type evaluation struct {
	Documents int            `json:"documents"`
	Accuracy  float64        `json:"accuracy"`
	MacroF1   float64        `json:"macro_f1"`
	MicroF1   float64        `json:"micro_f1"`
	ECE       float64        `json:"ece"`
	Classes   []classFigures `json:"classes"`
	Confusion confusion      `json:"confusion"`
	Unseen    []string       `json:"unseen_labels"`
	Answered  *answered      `json:"answered,omitempty"`

	multiLabel bool
}

type classFigures struct {
	Label     string  `json:"label"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
}

type confusion struct {
	Labels []string `json:"labels"`
	Matrix [][]int  `json:"matrix"`
}

// answered describes the documents that reach a confidence.
type answered struct {
	MinConfidence float64 `json:"min_confidence"`
	Documents     int     `json:"documents"`
	Coverage      float64 `json:"coverage"`
	Precision     float64 `json:"precision"`
}

func newEvaluation(m classifier.Metrics, multiLabel bool) evaluation {
	e := evaluation{
		Documents: m.Documents, Accuracy: m.Accuracy, MacroF1: m.MacroF1, MicroF1: m.MicroF1, ECE: m.ECE,
		Confusion: confusion{m.Confusion.Labels, m.Confusion.Matrix},
		Unseen:    append([]string{}, m.Unseen...), multiLabel: multiLabel,
	}
	for _, c := range m.Classes {
		e.Classes = append(e.Classes, classFigures{c.Label, c.Precision, c.Recall, c.F1, c.Support})
	}
	return e
}

func (e evaluation) write(app *app) error {
	switch app.format {
	case output.FormatJSON:
		return output.JSON(app.stdout, e)
	case output.FormatCSV:
		return e.classTable().Write(app.stdout, app.format)
	}
	app.printf("%s\n%s", e.headline(), e.classTable())
	if worst := e.Confusion.worst(10); worst.Len() > 0 {
		app.printf("\nWorst confusions\n%s", worst)
	}
	return nil
}

func (e evaluation) headline() facts {
	f := newFacts()
	right, rightly := "right", "rightly"
	if e.multiLabel {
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
		f.add("Answered", "%s at confidence %.3f or more, and %s of those %s", output.Share(a.Coverage), a.MinConfidence, output.Share(a.Precision), rightly)
	}
	return f
}

func (e evaluation) classTable() *output.Table {
	table := output.NewTable("label", "precision", "recall", "f1", "support")
	for _, c := range e.Classes {
		table.Add(output.Text(c.Label), output.Percent(c.Precision), output.Percent(c.Recall), output.Float(c.F1, 3), output.Int(c.Support))
	}
	return table
}

// worst lists the n largest counts off the diagonal.
func (c confusion) worst(n int) *output.Table {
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
