package feature

import (
	"context"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A Vectorizer lists the features of one document after another, table by
// table. Successive tables with the same symbols share one pass over the text.
// Its memory follows the distinct features that matter, and it allocates nothing
// once its buffers have grown.
type Vectorizer struct {
	// Sieve, unless nil, tells which features matter.
	Sieve Sieve

	counter  grams.Counter
	tallies  []grams.Tally // for the tables that share a pass
	hashes   []uint64
	tf, ones []float32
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

// A Visitor is given a document's distinct features in a table, by first
// appearance, and their term frequencies. It must neither keep nor change them.
type Visitor func(table int, hashes []uint64, tf []float32)

// Read visits each table in turn. It fails only if ctx ends.
func (v *Vectorizer) Read(ctx context.Context, doc *corpora.Document, tables []Table, visit Visitor) error {
	for from, to := 0, 0; from < len(tables); from = to {
		to++
		if tables[from].Numeric() {
			hashes, values := v.coordinates(doc)
			visit(from, hashes, values)
			continue
		}
		for to < len(tables) && tables[to].SameSymbols(&tables[from]) {
			to++
		}
		if err := v.pass(ctx, Text(doc, tables[from].Field), tables[from:to], from, visit); err != nil {
			return err
		}
	}
	return nil
}

// pass reads a text once for some tables, whose numbers count from first.
func (v *Vectorizer) pass(ctx context.Context, text string, tables []Table, first int, visit Visitor) error {
	longest := 0
	for i := range tables {
		if i == len(v.tallies) {
			v.tallies = append(v.tallies, grams.Tally{})
		}
		v.tallies[i].Reset()
		longest = max(longest, tables[i].Order)
	}
	// Most texts are one piece. The last is left for the loop below.
	for v.counter.Reset(tables[0].Source, text, longest); v.counter.Next() && v.counter.More(); {
		for i := range tables {
			if err := ctx.Err(); err != nil {
				return err
			}
			v.counter.Features(tables[i].Order, tables[i].Masks, func(hashes []uint64) {
				if v.sifts(first + i) {
					hashes = v.Sieve.Sift(first+i, hashes)
				}
				v.tallies[i].Add(hashes, nil)
			})
		}
	}
	for i := range tables {
		hashes, tf := v.finish(&tables[i], &v.tallies[i], v.sifts(first+i))
		visit(first+i, hashes, tf)
	}
	return nil
}

func (v *Vectorizer) sifts(table int) bool { return v.Sieve != nil && v.Sieve.Sifts(table) }

// finish returns a table's features, given the tally of all pieces but the last.
func (v *Vectorizer) finish(t *Table, tally *grams.Tally, sifted bool) (hashes []uint64, tf []float32) {
	if sifted && t.Binary() && t.Masks == nil && len(tally.Hashes) == 0 {
		// The caller drops repeats more cheaply than a tally would.
		hashes = v.counter.Occurrences(t.Order)
		return hashes, v.allOnes(len(hashes))
	}
	v.counter.Features(t.Order, t.Masks, func(hashes []uint64) { tally.Add(hashes, nil) })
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

func (v *Vectorizer) coordinates(doc *corpora.Document) (hashes []uint64, values []float32) {
	v.hashes, v.tf = v.hashes[:0], v.tf[:0]
	for _, c := range doc.Vector {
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
