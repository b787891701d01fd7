package inspect

import (
	"fmt"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/model"
)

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
func addErrors(f *render.Facts, g *classifier.Regression, source string) {
	if held := g.HeldOut; held.Documents == 0 {
		f.Add("Expect", "unknown: too few documents to hold any out")
	} else {
		f.Add("Expect", "RMSE %s and correlation %.3f, from %s",
			output.Amount(held.RMSE, g.Deviation), held.Pearson, output.Count(held.Documents, source))
	}
	f.Add("Interval", "± %s for 90%% of documents", output.Amount(g.Radius, g.Deviation))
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

func errorCells(e model.Errors) []output.Cell {
	return []output.Cell{output.Int(e.Documents), output.Float(e.RMSE, 3), output.Float(e.MAE, 3), output.Float(e.Pearson, 3), output.Float(e.Spearman, 3)}
}
