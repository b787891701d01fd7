package weights

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/ngram"
)

var (
	errDamaged   = errors.New("the model is damaged: a row of weights lies outside its table")
	errNotFinite = errors.New("the document's score is not finite; wrap the kernel in norm(...)")
)

// A scorer holds the buffers for scoring one document at a time, so that
// scoring allocates nothing once they have grown.
type scorer struct {
	extractor grams.Extractor
	window    grams.Window
	symbols   []uint64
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
	evidence := model.Empty
	for i := range m.tables {
		t := &m.tables[i]
		leaf := m.form.Leaves[t.leaf]
		if leaf.Numeric {
			s.coordinates(doc.Vector)
			// A row of zeros is a point like any other, but text is not a row.
			if len(doc.Vector) > 0 || doc.Text == "" {
				evidence = model.Known
			} else {
				evidence = min(evidence, model.Unknown)
			}
		} else {
			if i == 0 || !m.continues(i) {
				text := expr.Text(doc, leaf.Field)
				if strings.TrimSpace(text) != "" {
					evidence = min(evidence, model.Unknown)
				}
				s.symbols = s.extractor.Append(s.symbols[:0], Source(leaf), text)
				s.window.Reset(Source(leaf), s.symbols)
			}
			if all := s.window.Order(t.order); leaf.Weighting.TF == ngram.Binary && m.unseen[t.leaf] == 0 {
				s.present(all)
			} else {
				s.count(all, leaf.Weighting.TF)
			}
		}
		unseen := s.find(t, m.unseen[t.leaf] != 0)
		self, ok := t.addRows(m.codec, s.sums[t.leaf*len(m.bias):][:len(m.bias)], &s.lists, s.payloads, s.tf)
		if !ok {
			return 0, errDamaged
		}
		if s.self[t.leaf] += self + float64(unseen*m.unseen[t.leaf]); len(s.payloads) > 0 {
			evidence = model.Known
		}
		if visit != nil {
			visit(i)
		}
	}
	m.form.Scales(s.self, s.factors)
	return evidence, nil
}

// continues reports whether table i can roll on from the n-grams of the one before.
func (m *Model) continues(i int) bool {
	t, before := &m.tables[i], &m.tables[i-1]
	a, b := &m.form.Leaves[before.leaf], &m.form.Leaves[t.leaf]
	return !a.Numeric && a.Field == b.Field && Source(*a) == Source(*b) && before.order <= t.order
}
