package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

// abstainFlags say when a model should give no answer.
type abstainFlags struct {
	confidence, precision float64
}

func (f *abstainFlags) register(cmd *cobra.Command) {
	cmd.Flags().Float64Var(&f.confidence, "min-confidence", 0, "give no answer below confidence `P`, from 0 to 1")
	cmd.Flags().Float64Var(&f.precision, "precision", 0, "answer only when sure enough to be right a share `P` of the time, such as 0.95")
}

func (f *abstainFlags) given() bool { return f.confidence != 0 || f.precision != 0 }

// minConfidence returns the least confidence that meets both flags, and says
// on standard error what --precision is expected to cost.
func (f *abstainFlags) minConfidence(app *app, model *classifier.Model) (float64, error) {
	switch {
	case !(0 <= f.confidence && f.confidence <= 1):
		return 0, usagef("--min-confidence is %g; give a fraction from 0 to 1, such as 0.8", f.confidence)
	case !(0 <= f.precision && f.precision < 1):
		return 0, usagef("--precision is %g; give a fraction below 1, such as 0.95", f.precision)
	case f.precision == 0:
		return f.confidence, nil
	}
	threshold, err := model.Threshold(f.precision)
	if err != nil {
		return 0, fmt.Errorf("--precision %g: %w", f.precision, err)
	}
	if f.confidence > threshold.MinConfidence {
		app.notef("--min-confidence %g is stricter than --precision %g needs, and applies.", f.confidence, f.precision)
		return f.confidence, nil
	}
	app.notef("For precision %g: answering at confidence %.3f or more, expected for %s of documents.",
		f.precision, threshold.MinConfidence, output.Share(threshold.Coverage))
	return threshold.MinConfidence, nil
}
