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

// Explain says what counts for and against a label, or with "" the answer's.
func (m *Model) Explain(doc corpora.Document, label string) (Explanation, error) {
	class, err := m.class(label)
	if label == "" {
		v, err := m.judge(doc)
		defer m.release(v)
		if err != nil {
			return Explanation{}, err
		} else if v.reason != "" {
			return Explanation{}, fmt.Errorf("%w to explain: %s", ErrNoAnswer, v.reason)
		}
		class = model.Best(v.probabilities)
	} else if err != nil {
		return Explanation{}, err
	}
	which, sign := class, 1.0
	if class == len(m.trained.Outcomes) { // the second of two classes shares the first's machine
		which, sign = 0, -1
	}
	parts, err := m.trained.Scorer.Explain(m.trained.Schema.Fill(doc), which)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{Label: m.trained.Labels[class], Bias: sign * parts.Bias, Score: sign * parts.Bias}
	for _, c := range parts.Contributions {
		if c.Value *= sign; c.Value != 0 {
			e.Contributions, e.Score = append(e.Contributions, Contribution(c)), e.Score+c.Value
		}
	}
	slices.SortStableFunc(e.Contributions, func(a, b Contribution) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
	return e, nil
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
