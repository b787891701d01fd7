package weights

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/model"
)

var (
	errDamaged   = errors.New("the model is damaged: a row of weights lies outside its table")
	errNotFinite = errors.New("the document's score is not finite; wrap the kernel in norm(...)")
)

// A scorer holds the buffers for scoring one document at a time, so that
// scoring allocates nothing once they have grown.
type scorer struct {
	vectorizer feature.Vectorizer
	search
	lists rowLists
	// By leaf: K(x,x), r, and Σ tf · v for each machine.
	self, factors, sums []float64
}

func (m *Model) scorer() *scorer {
	if s, ok := m.scratch.Get().(*scorer); ok {
		return s
	}
	leaves := len(m.form.Leaves)
	return &scorer{
		self: make([]float64, leaves), factors: make([]float64, leaves), sums: make([]float64, leaves*len(m.bias)),
	}
}

// Score implements model.Scorer.
func (m *Model) Score(doc corpora.Document, scores []float64) (model.Evidence, error) {
	s := m.scorer()
	defer m.scratch.Put(s)
	evidence, err := s.read(m, &doc, nil)
	if err != nil {
		return 0, err
	}
	copy(scores, m.bias)
	for l, r := range s.factors {
		for i, sum := range s.sums[l*len(m.bias):][:len(m.bias)] {
			scores[i] += float64(r * sum)
		}
	}
	if slices.ContainsFunc(scores, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat32) }) {
		return 0, errNotFinite
	}
	return evidence, nil
}

// read finds the document's sums and factors. If visit is not nil, it is called
// for each table while the scorer lists the features found in it.
func (s *scorer) read(m *Model, doc *corpora.Document, visit func(t int)) (model.Evidence, error) {
	clear(s.self)
	clear(s.sums)
	s.vectorizer.Reset(doc)
	evidence := model.Empty
	for i := range m.tables {
		t := &m.tables[i]
		unseenSquare := m.unseen[t.Leaf]
		if t.Binary() && unseenSquare == 0 {
			// Only the n-grams in the table matter, and find drops their repeats.
			s.hashes, s.values = s.vectorizer.Occurrences(&t.Table)
		} else {
			s.hashes, s.values = s.vectorizer.Frequencies(&t.Table)
		}
		unseen := s.find(t, unseenSquare != 0)
		self, ok := t.addRows(m.codec, s.sums[t.Leaf*len(m.bias):][:len(m.bias)], &s.lists, s.payloads, s.tf)
		if !ok {
			return 0, errDamaged
		}
		s.self[t.Leaf] += self + float64(unseen*unseenSquare)
		evidence = min(evidence, t.evidence(doc, len(s.found)))
		if visit != nil {
			visit(i)
		}
	}
	m.form.Scales(s.self, s.factors)
	return evidence, nil
}

// evidence returns what a document gives the table to go on, given how many of
// its features were found there.
func (t *table) evidence(doc *corpora.Document, found int) model.Evidence {
	switch {
	case found > 0:
		return model.Known
	case t.Numeric() && (len(doc.Vector) > 0 || doc.Text == ""):
		// A row of zeros is a point like any other, but text is not a row.
		return model.Known
	case t.Numeric() || strings.TrimSpace(feature.Text(doc, t.Field)) != "":
		return model.Unknown
	}
	return model.Empty
}
