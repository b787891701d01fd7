package classifier

import (
	"context"
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/semi"
)

// Train learns a model from labelled documents. If any has several labels, so
// may the model's answers.
//
// A *corpora.SkipError among the documents goes into the model's Warnings, and
// training goes on; any other error ends it.
func Train(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts Options) (*Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	result, err := semi.Train(ctx, docs, opts.Unlabelled, opts.job())
	if err != nil {
		return nil, err
	}
	return modelOf(result)
}

// modelOf goes through the file's bytes, which makes a trained model the same as a loaded one.
func modelOf(result train.Result) (*Model, error) {
	m, err := Load(result.File)
	if err != nil {
		return nil, err
	}
	m.warnings, m.outlook = result.Warnings, result.Outlook
	return m, nil
}

// ErrNotConverged is among a model's Warnings if the solver stopped at its limit
// of steps. Info says which machines did.
var ErrNotConverged = train.ErrNotConverged

// ErrUnlabelledUnused is among a model's Warnings if Options.Unlabelled could not
// be seen to help. The model is then that of the labelled documents alone.
var ErrUnlabelledUnused = semi.ErrUnused

// Warnings returns what Train or Calibrate noticed: each *corpora.SkipError, and doubts about
// the data or the fit. A loaded model has none.
func (m *Model) Warnings() []error { return slices.Clone(m.warnings) }
