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
	NoLabel   int       `json:"no_label,omitempty"`      // rows that were left out
	Filed     int       `json:"filed_guesses,omitempty"` // and files
	Accuracy  float64   `json:"accuracy"`
	MacroF1   float64   `json:"macro_f1"`
	MicroF1   float64   `json:"micro_f1"`
	ECE       float64   `json:"ece"`
	Classes   []Class   `json:"classes"`
	Confusion Confusion `json:"confusion"`
	Unseen    []string  `json:"unseen_labels"`
	Answered  *Answered `json:"answered,omitempty"`
	// TrainedOn is the share of the documents that the model learned from.
	TrainedOn float64 `json:"trained_on"`
	Fresh     *Fresh  `json:"fresh,omitempty"`
	// ROCAUC and AveragePrecision are there for a model of two classes, and are
	// those of PositiveLabel, the second.
	ROCAUC           *float64        `json:"roc_auc,omitempty"`
	AveragePrecision *float64        `json:"average_precision,omitempty"`
	PositiveLabel    string          `json:"positive_label,omitempty"`
	PrecisionAt      map[int]float64 `json:"precision_at"`
	RecallAt         map[int]float64 `json:"recall_at"`
	Against          *Against        `json:"against,omitempty"`

	MultiLabel bool `json:"-"`
	// Metrics are what the figures above were taken from.
	Metrics classifier.Metrics `json:"-"`
}

// Fresh has the figures on the documents that the model did not learn from.
type Fresh struct {
	Documents int     `json:"documents"`
	Accuracy  float64 `json:"accuracy"`
	MacroF1   float64 `json:"macro_f1"`
	MicroF1   float64 `json:"micro_f1"`
	ECE       float64 `json:"ece"`
}

// A Class has the figures of one label.
type Class struct {
	Label     string  `json:"label"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int     `json:"support"`
	// ROCAUC and AveragePrecision are null where they are not defined.
	ROCAUC           *float64 `json:"roc_auc"`
	AveragePrecision *float64 `json:"average_precision"`
}

// A Confusion counts documents by true label (rows) and answer (columns). With
// too many labels for a Matrix, it has Pairs.
type Confusion struct {
	Labels []string `json:"labels"`
	Matrix [][]int  `json:"matrix,omitzero"`
	Pairs  []Pair   `json:"pairs,omitzero"`
}

// A Pair counts the documents of one true label that got one answer.
type Pair struct {
	Truth  string `json:"truth"`
	Answer string `json:"answer"`
	Count  int    `json:"count"`
}

// Answered describes the documents that reach a confidence.
type Answered struct {
	MinConfidence float64 `json:"min_confidence"`
	Documents     int     `json:"documents"`
	Coverage      float64 `json:"coverage"`
	Precision     float64 `json:"precision"`
	// Unfamiliar counts those that were held back whatever their confidence.
	Unfamiliar int `json:"unfamiliar"`
}

// Model evaluates a model on docs.
func Model(ctx context.Context, model *classifier.Model, docs documents, opts classifier.EvaluateOptions) (Evaluation, error) {
	m, err := model.Evaluate(ctx, docs, opts)
	if err != nil {
		return Evaluation{}, err
	}
	info := model.Info()
	e := Evaluation{
		Documents: m.Documents, Accuracy: m.Accuracy, MacroF1: m.MacroF1, MicroF1: m.MicroF1, ECE: m.ECE,
		Confusion: confusionOf(m), Unseen: append([]string{}, m.Unseen...), TrainedOn: m.TrainedOn,
		PrecisionAt: map[int]float64{}, RecallAt: map[int]float64{}, MultiLabel: info.MultiLabel, Metrics: m,
	}
	if f := m.Fresh; f != nil {
		e.Fresh = &Fresh{f.Documents, f.Accuracy, f.MacroF1, f.MicroF1, f.ECE}
	}
	if s := m.Separation; s != nil && len(info.Labels) == 2 {
		e.ROCAUC, e.AveragePrecision, e.PositiveLabel = &s.ROCAUC, &s.AveragePrecision, info.Labels[1]
	}
	for _, at := range m.At {
		e.PrecisionAt[at.K], e.RecallAt[at.K] = at.Precision, at.Recall
	}
	for _, c := range m.Classes {
		class := Class{Label: c.Label, Precision: c.Precision, Recall: c.Recall, F1: c.F1, Support: c.Support}
		if s := c.Separation; s != nil {
			class.ROCAUC, class.AveragePrecision = &s.ROCAUC, &s.AveragePrecision
		}
		e.Classes = append(e.Classes, class)
	}
	return e, nil
}

func confusionOf(m classifier.Metrics) Confusion {
	const mostMatrixLabels = 2000
	c := Confusion{Labels: m.Labels()}
	if len(c.Labels) > mostMatrixLabels {
		c.Pairs = make([]Pair, len(m.Confusions))
		for i, p := range m.Confusions {
			c.Pairs[i] = Pair{c.Labels[p.Truth], c.Labels[p.Answer], p.Count}
		}
		return c
	}
	for range c.Labels {
		c.Matrix = append(c.Matrix, make([]int, len(c.Labels)))
	}
	for _, p := range m.Confusions {
		c.Matrix[p.Truth][p.Answer] = p.Count
	}
	return c
}

// CountAnswered scores the best label alone, which is what a confidence is about.
func CountAnswered(ctx context.Context, decider *classifier.Decider, docs documents, threads int) (*Answered, error) {
	total, given, right, unfamiliar := 0, 0, 0, 0
	for result, err := range decider.DecideAll(ctx, docs, threads) {
		if err != nil {
			return nil, err
		}
		total++
		if result.Reason == classifier.Unfamiliar {
			unfamiliar++
		}
		if result.Reason != "" {
			continue
		}
		given++
		if slices.Contains(result.Document.Labels, result.Label) {
			right++
		}
	}
	return &Answered{
		MinConfidence: decider.MinConfidence(), Documents: given, Unfamiliar: unfamiliar,
		Coverage: float64(given) / float64(max(1, total)), Precision: float64(right) / float64(max(1, given)),
	}, nil
}
