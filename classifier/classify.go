package classifier

import (
	"context"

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
	// Familiarity is how far the document lies above the floor that about one held-out
	// document in forty fell below, in their standard deviations. Where it is negative, the
	// document is unlike what the model learned from: its confidence is below a half, or
	// its interval wide. It is 0 for a model that cannot tell.
	Familiarity float64 `json:",omitempty"`
	// Estimate is a regression's answer, in place of Label and Confidence. It is
	// nil if there is a Reason.
	Estimate *Estimate `json:",omitempty"`
}

// Scored reports whether the model had something to go on, even if too little
// for an answer.
func (a Answer) Scored() bool {
	return a.Reason == "" || a.Reason == LowConfidence || a.Reason == Unfamiliar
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
	// Unfamiliar is an answer that was held back, as its document is unlike the training ones.
	Unfamiliar Reason = "unfamiliar"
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

// Classify returns the answer for a text. For a document with fields or a vector,
// for thresholds, and for the other classes' probabilities, see [Model.Decider].
func (m *Model) Classify(text string) Answer {
	v, _ := m.judge(context.Background(), corpora.Document{Text: text}) // An error shows as Unreadable.
	defer m.release(v)
	return m.answer(v, nil)
}

// A verdict holds a document's score and probability for each class, or a
// regression's one score.
type verdict struct {
	scores, probabilities []float64
	reason                Reason
	familiarity           float64
	// trust scales the probabilities down to confidences, for an unfamiliar document.
	trust float64
}

func (v *verdict) confidence(class int) float64 { return v.trust * v.probabilities[class] }

// judge returns a verdict, even with an error. Hand it to release afterwards.
func (m *Model) judge(ctx context.Context, doc corpora.Document) (*verdict, error) {
	if m.empty() {
		return &verdict{reason: Unreadable}, ErrEmptyModel
	}
	v := m.verdict()
	var read model.Reading
	doc, err := m.ready(ctx, doc)
	if err == nil {
		read, err = m.trained.Scorer.Score(ctx, doc, v.scores[:len(m.trained.Outcomes)])
	}
	m.conclude(v, read, err)
	return v, err
}

// verdict returns one to fill in.
func (m *Model) verdict() *verdict {
	if v, ok := m.scratch.Get().(*verdict); ok {
		return v
	}
	machines, classes := len(m.trained.Outcomes), len(m.labels)
	return &verdict{scores: make([]float64, max(machines, classes)), probabilities: make([]float64, classes)}
}

// conclude completes a verdict to which the scorer has written its machines' scores.
func (m *Model) conclude(v *verdict, read model.Reading, err error) {
	switch {
	case err != nil:
		v.reason = Unreadable
	case read.Evidence == model.Empty:
		v.reason = Empty
	case read.Evidence == model.Unknown:
		v.reason = NoEvidence
	default:
		v.reason, v.familiarity, v.trust = "", 0, 1
		class, probability := m.head.conclude(v)
		if f := m.trained.Familiarity; f != nil {
			v.familiarity = f.Of(class, v.scores[class], read.Known)
			v.trust = min(1, model.Ceiling(v.familiarity)/probability)
		}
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
	a := m.head.answer(v, least)
	a.Familiarity = v.familiarity
	return a
}

func (m *Model) rank(v *verdict, top int) []Candidate {
	if v.reason != "" || top <= 0 {
		return nil
	}
	var best []Candidate
	for _, c := range model.Top(v.probabilities, top) {
		best = append(best, Candidate{m.labels[c], v.confidence(int(c)), v.scores[c]})
	}
	return best
}
