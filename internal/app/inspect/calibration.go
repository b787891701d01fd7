package inspect

import (
	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// A Calibration is a finished run of calibrate.
type Calibration struct {
	Path     string
	Old, New classifier.Info
	Skipped  int
}

type calibrationRecord struct {
	Model      string                 `json:"model"`
	Bytes      int64                  `json:"bytes"`
	Documents  int                    `json:"documents"`
	Skipped    int                    `json:"skipped"`
	HeldOut    *heldOut               `json:"held_out"`
	Regression *classifier.Regression `json:"regression,omitempty"`
}

// Print writes the summary of a run of calibrate.
func (c Calibration) Print(s render.Screen) error {
	record := calibrationRecord{c.Path, c.New.Size, c.New.HeldOut.Documents, c.Skipped, heldOutOf(c.New.HeldOut), c.New.Regression}
	if g := c.New.Regression; g != nil {
		record.Documents, record.HeldOut = g.HeldOut.Documents, nil
	}
	return render.Print(s, record, c.table, func() string { return c.text(record.Documents) })
}

func (c Calibration) table() *output.Table {
	path, size, skipped := output.Text(c.Path), output.Int(int(c.New.Size)), output.Int(c.Skipped)
	if g := c.New.Regression; g != nil {
		table := output.NewTable("model", "bytes", "skipped", "radius", "documents", "held_out_rmse", "held_out_mae", "held_out_pearson", "held_out_spearman")
		table.Add(append([]output.Cell{path, size, skipped, output.Float(g.Radius, 3)}, errorCells(g.HeldOut)...)...)
		return table
	}
	o, table := c.New.HeldOut, output.NewTable("model", "bytes", "documents", "skipped", "held_out_accuracy", "held_out_baseline", "held_out_macro_f1")
	table.Add(path, size, output.Int(o.Documents), skipped, output.Percent(o.Accuracy), output.Percent(o.Baseline), output.Float(o.MacroF1, 3))
	return table
}

func (c Calibration) text(documents int) string {
	f := new(render.Facts)
	f.Add("Read", "%s", output.Count(documents, "document"))
	addSkipped(f, c.Skipped)
	if g := c.New.Regression; g != nil {
		f.Add("Before", "± %s", output.Amount(c.Old.Regression.Radius, g.Deviation))
	} else if before := c.Old.HeldOut; before.Documents > 0 {
		f.Add("Before", "%s, from %s", output.Share(before.Accuracy), output.Count(before.Documents, "document"))
	}
	addOutlook(f, c.New, "document")
	f.Add("Wrote", "%s (%s)", c.Path, output.Size(c.New.Size))
	return f.String()
}
