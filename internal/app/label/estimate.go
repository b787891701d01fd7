package label

import (
	"context"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/metrics"
)

const (
	folds = 5
	// leastSample is the fewest random documents from which a figure is shown.
	leastSample = 5
)

// An estimate is the accuracy to expect on the pile's kind of document.
type estimate struct {
	Accuracy float64 `json:"accuracy"`
	metrics.Interval
	Documents int `json:"documents"`
}

// A sample numbers the items of the pile's random sample that have a label.
type sample map[*item]int

func (s *session) sampled() sample {
	places := sample{}
	for _, it := range s.pile.sample() {
		if s.labelOf(it) != "" {
			places[it] = len(places)
		}
	}
	return places
}

// without returns the documents of the examples that are not in the sample.
func (s sample) without(examples []example) (docs []corpora.Document) {
	for _, e := range examples {
		if _, sampled := s[e.item]; !sampled {
			docs = append(docs, e.doc)
		}
	}
	return docs
}

// all returns the documents of all examples.
func all(examples []example) []corpora.Document { return sample(nil).without(examples) }

// A measurement is a cross-validation under way. Only the pile's random sample is
// scored, each fifth of it by a model of all other examples: those that were
// picked for being hard are learned from, and would understate the accuracy.
type measurement struct {
	revision int
	examples []example
	sample   sample
	training classifier.Options
	// left counts the folds to come.
	left, right, scored int
}

// measure takes one step towards an estimate for the latest answers, and says
// whether there was one to take.
func (s *session) measure(ctx context.Context, m *measurement, training classifier.Options) bool {
	if m.left == 0 {
		return s.beginMeasuring(m, training)
	}
	m.left--
	err := m.score(s.vectors.In(ctx), m.left)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil: // Retraining meets it too, and tells the page.
		m.left, s.estimate = 0, nil
	case m.left == 0:
		accuracy := float64(m.right) / float64(m.scored)
		s.estimate = &estimate{accuracy, metrics.Wilson(accuracy, m.scored), m.scored}
	}
	if m.left == 0 {
		s.measured = m.revision
	}
	return true
}

func (s *session) beginMeasuring(m *measurement, training classifier.Options) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.revision == s.revision {
		return false
	}
	*m = measurement{revision: s.revision, examples: s.examples(), sample: s.sampled(), training: s.renamed(training), left: folds}
	if len(m.sample) < leastSample || countClasses(all(m.examples), m.training.Classes) < 2 {
		m.left, s.estimate, s.measured = 0, nil, m.revision
	}
	return true
}

func (m *measurement) score(ctx context.Context, fold int) error {
	var rest []corpora.Document
	heldOut := map[int]corpora.Document{} // The data that was labelled beforehand may repeat a text.
	for _, e := range m.examples {
		place, sampled := m.sample[e.item]
		if sampled && place%folds == fold {
			heldOut[place] = e.doc
		} else {
			rest = append(rest, e.doc)
		}
	}
	m.scored += len(heldOut)
	model, err := fit(ctx, rest, m.training)
	if model == nil {
		return err
	}
	decider, err := model.Decider(classifier.Policy{})
	if err != nil {
		return err
	}
	for _, doc := range heldOut {
		if slices.Contains(doc.Labels, decider.DecideContext(ctx, doc).Label) {
			m.right++
		}
	}
	return nil
}
