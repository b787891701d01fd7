package feature

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/tokenize"
)

// A Vectorizer lists the features of one document after another, table by
// table. Successive tables with the same symbols share one pass over the text.
// Its memory follows the distinct features that matter, and it allocates nothing
// once its buffers have grown.
type Vectorizer struct {
	// Sieve, unless nil, tells which features matter.
	Sieve Sieve
	// Lexicon, unless nil, may take a short text's words in place of some tables' features.
	Lexicon Lexicon
	// Repeats is the most n-grams of a binary table that the caller takes as they occur,
	// because it drops repeats more cheaply than a tally would. A sifted table has no such limit.
	Repeats int
	// During a visit, Counts says how often each n-gram occurred, but for what the Sieve
	// left out. It is nil if each is given as often as it occurred.
	Counts []uint32
	// Most, unless 0, is about the most features of one table that are held. A table
	// that has more, and is not sifted, is read and visited in parts that share none.
	Most int

	counter  grams.Counter
	tallies  []grams.Tally // for the tables that share a pass
	fitted   []int         // how many pieces each of them has held
	hashes   []uint64
	tf, ones []float32
	row      []document.Component
}

// A Sieve saves a [Vectorizer] from counting features that its caller will ignore.
type Sieve interface {
	// Sifts reports whether the caller ignores some of a table's features. It
	// may be given them all the same and, if the table is binary, repeats too.
	Sifts(table int) bool
	// Sift returns those of the hashes that matter, in their order. In a binary
	// table, one that it has returned for this document no longer matters.
	Sift(table int, hashes []uint64) []uint64
}

// A Lexicon saves a [Vectorizer] from listing n-grams that stay inside words.
type Lexicon interface {
	// Covers returns how many tables it stands in for, from the first on. They have the same symbols.
	Covers(first int) int
	// Take is given a text and its words, in place of the visits to those tables.
	Take(first int, text string, folded []byte, words []tokenize.Span)
}

// A Visitor is given a document's distinct features in a table, by first
// appearance, and their term frequencies. It must neither keep nor change them.
type Visitor func(table int, hashes []uint64, tf []float32)

// Read visits each table in turn. It fails only if ctx ends.
func (v *Vectorizer) Read(ctx context.Context, doc *document.Document, tables []Table, visit Visitor) error {
	for from, to := 0, 0; from < len(tables); from = to {
		to++
		if tables[from].Row != nil {
			hashes, values := v.coordinates(doc, &tables[from])
			visit(from, hashes, values)
			continue
		}
		text := Text(doc, tables[from].Field)
		if n := v.covered(from, text); n > 0 {
			if from == 0 || !tables[from].sameWords(&tables[from-1]) {
				v.counter.Reset(tables[from].Source.Words(), text, 1)
				v.counter.Next()
			}
			folded, words := v.counter.Words()
			v.Lexicon.Take(from, text, folded, words)
			to = from + n
			continue
		}
		for to < len(tables) && tables[to].SameSymbols(&tables[from]) {
			to++
		}
		if err := v.pass(ctx, text, tables[from:to], from, part{}, visit); err != nil {
			return err
		}
	}
	return nil
}

// shortText is the most bytes for a Lexicon, and far less than one piece. The words
// of a longer text share many n-grams, and listing them all is as fast.
const shortText = 200

func (v *Vectorizer) covered(first int, text string) int {
	if v.Lexicon == nil || len(text) > shortText {
		return 0
	}
	return v.Lexicon.Covers(first)
}

// A part is the features whose hashes end in these bits. The zero part is all.
type part struct {
	width int
	bits  uint64
}

