package classifier

import (
	"context"
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

// CalibrateOptions say how to calibrate. The zero value of each is its default.
type CalibrateOptions struct {
	// Balanced is as in [Options]. A model that was balanced stays so without it.
	Balanced bool
	// Threads is the number of cores to use, by default all.
	Threads int
}

// Calibrate returns a model with m's weights, whose confidence and thresholds, or
// whose interval, are fitted to recent labelled documents. m must not have been
// trained on them. Skipped documents are treated as by [Train].
func (m *Model) Calibrate(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts CalibrateOptions) (*Model, error) {
	if m.empty() {
		return nil, ErrEmptyModel
	}
	job := train.Job{Validation: docs, Recipe: plan.Recipe{Learner: m.trained.Options.Learner, Balanced: opts.Balanced, Threads: opts.Threads}}
	if err := job.Check(); err != nil {
		return nil, err
	}
	result, err := train.Recalibrate(ctx, m.trained, job)
	if err != nil {
		return nil, err
	}
	return modelOf(result)
}

// An Outlook says what to expect of a model, from its answers on documents that
// it did not see: held-out ones, those of Options.Validate, or those given to Calibrate.
type Outlook = calibrate.Outlook

// A ClassOutlook is one class's part of an Outlook.
type ClassOutlook = calibrate.ClassOutlook

// Outlook returns what [Train] or Calibrate found. That of a loaded model has no
// Documents; see Info's HeldOut.
func (m *Model) Outlook() Outlook {
	if m.empty() {
		return Outlook{}
	}
	outlook := m.outlook
	outlook.Classes = slices.Clone(outlook.Classes)
	return outlook
}
