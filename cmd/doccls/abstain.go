package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/base/output"
)

// abstainFlags say when a model should give no answer.
type abstainFlags struct {
	confidences []string // each P or LABEL=P
	precision   float64
}

func (f *abstainFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.confidences, "min-confidence", nil,
		"give no answer below confidence `P`, from 0 to 1; LABEL=P sets one label's own (repeatable)")
	cmd.Flags().Float64Var(&f.precision, "precision", 0, "answer only when sure enough to be right a share `P` of the time, such as 0.95")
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
	if errors.Is(err, classifier.ErrNoClasses) {
		return nil, usagef("%w; leave out --min-confidence, --precision, --top and --score", err)
	}
	if unknown, ok := errors.AsType[*classifier.UnknownLabelError](err); ok {
		if _, ours := p.LabelConfidence[unknown.Label]; ours {
			return nil, usagef("--min-confidence: %w", err)
		}
		return nil, usagef("--score: %w", err)
	}
	switch {
	case err != nil && f.precision != 0:
		return nil, fmt.Errorf("--precision %g: %w", f.precision, err)
	case err != nil || f.precision == 0:
		return decider, err
	}
	threshold := decider.Threshold()
	if p.MinConfidence > threshold.MinConfidence {
		app.notef("--min-confidence %g is stricter than --precision %g needs, and applies.", p.MinConfidence, f.precision)
	} else {
		app.notef("For precision %g: answering at confidence %.3f or more, expected for %s of documents.",
			f.precision, threshold.MinConfidence, output.Share(threshold.Coverage))
	}
	return decider, nil
}
