package render

import (
	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

// A Calibration is a finished run of calibrate.
type Calibration struct {
	Path     string
	Old, New classifier.Info
	Outlook  classifier.Outlook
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

// Calibration writes the summary of a run of calibrate.
func (s Screen) Calibration(c Calibration) error {
	if c.New.Regression != nil {
		return s.valueCalibration(c)
	}
	o := c.Outlook
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, calibrationRecord{c.Path, c.New.Size, o.Documents, c.Skipped, heldOutOf(o), nil})
	case output.FormatCSV:
		table := output.NewTable("model", "bytes", "documents", "skipped", "held_out_accuracy", "held_out_baseline", "held_out_macro_f1")
		table.Add(output.Text(c.Path), output.Int(int(c.New.Size)), output.Int(o.Documents), output.Int(c.Skipped),
			output.Percent(o.Accuracy), output.Percent(o.Baseline), output.Float(o.MacroF1, 3))
		return s.table(table)
	}
	f := newFacts()
	f.add("Read", "%s", output.Count(o.Documents, "document"))
	f.addSkipped(c.Skipped)
	if before := c.Old.HeldOut; before.Documents > 0 {
		f.add("Before", "%s, from %s", output.Share(before.Accuracy), output.Count(before.Documents, "document"))
	}
	f.addOutlook(o, c.New.MultiLabel, "document")
	f.add("Wrote", "%s (%s)", c.Path, output.Size(c.New.Size))
	return s.table(f.Table)
}
