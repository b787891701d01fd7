package classifier

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
)

// A Policy says which answers to hold back, and what to report with each. The
// zero Policy gives every answer, and nothing beside it.
type Policy struct {
	// MinConfidence holds back a label below it. Where a document may have
	// several labels, each must reach it. If none does, the reason is LowConfidence.
	MinConfidence float64
	// LabelConfidence takes the place of MinConfidence for the labels that it names.
	LabelConfidence map[string]float64
	// Precision, unless it is 0, also holds back whatever is below [Model.Threshold].
	Precision float64
	// OnlyFamiliar holds back the answer for an unfamiliar document, with the reason
	// Unfamiliar. Any of the thresholds above does so too.
	OnlyFamiliar bool
	// Top is how many candidates each decision lists.
	Top int
	// Scores names the classes whose probabilities each decision gives.
	Scores []string
}

// A Decider answers with one model under one policy. It is cheap to make, and
// safe for use by many goroutines.
type Decider struct {
	model        *Model
	least        []float64 // the least confidence of each class
	plain        float64   // that of a class that has none of its own
	onlyFamiliar bool
	top          int
	scored       []int // classes
	// observe, unless nil, sees each verdict on the goroutine that made it.
	observe func(corpora.Document, *verdict)
}

// Decider checks a policy against the model, and opens any encoder that it has. A label that the model does not
// have gives an [*UnknownLabelError], and a precision that it cannot promise
// [ErrTooLittleData]. A regression has no confidence, so there MinConfidence
// is the same as OnlyFamiliar, and the rest is refused.
func (m *Model) Decider(p Policy) (*Decider, error) {
	switch {
	case m.empty():
		return nil, ErrEmptyModel
	case len(m.labels) == 0 && p.Top != 0:
		return nil, model.ErrNoClasses
	case p.Top < 0:
		return nil, fmt.Errorf("the number of candidates is %d; it cannot be negative", p.Top)
	}
	if err := checkConfidence(p.MinConfidence); err != nil {
		return nil, err
	}
	if _, err := m.encoders.Identities(context.Background()); err != nil {
		return nil, err
	}
	d := &Decider{model: m, least: slices.Repeat([]float64{p.MinConfidence}, len(m.labels)), plain: p.MinConfidence, top: p.Top}
	d.onlyFamiliar = p.OnlyFamiliar || p.MinConfidence > 0 || p.Precision > 0 || len(p.LabelConfidence) > 0
	for _, label := range slices.Sorted(maps.Keys(p.LabelConfidence)) {
		class, err := m.class(label)
		if err != nil {
			return nil, err
		}
		d.least[class] = p.LabelConfidence[label]
		if err := checkConfidence(d.least[class]); err != nil {
			return nil, fmt.Errorf("label %q: %w", label, err)
		}
	}
	for _, label := range p.Scores {
		class, err := m.class(label)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(d.scored, class) {
			d.scored = append(d.scored, class)
		}
	}
	if p.Precision == 0 {
		return d, nil
	}
	threshold, err := m.Threshold(p.Precision)
	if err != nil {
		return nil, err
	}
	d.plain = max(d.plain, threshold.MinConfidence)
	for class, least := range d.least {
		d.least[class] = max(least, threshold.MinConfidence)
	}
	return d, nil
}

func checkConfidence(p float64) error {
	if !(0 <= p && p <= 1) {
		return fmt.Errorf("the least confidence must lie between 0 and 1, such as 0.8, not %v", p)
	}
	return nil
}

// MinConfidence returns the least confidence of a label that has none of its
// own: the policy's MinConfidence, or more if its Precision needs that.
func (d *Decider) MinConfidence() float64 { return d.plain }

// Decide answers for one document. If that cannot be scored, the decision's Err
// says why.
func (d *Decider) Decide(doc corpora.Document) Decision {
	return d.DecideContext(context.Background(), doc)
}

// DecideContext is [Decider.Decide], but stops when ctx ends. The decision's Err
// then wraps that of ctx. A long text or a costly kernel can take seconds.
func (d *Decider) DecideContext(ctx context.Context, doc corpora.Document) Decision {
	if d == nil || d.model.empty() {
		return Decision{ID: doc.ID, Answer: Answer{Reason: Unreadable}, Err: ErrEmptyModel, Document: doc}
	}
	v, err := d.model.judge(ctx, doc)
	defer d.model.release(v)
	if err != nil {
		err = &corpora.SkipError{ID: doc.ID, Err: err}
	}
	if d.observe != nil {
		d.observe(doc, v)
	}
	return d.decision(doc, v, err)
}

func (d *Decider) decision(doc corpora.Document, v *verdict, err error) Decision {
	m := d.model
	out, answer := m.head.blank(), m.answer(v, d.least)
	if d.onlyFamiliar && answer.Familiarity < 0 {
		answer = Answer{Confidence: answer.Confidence, Reason: Unfamiliar, Familiarity: answer.Familiarity}
	}
	if answer.Labels == nil {
		answer.Labels = out.Labels
	}
	out.ID, out.Answer, out.Top, out.Err, out.Document = doc.ID, answer, m.rank(v, d.top), err, doc
	if d.top > 0 && out.Top == nil {
		out.Top = []Candidate{}
	}
	for _, class := range d.scored {
		score := Candidate{Label: m.labels[class]}
		if v.reason == "" {
			score.Confidence, score.Score = v.confidence(class), v.scores[class]
		}
		out.Scores = append(out.Scores, score)
	}
	return out
}
