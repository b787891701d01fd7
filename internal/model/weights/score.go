package weights

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

var (
	errDamaged   = errors.New("the model is damaged: a row of weights lies outside its table")
	errNotFinite = errors.New("the document's score is not finite; wrap the kernel in norm(...)")
)

// A scorer holds the buffers for scoring one document at a time, so that
// scoring allocates nothing once they have grown.
type scorer struct {
	model      *Model
	vectorizer feature.Vectorizer
	layout     []feature.Table
	search
	lists rowLists
	// seen has, by binary table, a bit for each slot that a long text has reached so far.
	seen [][]uint64
	// By leaf: K(x,x), r, and Σ tf · v for each machine.
	self, factors, sums []float64
}

func (m *Model) scorer() *scorer {
	if s, ok := m.scratch.Get().(*scorer); ok {
		return s
	}
	leaves := len(m.form.Leaves)
	s := &scorer{
		model: m, layout: expr.Tables(m.form.Leaves), seen: make([][]uint64, len(m.tables)),
		self: make([]float64, leaves), factors: make([]float64, leaves), sums: make([]float64, leaves*len(m.bias)),
	}
	s.vectorizer.Sieve = s
	return s
}

// Sifts implements feature.Sieve. Unknown n-grams matter only if they add to the norm.
func (s *scorer) Sifts(t int) bool { return s.model.unseen[s.layout[t].Leaf] == 0 }

// Sift implements feature.Sieve.
func (s *scorer) Sift(i int, hashes []uint64) []uint64 {
	t := &s.model.tables[i]
	if t.Binary() && len(s.seen[i]) == 0 {
		s.seen[i] = append(s.seen[i], make([]uint64, len(t.slots)/64+1)...)
	}
	return s.sift(t, hashes, s.seen[i])
}

// Score implements model.Scorer.
func (m *Model) Score(ctx context.Context, doc corpora.Document, scores []float64) (model.Evidence, error) {
	s := m.scorer()
	defer m.scratch.Put(s)
	return s.score(ctx, &doc, scores, nil)
}

// score is Score, with the visits of read.
func (s *scorer) score(ctx context.Context, doc *corpora.Document, scores []float64, visit func(t int)) (model.Evidence, error) {
	evidence, err := s.read(ctx, doc, visit)
	if err != nil {
		return 0, err
	}
	m := s.model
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
func (s *scorer) read(ctx context.Context, doc *corpora.Document, visit func(t int)) (model.Evidence, error) {
	clear(s.self)
	clear(s.sums)
	for t := range s.seen {
		s.seen[t] = s.seen[t][:0]
	}
	m, evidence, sound := s.model, model.Empty, true
	err := s.vectorizer.Read(ctx, doc, s.layout, func(i int, hashes []uint64, tf []float32) {
		t := &m.tables[i]
		unseenSquare := m.unseen[t.Leaf]
		unseen := s.find(t, hashes, tf, unseenSquare != 0)
		self, ok := t.addRows(m.codec, s.sums[t.Leaf*len(m.bias):][:len(m.bias)], &s.lists, s.payloads, s.tf)
		s.self[t.Leaf] += self + float64(unseen*unseenSquare)
		evidence, sound = min(evidence, t.evidence(doc, len(s.found))), sound && ok
		if visit != nil && sound {
			visit(i)
		}
	})
	if !sound {
		return 0, errDamaged
	}
	m.form.Scales(s.self, s.factors)
	return evidence, err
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
