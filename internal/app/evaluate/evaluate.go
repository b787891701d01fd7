package evaluate

import (
	"context"
	"iter"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

type documents = iter.Seq2[corpora.Document, error]

// An Evaluation is what eval says.
type Evaluation struct {
	Documents int       `json:"documents"`
	Accuracy  float64   `json:"accuracy"`
	MacroF1   float64   `json:"macro_f1"`
	MicroF1   float64   `json:"micro_f1"`
	ECE       float64   `json:"ece"`
	Classes   []Class   `json:"classes"`
	Confusion Confusion `json:"confusion"`
	Unseen    []string  `json:"unseen_labels"`
	Answered  *Answered `json:"answered,omitempty"`

	MultiLabel bool `json:"-"`
}

// A Class has the figures of one label.
type Class struct {
	Label     string  `json:"label"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
}

// A Confusion counts documents by true label (rows) and answer (columns).
type Confusion struct {
	Labels []string `json:"labels"`
	Matrix [][]int  `json:"matrix"`
}

// Answered describes the documents that reach a confidence.
type Answered struct {
	MinConfidence float64 `json:"min_confidence"`
	Documents     int     `json:"documents"`
	Coverage      float64 `json:"coverage"`
	Precision     float64 `json:"precision"`
}

// Model evaluates a model on docs.
func Model(ctx context.Context, model *classifier.Model, docs documents, threads int) (Evaluation, error) {
	m, err := model.Evaluate(ctx, docs, threads)
	if err != nil {
		return Evaluation{}, err
	}
	e := Evaluation{
		Documents: m.Documents, Accuracy: m.Accuracy, MacroF1: m.MacroF1, MicroF1: m.MicroF1, ECE: m.ECE,
		Confusion: Confusion{m.Confusion.Labels, m.Confusion.Matrix},
		Unseen:    append([]string{}, m.Unseen...), MultiLabel: model.Info().MultiLabel,
	}
	for _, c := range m.Classes {
		e.Classes = append(e.Classes, Class{c.Label, c.Precision, c.Recall, c.F1, c.Support})
	}
	return e, nil
}

// CountAnswered scores the best label alone, which is what a confidence is about.
func CountAnswered(ctx context.Context, decider *classifier.Decider, docs documents, threads int) (*Answered, error) {
	total, given, right := 0, 0, 0
	for result, err := range decider.DecideAll(ctx, docs, threads) {
		if err != nil {
			return nil, err
		}
		total++
		if result.Reason != "" {
			continue
		}
		given++
		if slices.Contains(result.Truth, result.Label) {
			right++
		}
	}
	return &Answered{
		MinConfidence: decider.MinConfidence(), Documents: given,
		Coverage: float64(given) / float64(max(1, total)), Precision: float64(right) / float64(max(1, given)),
	}, nil
}
