package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/base/output"
	stored "github.com/doccls/doccls/internal/model"
)

// abstainFlags say when a model should give no answer.
type abstainFlags struct {
	confidences []string // each P or LABEL=P
	precision   float64
}

func (f *abstainFlags) register(cmd *cobra.Command) {
	flags.Declare(cmd.Flags(), "min-confidence", &f.confidences)
	flags.Declare(cmd.Flags(), "precision", &f.precision)
}

func (f *abstainFlags) given() bool { return len(f.confidences) > 0 || f.precision != 0 }

// policy returns p with the thresholds that the flags ask for.
func (f *abstainFlags) policy(p classifier.Policy) (classifier.Policy, error) {
	if !(0 <= f.precision && f.precision < 1) {
		return p, usagef("--precision is %g; give a fraction below 1, such as 0.95", f.precision)
	}
	p.Precision, p.LabelConfidence = f.precision, map[string]float64{}
	for _, arg := range f.confidences {
		if err := input.SetConfidence(&p, arg); err != nil {
			return p, usagef("--min-confidence is %w", err)
		}
	}
	return p, nil
}

// decider answers by p and the flags, and says on standard error what
// --precision is expected to cost.
func (f *abstainFlags) decider(app *app, model *classifier.Model, p classifier.Policy) (*classifier.Decider, error) {
	p, err := f.policy(p)
	if err != nil {
		return nil, err
	}
	decider, err := model.Decider(p)
	if errors.Is(err, stored.ErrNoClasses) {
		return nil, usagef("%w; leave out --precision, --top, --score and --min-confidence LABEL=P", err)
	}
	if unknown, ok := errors.AsType[*classifier.UnknownLabelError](err); ok {
		if _, ours := p.LabelConfidence[unknown.Label]; ours {
			return nil, usagef("--min-confidence: %w", err)
		}
		return nil, usagef("--score: %w", err)
	}
	if info := model.Info(); err == nil && f.given() && info.Regression != nil && info.ExpectedUnfamiliar == 0 {
		app.warnf("--min-confidence holds nothing back, as this regression cannot tell what is unfamiliar; doccls calibrate gives it that")
	}
	switch {
	case err != nil && f.precision != 0:
		return nil, fmt.Errorf("--precision %g: %w", f.precision, err)
	case err != nil || f.precision == 0:
		return decider, err
	}
	threshold, _ := model.Threshold(f.precision) // The decider has it too.
	if p.MinConfidence > threshold.MinConfidence {
		app.notef("--min-confidence %g is stricter than --precision %g needs, and applies.", p.MinConfidence, f.precision)
	} else {
		app.notef("For precision %g: answering at confidence %.3f or more, expected for %s of documents.",
			f.precision, threshold.MinConfidence, output.Share(threshold.Coverage))
	}
	return decider, nil
}
