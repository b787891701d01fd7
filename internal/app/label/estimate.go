package label

import (
	"context"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/report"
)

const (
	folds = 5
	// leastSample is the fewest random documents from which a figure is shown.
	leastSample = 5
)

// An estimate is the accuracy to expect on the pile's kind of document.
type estimate struct {
	Accuracy float64 `json:"accuracy"`
	report.Interval
	Documents int `json:"documents"`
}

// A sample numbers the texts of the pile's random sample that have a label.
type sample map[string]int

func (s *Session) sampled() sample {
	places := sample{}
	for _, it := range s.pile.sample() {
		if s.labelOf(it) != "" {
			places[it.doc.Text] = len(places)
		}
	}
	return places
}

// without removes the sample from docs, in place.
func (s sample) without(docs []corpora.Document) []corpora.Document {
	return slices.DeleteFunc(docs, func(doc corpora.Document) bool {
		_, sampled := s[keyOf(doc.Text)]
		return sampled
	})
}

// A measurement is a cross-validation under way. Only the pile's random sample is
// scored, each fifth of it by a model of all other examples: those that were
// picked for being hard are learned from, and would understate the accuracy.
type measurement struct {
	revision int
	examples []corpora.Document
	sample   sample
	// left counts the folds to come.
	left, right, scored int
}

// measure takes one step towards an estimate for the latest answers, and says
// whether there was one to take.
func (s *Session) measure(ctx context.Context, m *measurement, training classifier.Options) bool {
	if m.left == 0 {
		return s.beginMeasuring(m)
	}
	m.left--
	err := m.score(ctx, m.left, training)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil: // Retraining meets it too, and tells the page.
		m.left, s.estimate = 0, nil
	case m.left == 0:
		accuracy := float64(m.right) / float64(m.scored)
		s.estimate = &estimate{accuracy, report.Wilson(accuracy, m.scored), m.scored}
	}
	if m.left == 0 {
		s.measured = m.revision
	}
	return true
}

func (s *Session) beginMeasuring(m *measurement) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.revision == s.revision {
		return false
	}
	*m = measurement{revision: s.revision, examples: s.examples(), sample: s.sampled(), left: folds}
	if len(m.sample) < leastSample || countClasses(m.examples) < 2 {
		m.left, s.estimate, s.measured = 0, nil, m.revision
	}
	return true
}

func (m *measurement) score(ctx context.Context, fold int, training classifier.Options) error {
	var rest []corpora.Document
	heldOut := map[int]corpora.Document{} // The data that was labelled beforehand may repeat a text.
	for _, doc := range m.examples {
		place, sampled := m.sample[keyOf(doc.Text)]
		if sampled && place%folds == fold {
			heldOut[place] = doc
		} else {
			rest = append(rest, doc)
		}
	}
	m.scored += len(heldOut)
	model, err := fit(ctx, rest, training)
	if model == nil {
		return err
	}
	for _, doc := range heldOut {
		answer, err := model.ClassifyDocument(doc)
		if err == nil && slices.Contains(doc.Labels, answer.Label) {
			m.right++
		}
	}
	return nil
}
