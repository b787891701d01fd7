package classifier

import (
	"context"
	"errors"
	"iter"
	"slices"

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
	Matrix [][]int
}

// Evaluate scores the model on labelled documents, on the given number of
// threads or, with 0, on all. A document with no answer, or with a label that
// the model does not know, counts as wrong. A *corpora.SkipError has no label to
// score and is passed over; wrap docs to see those.
func (m *Model) Evaluate(ctx context.Context, docs iter.Seq2[corpora.Document, error], threads int) (Metrics, error) {
	var tally metrics.Tally
	for r, err := range m.ClassifyAll(ctx, docs, StreamOptions{Threads: threads}) {
		if err != nil {
			return Metrics{}, err
		}
		if r.Err != nil && r.Truth == nil {
			continue
		}
		if r.Labels == nil && r.Reason == "" {
			r.Labels = []string{r.Label}
		}
		tally.Add(r.Truth, r.Labels, r.Confidence)
	}
	t := tally.Result()
	if t.Documents == 0 {
		return Metrics{}, errors.New("no documents to evaluate on")
	}
	result := Metrics{Documents: t.Documents, Accuracy: t.Accuracy, MacroF1: t.MacroF1, MicroF1: t.MicroF1, ECE: t.ECE, Confusion: Confusion(t.Confusion)}
	for _, c := range t.Classes {
		result.Classes = append(result.Classes, ClassMetrics(c))
		if _, known := slices.BinarySearch(m.trained.Labels, c.Label); !known {
			result.Unseen = append(result.Unseen, c.Label)
		}
	}
	return result, nil
}
