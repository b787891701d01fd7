package classifier

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/metrics"
)

// Metrics are a model's scores on labelled documents: Accuracy, MacroF1, MicroF1,
// the calibration error ECE, each of the Classes' precision and recall, and the
// Confusions among them. A regression has only Documents and Values.
// TrainedOn is the share of the documents that the model has learned from, and
// Fresh has the scores without those.
type Metrics = metrics.Metrics

// EvaluateOptions say how to evaluate. The zero value of each is its default.
type EvaluateOptions struct {
	// Threads is the number of cores to use, by default all.
	Threads int
	// MaxScores bounds the documents times the model's labels for which
	// ROC AUC and average precision are taken, at about 10 bytes each. The default is 20 million.
	MaxScores int
	// Each is told every counted document's decision, in order, and whether
	// Accuracy counts it as right.
	Each func(d Decision, right bool)
}

// Evaluate scores the model on labelled documents. A document with no answer, or
// with a label that the model does not know, counts as wrong. For a regression,
// every document needs a Target. A *corpora.SkipError has nothing to score and is
// passed over; wrap docs to see those.
func (m *Model) Evaluate(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts EvaluateOptions) (Metrics, error) {
	decider, err := m.Decider(Policy{})
	if err != nil {
		return Metrics{}, err
	}
	ranking := metrics.NewRanking(len(m.labels), cmp.Or(opts.MaxScores, metrics.DefaultMaxScores))
	if h, err := m.classes(); err == nil {
		decider.observe = h.rankInto(ranking)
	}
	all, fresh, told, trained := m.head.tally(), m.head.tally(), 0, 0
	for d, err := range decider.DecideAll(ctx, docs, opts.Threads) {
		if err != nil {
			return Metrics{}, err
		}
		if d.Err != nil && d.Document.Labels == nil && d.Document.Target == nil {
			continue
		}
		right, err := all.add(&d)
		if err != nil {
			return Metrics{}, err
		}
		switch holds, tells := m.trained.Trained.Holds(&d.Document); {
		case holds:
			told, trained = told+1, trained+1
		case tells:
			told++
			_, _ = fresh.add(&d) // It has been counted once.
		}
		if opts.Each != nil {
			opts.Each(d, right)
		}
	}
	result := all.result()
	if result.Documents == 0 {
		return Metrics{}, errors.New("no documents to evaluate on")
	}
	result.TrainedOn = float64(trained) / float64(max(1, told))
	if 0 < trained && trained < told {
		result.Fresh = new(fresh.result())
	}
	return result.Ranked(ranking, m.labels), nil
}

// A tally scores a head's decisions.
type tally interface {
	// add counts one, and reports whether Accuracy takes it as right.
	add(d *Decision) (right bool, err error)
	result() Metrics
}