// pass reads a part of a text's features for some tables, whose numbers count from first.
func (v *Vectorizer) pass(ctx context.Context, text string, tables []Table, first int, p part, visit Visitor) error {
	longest := 0
	for i := range tables {
		if i == len(v.tallies) {
			v.tallies, v.fitted = append(v.tallies, grams.Tally{}), append(v.fitted, 0)
		}
		v.tallies[i].Reset()
		v.fitted[i] = 1
		longest = max(longest, tables[i].Order)
	}
	// Most texts are one piece. The last is left for the loop below.
	pieces := 1
	for v.counter.Reset(tables[0].Source, text, longest); v.counter.Next() && v.counter.More(); pieces++ {
		for i := range tables {
			if err := ctx.Err(); err != nil {
				return err
			}
			if v.full(first+i, &v.tallies[i]) {
				continue
			}
			v.fitted[i] = pieces
			v.counter.Features(tables[i].Order, tables[i].Masks, func(hashes []uint64) {
				if v.sifts(first + i) {
					hashes = v.Sieve.Sift(first+i, hashes)
				}
				v.count(first+i, &v.tallies[i], hashes, p)
			})
		}
	}
	type overflow struct{ table, width int }
	var overflows []overflow
	for i := range tables {
		if hashes, tf := v.finish(first+i, &tables[i], &v.tallies[i], p); !v.full(first+i, &v.tallies[i]) {
			visit(first+i, hashes, tf)
		} else {
			overflows = append(overflows, overflow{i, bits.Len(uint(pieces / v.fitted[i]))})
		}
	}
	for _, o := range overflows {
		for more := range uint64(1) << o.width {
			finer := part{p.width + o.width, p.bits | more<<p.width}
			if err := cmp.Or(v.pass(ctx, text, tables[o.table:][:1], first+o.table, finer, visit), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *Vectorizer) sifts(table int) bool { return v.Sieve != nil && v.Sieve.Sifts(table) }

func (v *Vectorizer) full(table int, tally *grams.Tally) bool {
	return v.Most > 0 && len(tally.Hashes) > v.Most && !v.sifts(table)
}

// count adds the hashes that are of a part, until the tally is full.
func (v *Vectorizer) count(table int, tally *grams.Tally, hashes []uint64, p part) {
	for len(hashes) > 0 && !v.full(table, tally) {
		some := hashes[:min(len(hashes), 1<<15)]
		if hashes = hashes[len(some):]; p.width > 0 {
			v.hashes = append(v.hashes[:0], some...)
			some = slices.DeleteFunc(v.hashes, func(h uint64) bool { return h&(1<<p.width-1) != p.bits })
		}
		tally.Add(some, nil)
	}
}

// finish returns a table's features, given the tally of all pieces but the last.
func (v *Vectorizer) finish(table int, t *Table, tally *grams.Tally, p part) (hashes []uint64, tf []float32) {
	if t.Binary() && t.Masks == nil && len(tally.Hashes) == 0 && (v.Repeats > 0 && p.width == 0 || v.sifts(table)) {
		if hashes = v.counter.Occurrences(t.Order); len(hashes) <= v.Repeats || v.sifts(table) {
			v.Counts = nil
			return hashes, v.allOnes(len(hashes))
		}
	}
	v.counter.Features(t.Order, t.Masks, func(hashes []uint64) { v.count(table, tally, hashes, p) })
	v.Counts = tally.Counts
	if t.Binary() {
		return tally.Hashes, v.allOnes(len(tally.Hashes))
	}
	v.tf = alloc.Resize(v.tf, len(tally.Counts))
	for i, count := range tally.Counts {
		v.tf[i] = float32(count)
	}
	t.Weighting.TF.Apply(v.tf)
	return tally.Hashes, v.tf
}

func (v *Vectorizer) coordinates(doc *document.Document, t *Table) (hashes []uint64, values []float32) {
	v.hashes, v.tf = v.hashes[:0], v.tf[:0]
	for _, c := range t.Row.Coordinates(doc, t.Field, &v.row) {
		if c.Value != 0 {
			v.hashes, v.tf = append(v.hashes, CoordinateHash(c.Index)), append(v.tf, float32(c.Value))
		}
	}
	return v.hashes, v.tf
}

func (v *Vectorizer) allOnes(n int) []float32 {
	v.ones = slices.Grow(v.ones, max(0, n-len(v.ones)))
	for len(v.ones) < n {
		v.ones = append(v.ones, 1)
	}
	return v.ones[:n]
}
