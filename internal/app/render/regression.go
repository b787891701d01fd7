package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// valueColumns are what a regression's answer has in place of a label and a confidence.
var valueColumns = []string{"value", "low", "high"}

// NewValueWriter returns a Writer for a regression's decisions.
func NewValueWriter(w io.Writer, format output.Format, g *classifier.Regression) *Writer {
	x := &extras{ragged: format == output.FormatJSON}
	switch format {
	case output.FormatJSON:
		return &Writer{w: w, extras: x, layout: valueJSON{jsonLayout{extras: x}}}
	case output.FormatCSV:
		return &Writer{w: w, extras: x, layout: valueCSV{x}}
	}
	return &Writer{w: w, extras: x, layout: valueTable{x, g}}
}

type valueJSON struct{ jsonLayout }

func (valueJSON) names() []string { return append([]string{"id", "reason", "error"}, valueColumns...) }

type valueCSV struct{ *extras }

func (valueCSV) names() []string {
	return slices.Concat([]string{"id"}, valueColumns, []string{"reason"})
}

func (l valueCSV) header(b []byte) []byte { return l.appendCSVHeader(b, l.names()) }

func (l valueCSV) row(b []byte, r *classifier.Decision) []byte {
	b = output.AppendCSV(b, r.ID)
	if e := r.Estimate; e != nil {
		for _, x := range [...]float64{e.Value, e.Low, e.High} {
			b = output.AppendJSONNumber(append(b, ','), x)
		}
	} else {
		b = append(b, ",,,"...)
	}
	return l.appendCSVCells(append(append(b, ','), r.Reason...))
}

type valueTable struct {
	*extras
	regression *classifier.Regression
}

// valueWidth makes room for "(no evidence)".
const valueWidth = 13

func (valueTable) names() []string { return append([]string{"id"}, valueColumns...) }

func (l valueTable) header(b []byte) []byte {
	for _, name := range valueColumns {
		b = fmt.Appendf(b, "%*s  ", valueWidth, name)
	}
	return l.appendLastNames(b)
}

func (l valueTable) row(b []byte, r *classifier.Decision) []byte {
	cells := [...]string{"(" + strings.ReplaceAll(string(r.Reason), "_", " ") + ")", "", ""}
	if e := r.Estimate; e != nil {
		for i, x := range [...]float64{e.Value, e.Low, e.High} {
			cells[i] = output.Amount(x, l.regression.Deviation)
		}
	}
	for _, cell := range cells {
		b = fmt.Appendf(b, "%*s  ", valueWidth, cell)
	}
	return l.appendLastCells(b, r.ID)
}

// describeTargets says what a model learned from: classes or numbers.
func describeTargets(info classifier.Info) string {
	documents, g := output.Count(info.Documents, "document"), info.Regression
	if g == nil {
		return documents + " in " + describeClasses(info)
	}
	return fmt.Sprintf("%s, whose %q has mean %s and standard deviation %s",
		documents, g.Target, output.Amount(g.Mean, g.Deviation), output.Amount(g.Deviation, g.Deviation))
}

// addErrors says what to expect of a regression. source is the noun for a document that it did not see.
func (f facts) addErrors(g *classifier.Regression, source string) {
	if held := g.HeldOut; held.Documents == 0 {
		f.add("Expect", "unknown: too few documents to hold any out")
	} else {
		f.add("Expect", "RMSE %s and correlation %.3f, from %s",
			output.Amount(held.RMSE, g.Deviation), held.Pearson, output.Count(held.Documents, source))
	}
	f.add("Interval", "± %s for 90%% of documents", output.Amount(g.Radius, g.Deviation))
}

func (r TrainingRecord) regressionTable() *output.Table {
	held := r.Regression.HeldOut
	table := output.NewTable("model", "bytes", "documents", "skipped", "kernel", "learner", "seconds",
		"radius", "held_out_documents", "held_out_rmse", "held_out_mae", "held_out_pearson", "held_out_spearman")
	row := []output.Cell{
		output.Text(r.Model), output.Int(int(r.Bytes)), output.Int(r.Documents), output.Int(r.Skipped),
		output.Text(r.Kernel), output.Text(r.Learner), output.Float(r.Seconds, 3), output.Float(r.Regression.Radius, 3),
	}
	table.Add(append(row, errorCells(held)...)...)
	return table
}

// valueCalibration is [Screen.Calibration] for a regression.
func (s Screen) valueCalibration(c Calibration) error {
	g := c.New.Regression
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, calibrationRecord{c.Path, c.New.Size, g.HeldOut.Documents, c.Skipped, nil, g})
	case output.FormatCSV:
		table := output.NewTable("model", "bytes", "skipped", "radius", "documents", "held_out_rmse", "held_out_mae", "held_out_pearson", "held_out_spearman")
		row := []output.Cell{output.Text(c.Path), output.Int(int(c.New.Size)), output.Int(c.Skipped), output.Float(g.Radius, 3)}
		table.Add(append(row, errorCells(g.HeldOut)...)...)
		return s.table(table)
	}
	f := newFacts()
	f.add("Read", "%s", output.Count(g.HeldOut.Documents, "document"))
	f.addSkipped(c.Skipped)
	f.add("Before", "± %s", output.Amount(c.Old.Regression.Radius, g.Deviation))
	f.addErrors(g, "document")
	f.add("Wrote", "%s (%s)", c.Path, output.Size(c.New.Size))
	return s.table(f.Table)
}

func errorCells(e classifier.Errors) []output.Cell {
	return []output.Cell{output.Int(e.Documents), output.Float(e.RMSE, 3), output.Float(e.MAE, 3), output.Float(e.Pearson, 3), output.Float(e.Spearman, 3)}
}

// ValueEvaluation writes a regression's figures on documents with targets.
func (s Screen) ValueEvaluation(e evaluate.Values) error {
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, e)
	case output.FormatCSV:
		table := output.NewTable("documents", "rmse", "mae", "pearson", "spearman", "coverage", "unanswered", "baseline_rmse")
		table.Add(append(errorCells(e.Errors), output.Percent(e.Coverage), output.Int(e.Unanswered), output.Float(e.Baseline, 3))...)
		return s.table(table)
	}
	f := newFacts()
	amount := func(x float64) string { return output.Amount(x, e.Baseline) }
	f.add("Error", "RMSE %s and MAE %s, on %s", amount(e.RMSE), amount(e.MAE), output.Count(e.Documents, "document"))
	f.add("Baseline", "RMSE %s by always answering the training mean", amount(e.Baseline))
	f.add("Correlation", "Pearson %.3f, Spearman %.3f", e.Pearson, e.Spearman)
	f.add("Interval", "holds the target of %s; it aims at 90%%", output.Share(e.Coverage))
	if e.Unanswered > 0 {
		f.add("Unanswered", "%s, counted with the training mean", output.Count(e.Unanswered, "document"))
	}
	if a := e.Against; a != nil {
		f.add("Old model", "RMSE %s and MAE %s; Pearson %.3f", amount(a.RMSE), amount(a.MAE), a.Pearson)
		f.add("New model", "closer on %s, further off on %s; p %s (sign test)",
			output.Count(a.Closer, "document"), output.Thousands(a.Further), report.PValue(a.P))
	}
	return s.table(f.Table)
}
