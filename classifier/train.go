package classifier

import (
	"context"
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train"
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
	result, err := train.Train(ctx, docs, opts.job())
	if err != nil {
		return nil, err
	}
	// Going through the file's bytes makes a trained model the same as a loaded one.
	m, err := Load(result.File)
	if err != nil {
		return nil, err
	}
	m.warnings = result.Warnings
	return m, nil
}

// ErrNotConverged is among a model's Warnings if the solver stopped at its limit
// of steps. Info says which machines did.
var ErrNotConverged = train.ErrNotConverged

// Warnings returns what Train noticed: each *corpora.SkipError, and doubts about
// the data or the fit. A loaded model has none.
func (m *Model) Warnings() []error { return slices.Clone(m.warnings) }
