package classifier

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/metrics"
)

// Metrics are a model's scores on labelled documents. All rates are fractions.
type Metrics struct {
	Documents int
	// Accuracy scores the best label, or the exact set of labels.
	Accuracy float64
	// MacroF1 is the mean over Classes, and MicroF1 pools their counts.
	MacroF1, MicroF1 float64
	// ECE is the expected calibration error of the best label's confidence,
	// over 15 equal bins.
	ECE float64
	// Classes are the labels that are true of, or were given to, any document,
	// in byte order.
	Classes   []ClassMetrics
	Confusion Confusion
	// Unseen lists the true labels that the model does not know.
	Unseen []string
	// At scores each document's 1, 3 and 5 most probable labels.
	At [3]AtK
	// Separation is the second label's if the model has two, and otherwise the
	// mean of Separations. It is nil where they are.
	Separation *Separation
	// Separations has one for each of Classes. It is nil for a label that is
	// Unseen, or that all documents or none have.
	Separations []*Separation
	// TooManyScores says that every Separation is nil, since there were more
	// than EvaluateOptions.MaxScores.
	TooManyScores bool
}

// A Separation says how well a label's confidence ranks the documents that have
// it above those that do not. A document with no answer has confidence 0.
type Separation struct {
	// ROCAUC is the chance that a document with the label outranks one without.
	// A tie counts half.
	ROCAUC float64
	// AveragePrecision is the mean, over the documents with the label, of the
	// precision among all that rank as high or higher.
	AveragePrecision float64
}

// AtK scores each document's K most probable labels, pooled over the documents.
type AtK struct {
	K int
	// Precision is the true labels among them over K a document, and Recall the
	// same over all true labels.
	Precision, Recall float64
}

// ClassMetrics are the scores of one label.
type ClassMetrics struct {
	Label                 string
	Precision, Recall, F1 float64
	// Support is the number of documents that truly have the label.
	Support int
}

// A Confusion counts documents by true label (the row) and answer (the column).
// A document with no answer is in no column. With several labels, each one that
// was found counts on the diagonal, and each one missed counts against the best
// label.
type Confusion struct {
	Labels []string
	// Matrix is nil if there are more than 2,000 labels.
	Matrix [][]int
	// Pairs are the counts that are not 0, row by row, at any number of labels.
	Pairs []ConfusionPair
}

var errNothingToEvaluate = errors.New("no documents to evaluate on")

const mostMatrixLabels = 2000

// A ConfusionPair is one count of a Confusion. Truth and Answer are positions in its Labels.
type ConfusionPair struct{ Truth, Answer, Count int }

// EvaluateOptions say how to evaluate. The zero value of each is its default.
type EvaluateOptions struct {
	// Threads is the number of cores to use, by default all.
	Threads int
	// MaxScores bounds the documents times the model's labels for which
	// Separations are taken, at about 10 bytes each. The default is 20 million.
	MaxScores int
	// Each is told every counted document's result, in order, and whether
	// Accuracy counts it as right.
	Each func(r Result, right bool)
}

// Evaluate scores the model on labelled documents, on the given number of
// threads or, with 0, on all. A document with no answer, or with a label that
// the model does not know, counts as wrong. A *corpora.SkipError has no label to
// score and is passed over; wrap docs to see those.
func (m *Model) Evaluate(ctx context.Context, docs iter.Seq2[corpora.Document, error], threads int) (Metrics, error) {
	return m.EvaluateWith(ctx, docs, EvaluateOptions{Threads: threads})
}

// EvaluateWith is [Model.Evaluate] with more options.
func (m *Model) EvaluateWith(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts EvaluateOptions) (Metrics, error) {
	if err := m.checkClasses(); err != nil {
		return Metrics{}, err
	}
	var tally metrics.Tally
	ranking := metrics.NewRanking(len(m.trained.Labels), cmp.Or(opts.MaxScores, metrics.DefaultMaxScores))
	decider := m.plainDecider(0, 0)
	decider.observe = m.rankInto(ranking)
	for d, err := range decider.DecideAll(ctx, docs, opts.Threads) {
		if err != nil {
			return Metrics{}, err
		}
		if d.Err != nil && d.Truth == nil {
			continue
		}
		answer := d.Labels
		if answer == nil && d.Reason == "" {
			answer = []string{d.Label}
		}
		tally.Add(d.Truth, answer, d.Confidence)
		if opts.Each != nil {
			opts.Each(d.Result, metrics.Exact(d.Truth, answer))
		}
	}
	t := tally.Result()
	if t.Documents == 0 {
		return Metrics{}, errNothingToEvaluate
	}
	return m.metrics(t, ranking), nil
}

// rankInto lets the workers add their verdicts, so that no result has to carry
// a confidence for every class.
func (m *Model) rankInto(ranking *metrics.Ranking) func(corpora.Document, *verdict) {
	var mu sync.Mutex
	return func(doc corpora.Document, v *verdict) {
		if v.reason == Unreadable && doc.Labels == nil {
			return
		}
		labels := slices.Compact(slices.Sorted(slices.Values(doc.Labels)))
		var truth []int32
		for _, label := range labels {
			if class, known := slices.BinarySearch(m.trained.Labels, label); known {
				truth = append(truth, int32(class))
			}
		}
		var confidence []float64
		if v.reason == "" {
			confidence = v.probabilities
		}
		mu.Lock()
		defer mu.Unlock()
		ranking.Add(truth, len(labels)-len(truth), confidence)
	}
}

func (m *Model) metrics(t metrics.Metrics, ranking *metrics.Ranking) Metrics {
	each, overall := ranking.Separations()
	result := Metrics{
		Documents: t.Documents, Accuracy: t.Accuracy, MacroF1: t.MacroF1, MicroF1: t.MicroF1, ECE: t.ECE, Confusion: confusionOf(t),
		Separation: (*Separation)(overall), Separations: make([]*Separation, len(t.Classes)), TooManyScores: ranking.Overflowed(),
	}
	for i, at := range ranking.At() {
		result.At[i] = AtK(at)
	}
	for i, c := range t.Classes {
		result.Classes = append(result.Classes, ClassMetrics(c))
		if class, known := slices.BinarySearch(m.trained.Labels, c.Label); known {
			result.Separations[i] = (*Separation)(each[class])
		} else {
			result.Unseen = append(result.Unseen, c.Label)
		}
	}
	return result
}

func confusionOf(t metrics.Metrics) Confusion {
	var c Confusion
	for _, class := range t.Classes {
		c.Labels = append(c.Labels, class.Label)
		if len(t.Classes) <= mostMatrixLabels {
			c.Matrix = append(c.Matrix, make([]int, len(t.Classes)))
		}
	}
	for _, pair := range t.Confusions {
		c.Pairs = append(c.Pairs, ConfusionPair(pair))
		if c.Matrix != nil {
			c.Matrix[pair.Truth][pair.Answer] = pair.Count
		}
	}
	return c
}
