package classifier

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/semi"
	"github.com/doccls/doccls/internal/train/shard"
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
	if cluster := shard.ClusterOf(ctx); cluster != nil {
		return modelOf(train.OnCluster(ctx, cluster, opts.job()))
	}
	if opts.Unlabelled != nil {
		return modelOf(semi.Train(ctx, docs, opts.Unlabelled, cmp.Or(opts.Teacher, opts.Embed), opts.job()))
	}
	return modelOf(train.Train(ctx, docs, opts.job()))
}

// modelOf goes through the file's bytes, which makes a trained model the same as a loaded one.
func modelOf(result train.Result, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	m, err := Load(modelfile.Encode(result.Model))
	if err != nil {
		return nil, err
	}
	m.warnings, m.outlook = result.Warnings, result.Outlook
	return m, nil
}

// Warnings returns what Train or Calibrate noticed: each *corpora.SkipError, and doubts about
// the data or the fit. A loaded model has none.
func (m *Model) Warnings() []error { return slices.Clone(m.warnings) }
