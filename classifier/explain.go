package classifier

import (
	"cmp"
	"context"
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
	// Answer is the document's, whichever label is explained.
	Answer Answer
	// Top has the most probable classes, if they were asked for.
	Top []Candidate `json:",omitempty"`
}

// A Contribution is what one n-gram, coordinate or support vector adds to a score.
type Contribution struct {
	// Text is an n-gram as the document first spells it, a coordinate's index,
	// a support vector's key, or an encoder's name.
	Text string
	// Field is the field that holds the n-gram, or "" for the document's text.
	Field string
	// Spans are the byte ranges of an n-gram's occurrences.
	Spans [][2]int
	// SupportVector says that Text is a support vector's key.
	SupportVector bool
	// Encoder says that Text names an encoder, and Value is all that its vector adds.
	Encoder bool `json:",omitempty"`
	Value   float64
}

// ExplainOptions say what [Model.Explain] explains, and how fully.
type ExplainOptions struct {
	// Label is the label whose score is explained, or "" for the answer's.
	Label string
	// Top is how many of the most probable classes to list.
	Top int
	// SpansWithin, unless it is 0, bounds the memory that a long text takes. Past so
	// many bytes, Spans list only where an n-gram first occurs. No Value changes.
	SpansWithin int
}

// Explain says what counts for and against a label. A regression has none, and its
// Score is the value. With [ErrNoAnswer], the explanation's Answer has the Reason.
func (m *Model) Explain(ctx context.Context, doc corpora.Document, opts ExplainOptions) (Explanation, error) {
	if m.empty() {
		return Explanation{}, ErrEmptyModel
	}
	if opts.SpansWithin < 0 || opts.Top < 0 {
		return Explanation{}, errors.New("an explanation's Top and SpansWithin cannot be negative")
	}
	var class int
	if opts.Label != "" {
		var err error
		class, err = m.class(opts.Label)
		if err != nil {
			return Explanation{}, err
		}
	}
	doc, err := m.ready(ctx, doc)
	if err != nil {
		return Explanation{}, err
	}
	v, machines := m.verdict(), len(m.trained.Outcomes)
	defer m.release(v)
	read, explain, err := m.trained.Scorer.Explain(ctx, doc, v.scores[:machines])
	m.conclude(v, read, err)
	e := Explanation{Answer: m.answer(v, nil), Top: m.rank(v, opts.Top)}
	switch {
	case err != nil:
		return e, err
	case opts.Label == "" && v.reason != "":
		return e, fmt.Errorf("%w to explain: %s", ErrNoAnswer, v.reason)
	case opts.Label == "":
		class = model.Best(v.probabilities)
	}
	label, machine, offset, scale := m.head.score(class)
	parts, err := explain(machine, cmp.Or(opts.SpansWithin, math.MaxInt))
	if err != nil {
		return Explanation{}, err
	}
	e.Label, e.Bias = label, offset+float64(scale*parts.Bias)
	e.Score = e.Bias
	for i := range parts.Contributions {
		c := &parts.Contributions[i]
		c.Value *= scale
		e.Score += c.Value
	}
	e.Contributions = bySize(parts.Contributions)
	return e, nil
}

// bySize returns the contributions that are not 0, the largest first, and equal
// ones in their order. It sorts small keys, since there may be millions.
func bySize(all []model.Contribution) []Contribution {
	type key struct {
		size  float64
		place int
	}
	keys := make([]key, 0, len(all))
	for i := range all {
		if all[i].Value != 0 {
			keys = append(keys, key{math.Abs(all[i].Value), i})
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(b.size, a.size), a.place-b.place) })
	sorted := slices.Grow([]Contribution(nil), len(keys))
	for _, k := range keys {
		sorted = append(sorted, Contribution(all[k.place]))
	}
	return sorted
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
		doc, err := m.ready(context.Background(), doc)
		if err != nil {
			return nil, err
		}
		return v.Vector(doc)
	}
	return nil, errors.New("the model's kernel has no explicit vectors")
}
