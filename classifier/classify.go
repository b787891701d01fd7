package classifier

import (
	"context"
	"fmt"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
)

// An Answer is a model's verdict on one document.
type Answer struct {
	// Label is the most probable class, or "" if there is a Reason.
	Label string
	// Confidence is the probability that the most probable class is right.
	Confidence float64
	// Labels are all that apply, the most probable first. They are nil unless
	// the model was trained on documents with several.
	Labels []string
	Reason Reason
	// Estimate is a regression's answer, in place of Label and Confidence. It is
	// nil if there is a Reason.
	Estimate *Estimate `json:",omitempty"`
}

// A Reason says why there is no answer.
type Reason string

// The reasons.
const (
	// Empty is a document with nothing but white space.
	Empty Reason = "empty"
	// NoEvidence is a document with nothing in it that the model knows.
	NoEvidence Reason = "no_evidence"
	// LowConfidence is an answer that was held back as too unsure.
	LowConfidence Reason = "low_confidence"
	// Unreadable is a document that could not be read or scored.
	Unreadable Reason = "unreadable"
)

// A Candidate is one class's standing for a document.
type Candidate struct {
	Label      string
	Confidence float64
	// Score is the machine's decision value, before calibration.
	Score float64
}

// Classify returns the answer for a text.
func (m *Model) Classify(text string) Answer {
	answer, _ := m.ClassifyDocument(corpora.Document{Text: text})
	return answer
}

// ClassifyDocument returns the answer for a document, with its fields or numeric
// row. With an error, such as a kernel value that overflows, the Reason is
// Unreadable.
func (m *Model) ClassifyDocument(doc corpora.Document) (Answer, error) {
	v, err := m.judge(context.Background(), doc)
	defer m.release(v)
	return m.answer(v, nil), err
}

// Rank returns every class, the most probable first, or none if the document
// gets no answer.
func (m *Model) Rank(doc corpora.Document) ([]Candidate, error) {
	if m.regresses() {
		return nil, ErrNoClasses
	}
	v, err := m.judge(context.Background(), doc)
	defer m.release(v)
	return m.rank(v, len(v.scores)), err
}

// Probability returns the probability that a document has a label, whichever
// label is the most probable. The error may be [ErrNoAnswer] or an [*UnknownLabelError].
func (m *Model) Probability(doc corpora.Document, label string) (float64, error) {
	class, err := m.class(label)
	if err != nil {
		return 0, err
	}
	v, err := m.judge(context.Background(), doc)
	defer m.release(v)
	switch {
	case err != nil:
		return 0, err
	case v.reason != "":
		return 0, fmt.Errorf("%w: %s", ErrNoAnswer, v.reason)
	}
	return v.probabilities[class], nil
}

// A verdict holds a document's score and probability for each class, or a
// regression's one score.
type verdict struct {
	scores, probabilities []float64
	reason                Reason
}

// judge returns a verdict, even with an error. Hand it to release afterwards.
func (m *Model) judge(ctx context.Context, doc corpora.Document) (*verdict, error) {
	if m.empty() {
		return &verdict{reason: Unreadable}, ErrEmptyModel
	}
	v := m.verdict()
	evidence, err := m.trained.Scorer.Score(ctx, m.trained.Schema.Fill(doc), v.scores[:len(m.trained.Outcomes)])
	m.conclude(v, evidence, err)
	return v, err
}

// verdict returns one to fill in.
func (m *Model) verdict() *verdict {
	if v, ok := m.scratch.Get().(*verdict); ok {
		return v
	}
	machines, classes := len(m.trained.Outcomes), len(m.trained.Labels)
	return &verdict{scores: make([]float64, max(machines, classes)), probabilities: make([]float64, classes)}
}

// conclude completes a verdict to which the scorer has written its machines' scores.
func (m *Model) conclude(v *verdict, evidence model.Evidence, err error) {
	switch {
	case err != nil:
		v.reason = Unreadable
	case evidence == model.Empty:
		v.reason = Empty
	case evidence == model.Unknown:
		v.reason = NoEvidence
	case m.regresses():
		v.reason = ""
	default:
		v.reason = ""
		model.ClassScores(v.scores, len(m.trained.Outcomes))
		m.trained.Calibration.Probabilities(v.scores, v.probabilities)
	}
}

func (m *Model) release(v *verdict) {
	if !m.empty() {
		m.scratch.Put(v)
	}
}

// answer gives the labels that reach their least confidence, or with nil all.
func (m *Model) answer(v *verdict, least []float64) Answer {
	if v.reason != "" {
		return Answer{Reason: v.reason}
	}
	if m.regresses() {
		return Answer{Estimate: m.estimate(v.scores[0])}
	}
	unsure := func(class int32) bool { return least != nil && v.probabilities[class] < least[class] }
	best := int32(model.Best(v.probabilities))
	var labels []string
	if m.trained.Multi {
		chosen := slices.DeleteFunc(m.trained.Calibration.Chosen(v.probabilities), unsure)
		if len(chosen) > 0 {
			best = chosen[0]
		}
		labels = make([]string, len(chosen))
		for i, class := range chosen {
			labels[i] = m.trained.Labels[class]
		}
	}
	if unsure(best) {
		return Answer{Confidence: v.probabilities[best], Reason: LowConfidence}
	}
	return Answer{Label: m.trained.Labels[best], Confidence: v.probabilities[best], Labels: labels}
}

func (m *Model) rank(v *verdict, top int) []Candidate {
	if v.reason != "" || top <= 0 || m.regresses() {
		return nil
	}
	var best []Candidate
	for _, c := range model.Top(v.probabilities, top) {
		best = append(best, Candidate{m.trained.Labels[c], v.probabilities[c], v.scores[c]})
	}
	return best
}
