package weights

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/grams"
	"github.com/doccls/doccls/internal/machine"
	"github.com/doccls/doccls/internal/simd"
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
	seen      []uint32 // a hash table of places in hashes
	// One table's distinct n-grams, and then those of them that it holds.
	hashes          []uint64
	tf              []float32
	slots, payloads []uint32
	lanes           []float32
	// By leaf: K(x,x), r, and Σ tf · v for each machine.
	self, factors, sums []float64
}

func (m *Model) scorer() *scorer {
	if s, ok := m.scratch.Get().(*scorer); ok {
		return s
	}
	leaves := len(m.form.Leaves)
	return &scorer{
		lanes: make([]float32, (len(m.bias)+simd.Lanes-1)/simd.Lanes*simd.Lanes),
		self:  make([]float64, leaves), factors: make([]float64, leaves), sums: make([]float64, leaves*len(m.bias)),
	}
}

// Score implements machine.Scorer.
func (m *Model) Score(doc corpora.Document, scores []float64) (machine.Evidence, error) {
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
func (s *scorer) read(m *Model, doc *corpora.Document, visit func(t int)) (machine.Evidence, error) {
	clear(s.self)
	clear(s.sums)
	evidence := machine.Empty
	for i := range m.tables {
		t := &m.tables[i]
		leaf := m.form.Leaves[t.leaf]
		if leaf.Numeric {
			s.coordinates(doc.Vector)
			// A row of zeros is a point like any other, but text is not a row.
			if len(doc.Vector) > 0 || doc.Text == "" {
				evidence = machine.Known
			} else {
				evidence = min(evidence, machine.Unknown)
			}
		} else {
			if i == 0 || !m.continues(i) {
				text := Text(leaf, doc)
				if strings.TrimSpace(text) != "" {
					evidence = min(evidence, machine.Unknown)
				}
				s.symbols = s.extractor.Append(s.symbols[:0], Source(leaf), text)
				s.window.Reset(Source(leaf), s.symbols)
			}
			s.count(s.window.Order(t.order), leaf.Weighting.TF)
		}
		unseen := s.find(t, m.unseen[t.leaf] != 0)
		self, ok := t.addRows(m.codec, s.sums[t.leaf*len(m.bias):][:len(m.bias)], s.lanes, s.payloads, s.tf)
		if !ok {
			return 0, errDamaged
		}
		if s.self[t.leaf] += self + float64(unseen*m.unseen[t.leaf]); len(s.payloads) > 0 {
			evidence = machine.Known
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

func (s *scorer) coordinates(row []corpora.Component) {
	s.hashes, s.tf = s.hashes[:0], s.tf[:0]
	for _, c := range row {
		s.hashes, s.tf = append(s.hashes, CoordinateHash(c.Index)), append(s.tf, float32(c.Value))
	}
}

// count lists the distinct hashes, by first appearance, with their term frequencies.
func (s *scorer) count(all []uint64, tf ngram.TF) {
	// A sparse table makes collisions rare, and they are the loop's only branch.
	// Beyond the cache, it is better to be small.
	width := bits.Len(uint(len(all))) + 3
	if width > 17 {
		width = max(17, width-2)
	}
	s.seen, s.hashes, s.tf = resize(s.seen, 1<<width), resize(s.hashes, len(all)+1), resize(s.tf, len(all)+1)
	clear(s.seen)
	clear(s.tf)
	seen, hashes, counts, n := s.seen, s.hashes, s.tf, uint32(0)
	shift, mask := uint(64-width)&63, uint64(len(seen)-1)
	for _, h := range all {
		// Places are stored plus 1. The next free place holds h, so that an
		// empty slot looks like a match.
		hashes[n] = h
		for at := h >> shift; ; at++ {
			stored := seen[at&mask]
			place := min(stored-1, n)
			if hashes[place] == h {
				seen[at&mask] = place + 1
				counts[place]++
				n += one(stored == 0)
				break
			}
		}
	}
	s.hashes, s.tf = hashes[:n], counts[:n]
	switch tf {
	case ngram.Binary:
		for i := range s.tf {
			s.tf[i] = 1
		}
	case ngram.Log:
		for i, count := range s.tf {
			s.tf[i] = LogTF(count)
		}
	}
}

// find keeps the listed features that the table holds, and returns Σ tf² over
// the others if that is wanted. Each step is a loop of its own with no branch,
// so that its cache misses overlap.
func (s *scorer) find(t *table, wantUnseen bool) (unseen float64) {
	s.slots, s.payloads = resize(s.slots, len(s.hashes)), resize(s.payloads, len(s.hashes))
	hashes, tf, slots, payloads, index := s.hashes, s.tf[:len(s.hashes)], s.slots[:len(s.hashes)], s.payloads, t.index
	for i, h := range hashes {
		slots[i] = uint32(index.Slot(h))
	}
	simd.PrefetchEach(t.slots, slots)
	if wantUnseen {
		for i, h := range hashes {
			unseen += float64(tf[i] * tf[i] * float32(one(uint32(t.slots[slots[i]]>>32) != uint32(h))))
		}
	}
	n := uint32(0)
	for i, h := range hashes {
		slot := t.slots[slots[i]]
		hashes[n], tf[n], slots[n], payloads[n] = h, tf[i], slots[i], uint32(slot)
		n += one(uint32(slot>>32) == uint32(h))
	}
	s.hashes, s.tf, s.slots, s.payloads = hashes[:n], tf[:n], slots[:n], payloads[:n]
	return unseen
}

// resize returns a slice of n elements with any values, in s's memory if it can.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func one(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
