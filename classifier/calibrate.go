package classifier

import (
	"context"
	"iter"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/plan"
)

// Calibrate returns a model with m's weights, whose confidence and thresholds, or
// whose interval, are fitted to recent labelled documents. m must not have been
// trained on them. Skipped documents are treated as by [Train].
//
// Of the options, it reads Balanced and Threads. A model that was balanced stays so.
func (m *Model) Calibrate(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts Options) (*Model, error) {
	if m.empty() {
		return nil, ErrEmptyModel
	}
	job := train.Job{Validation: docs, Recipe: plan.Recipe{Learner: m.trained.Options.Learner, Balanced: opts.Balanced, Threads: opts.Threads}}
	if err := job.Check(); err != nil {
		return nil, err
	}
	return modelOf(train.Recalibrate(ctx, m.trained, job))
}
