package evaluate

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mathext"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	stored "github.com/doccls/doccls/internal/model"
)

// Significance is the p-value below which a difference is not put down to chance.
const Significance = 0.05

// Against compares a model with an old one on the same documents.
type Against struct {
	// Accuracy and MacroF1 are the old model's.
	Accuracy float64 `json:"accuracy"`
	MacroF1  float64 `json:"macro_f1"`
	// Fixed counts the documents that only the new model gets right, and Broken
	// those that only the old one does. P is their SignTest's.
	Fixed     int      `json:"fixed"`
	Broken    int      `json:"broken"`
	P         float64  `json:"p"`
	FixedIDs  []string `json:"fixed_ids"`
	BrokenIDs []string `json:"broken_ids"`
}

// Compare is [Model] with Against filled in. oldDocs are the same documents, with
// the text that the old model reads.
func Compare(ctx context.Context, model, old *classifier.Model, docs, oldDocs []corpora.Document, opts classifier.EvaluateOptions) (Evaluation, error) {
	if old.Info().Regression != nil {
		return Evaluation{}, fmt.Errorf("the old model: %w", stored.ErrNoClasses)
	}
	var before, after []bool
	var ids []string
	opts.Each = func(r classifier.Decision, right bool) { after, ids = append(after, right), append(ids, r.ID) }
	e, err := Model(ctx, model, corpora.Slice(docs), opts)
	if err != nil {
		return e, err
	}
	opts.MaxScores = 1 // The old model's ranking is not shown.
	opts.Each = func(_ classifier.Decision, right bool) { before = append(before, right) }
	m, err := old.Evaluate(ctx, corpora.Slice(oldDocs), opts)
	if err != nil {
		return e, fmt.Errorf("the old model: %w", err)
	}
	if len(before) != len(after) {
		return e, errUnlike(len(after), len(before))
	}
	a := &Against{Accuracy: m.Accuracy, MacroF1: m.MacroF1, FixedIDs: []string{}, BrokenIDs: []string{}}
	for i, id := range ids {
		switch {
		case after[i] && !before[i]:
			a.FixedIDs = append(a.FixedIDs, id)
		case before[i] && !after[i]:
			a.BrokenIDs = append(a.BrokenIDs, id)
		}
	}
	a.Fixed, a.Broken = len(a.FixedIDs), len(a.BrokenIDs)
	a.P, e.Against = SignTest(a.Fixed, a.Broken), a
	return e, nil
}

func errUnlike(documents, oldDocuments int) error {
	return fmt.Errorf("the models cannot be compared, since the new one can read %d documents and the old one %d", documents, oldDocuments)
}

// Verdict says in a sentence whether the new model is better.
func (a *Against) Verdict() string {
	if a.Fixed+a.Broken == 0 {
		return "The two models get the same documents right."
	}
	return Verdict(a.Fixed, a.Broken)
}

// Verdict says what follows if the new model does better on some documents, and worse on others.
func Verdict(better, worse int) string {
	switch {
	case SignTest(better, worse) >= Significance:
		return "These documents cannot tell which model is better: the difference may be chance."
	case better > worse:
		return "The new model is better, by more than chance explains."
	}
	return "The new model is worse, by more than chance explains."
}

// SignTest returns the chance that a fair coin parts a+b tosses at least as
// unevenly. On the documents where two classifiers differ, this is McNemar's
// exact test.
func SignTest(a, b int) float64 {
	if a == b {
		return 1
	}
	// The binomial's lower tail is an incomplete beta function.
	return min(1, 2*mathext.RegIncBeta(float64(max(a, b)), float64(min(a, b)+1), 0.5))
}
