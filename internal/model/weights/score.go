package weights

import (
	"context"
	"errors"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/tokenize"
)

var (
	errDamaged   = errors.New("the model is damaged: a row of weights lies outside its table")
	errNotFinite = errors.New("the document's score is not finite; wrap the kernel in norm(...)")
)

// mostFeatures bounds the memory of a score, to about 100 MB a table. In 30 MB of
// base64 nearly every 5-gram of characters is a new one.
const mostFeatures = 4_000_000

// A scorer holds the buffers for scoring one document at a time, so that
// scoring allocates nothing once they have grown.
type scorer struct {
	model      *Model
	vectorizer feature.Vectorizer
	layout     []feature.Table
	doc        document.Document // Here it need not be moved to the heap.
	search
	lists rowLists
	// lexicons has, by table, that of a leaf which starts there, or nil.
	lexicons []*lexicon
	// listing says that each feature is to be listed, which a lexicon cannot do, and
	// bypassed that one was passed over for it.
	listing, bypassed bool
	evidence          model.Evidence
	sound             bool // no row lay outside its table
	// seen has, by binary table, a bit for each slot that a long text has reached so far.
	seen [][]uint64
	// telling is by table. all counts the n-grams that occur in those, and known the known ones.
	telling    []bool
	known, all int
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
	s.vectorizer, s.telling = feature.Vectorizer{Sieve: s, Lexicon: s, Repeats: batch}, feature.Telling(s.layout)
	s.lexicons = make([]*lexicon, len(m.tables))
	for from, to := 0, 0; from < len(m.tables); from = to {
		for to < len(m.tables) && m.tables[to].Leaf == m.tables[from].Leaf {
			to++
		}
		s.lexicons[from] = newLexicon(m, m.tables[from:to])
	}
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
	kept, repeats := s.sift(t, hashes, s.seen[i])
	if s.telling[i] {
		s.known, s.all = s.known+repeats, s.all+len(hashes)-len(kept)
	}
	return kept
}

// Covers implements feature.Lexicon.
func (s *scorer) Covers(first int) int {
	x := s.lexicons[first]
	if x == nil || s.listing {
		s.bypassed = s.bypassed || x != nil
		return 0
	}
	return len(x.tables)
}

// Take implements feature.Lexicon.
func (s *scorer) Take(first int, text string, folded []byte, words []tokenize.Span) {
	t := &s.model.tables[first]
	g, ok := s.lexicons[first].add(s.sumsOf(t.Leaf), folded, words)
	if s.telling[first] {
		s.known, s.all = s.known+g.known, s.all+g.all
	}
	s.self[t.Leaf], s.evidence, s.sound = g.self, min(s.evidence, evidence(text, g.known > 0)), s.sound && ok
}

func (s *scorer) sumsOf(leaf int) []float64 {
	return s.sums[leaf*len(s.model.bias):][:len(s.model.bias)]
}

// Score implements model.Scorer.
func (m *Model) Score(ctx context.Context, doc document.Document, scores []float64) (model.Reading, error) {
	s := m.scorer()
	defer m.scratch.Put(s)
	s.doc = doc
	reading, err := s.score(ctx, &s.doc, scores, nil)
	s.doc = document.Document{}
	return reading, err
}

// score is Score, with the visits of read.
func (s *scorer) score(ctx context.Context, doc *document.Document, scores []float64, visit func(t int)) (model.Reading, error) {
	reading, err := s.read(ctx, doc, visit)
	if err == nil && s.bypassed { // A lexicon rounds otherwise, and an explanation has the scores of Score.
		reading, err = s.read(ctx, doc, nil)
	}
	if err != nil {
		return model.Reading{}, err
	}
	m := s.model
	copy(scores, m.bias)
	for l, r := range s.factors {
		floats.AddScaled(scores[:len(m.bias)], r, s.sumsOf(l))
	}
	if !(floats.Dot(scores, scores) <= math.MaxFloat32*math.MaxFloat32) {
		return model.Reading{}, errNotFinite
	}
	return reading, nil
}

// read finds the document's sums and factors. If visit is not nil, it is called
// for each table while the scorer lists the features found in it.
func (s *scorer) read(ctx context.Context, doc *document.Document, visit func(t int)) (model.Reading, error) {
	clear(s.self)
	clear(s.sums)
	for t := range s.seen {
		s.seen[t] = s.seen[t][:0]
	}
	m := s.model
	s.known, s.all, s.evidence, s.sound, s.listing, s.bypassed = 0, 0, model.Empty, true, visit != nil, false
	if s.vectorizer.Most = mostFeatures; visit != nil {
		s.vectorizer.Most = 0
	}
	err := s.vectorizer.Read(ctx, doc, s.layout, func(i int, hashes []uint64, tf []float32) {
		t := &m.tables[i]
		unseenSquare := m.unseen[t.Leaf]
		if s.occurrences, s.counts = 0, nil; t.Row == nil {
			s.counts = s.vectorizer.Counts
		}
		unseen := s.find(t, hashes, tf, unseenSquare != 0)
		if s.telling[i] {
			s.known, s.all = s.known+s.occurrences, s.all+len(hashes)-len(s.counts)
			for _, count := range s.counts {
				s.all += int(count)
			}
		}
		self, ok := t.addRows(m.codec, s.sumsOf(t.Leaf), &s.lists, s.payloads, s.tf)
		s.self[t.Leaf] += self + float64(unseen*unseenSquare)
		known := len(s.found) > 0 || t.Row != nil && t.Row.In(doc, t.Field)
		s.evidence, s.sound = min(s.evidence, evidence(feature.Text(doc, t.Field), known)), s.sound && ok
		if visit != nil && s.sound {
			visit(i)
		}
	})
	if !s.sound {
		return model.Reading{}, errDamaged
	}
	m.form.Scales(s.self, s.factors)
	return model.Reading{Evidence: s.evidence, Known: feature.KnownShare(s.known, s.all)}, err
}

// evidence returns what a text gives a table to go on, given whether that knows any of it.
func evidence(text string, known bool) model.Evidence {
	switch {
	case known:
		return model.Known
	case strings.TrimSpace(text) != "":
		return model.Unknown
	}
	return model.Empty
}
