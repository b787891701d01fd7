package classifier

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
)

// An Explanation splits a document's score for one label: Score is Bias plus
// the contributions.
type Explanation struct {
	Label       string
	Score, Bias float64
	// Contributions come in falling order of size, whatever their sign.
	Contributions []Contribution
}

// A Contribution is what one n-gram, coordinate or support vector adds to a score.
type Contribution struct {
	// Text is an n-gram as the document first spells it, a coordinate's index,
	// or a support vector's key.
	Text string
	// Field is the field that holds the n-gram, or "" for the document's text.
	Field string
	// Spans are the byte ranges of an n-gram's occurrences.
	Spans [][2]int
	// SupportVector says that Text is a support vector's key.
	SupportVector bool
	Value         float64
}

// Explain says what counts for and against a label, or with "" the answer's. A
// regression takes only "", and its Score is the value.
func (m *Model) Explain(doc corpora.Document, label string) (Explanation, error) {
	class, err := m.explained(doc, label)
	if err != nil {
		return Explanation{}, err
	}
	// The score is offset + scale times the machine's.
	var e Explanation
	which, offset, scale := class, 0.0, 1.0
	if g := m.trained.Regression; g != nil {
		offset, scale = g.Mean, g.Deviation
	} else {
		e.Label = m.trained.Labels[class]
	}
	if class == len(m.trained.Outcomes) { // the second of two classes shares the first's machine
		which, scale = 0, -1
	}
	parts, err := m.trained.Scorer.Explain(m.trained.Schema.Fill(doc), which)
	if err != nil {
		return Explanation{}, err
	}
	e.Bias = offset + float64(scale*parts.Bias)
	e.Score = e.Bias
	for _, c := range parts.Contributions {
		if c.Value *= scale; c.Value != 0 {
			e.Contributions, e.Score = append(e.Contributions, Contribution(c)), e.Score+c.Value
		}
	}
	slices.SortStableFunc(e.Contributions, func(a, b Contribution) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
	return e, nil
}

// explained returns the class of a label, or with "" that of the document's answer.
func (m *Model) explained(doc corpora.Document, label string) (int, error) {
	if label != "" {
		return m.class(label)
	}
	v, err := m.judge(doc)
	defer m.release(v)
	if err == nil && v.reason != "" {
		err = fmt.Errorf("%w to explain: %s", ErrNoAnswer, v.reason)
	}
	return model.Best(v.probabilities), err
}

// Vector returns a document's explicit coordinates for the features that the
// model holds, with indices from 1. For a kernel such as a Gaussian, they are
// those of the spectrum kernel inside it.
func (m *Model) Vector(doc corpora.Document) ([]corpora.Component, error) {
	if m.empty() {
		return nil, ErrEmptyModel
	}
	if v, ok := m.trained.Scorer.(interface {
		Vector(corpora.Document) ([]corpora.Component, error)
	}); ok {
		return v.Vector(m.trained.Schema.Fill(doc))
	}
	return nil, errors.New("the model's kernel has no explicit vectors")
}
