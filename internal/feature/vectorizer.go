package feature

import (
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A Vectorizer lists the features of one document after another, table by
// table. Successive tables with the same symbols share one pass over the text.
//
// It allocates nothing once its buffers have grown. So what it returns is valid
// only until the next call, and must not be changed.
type Vectorizer struct {
	doc      corpora.Document
	counter  grams.Counter
	cutFor   Table // the table whose symbols the counter holds
	hashes   []uint64
	tf, ones []float32
}

// Reset starts on a document.
func (v *Vectorizer) Reset(doc *corpora.Document) { v.doc, v.cutFor = *doc, Table{} }

// Frequencies returns the document's distinct features in a table, by first
// appearance, and their term frequencies.
func (v *Vectorizer) Frequencies(t *Table) (hashes []uint64, tf []float32) {
	if t.Numeric() {
		return v.coordinates()
	}
	tally := v.count(t)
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

// Occurrences is Frequencies for a binary table, with the repeats left in. It
// is for a caller that can drop them more cheaply than by counting.
func (v *Vectorizer) Occurrences(t *Table) (hashes []uint64, tf []float32) {
	if t.Masks != nil { // the repeats would take memory for each mask
		return v.Frequencies(t)
	}
	v.cut(t)
	hashes = v.counter.Occurrences(t.Order)
	return hashes, v.allOnes(len(hashes))
}

func (v *Vectorizer) count(t *Table) *grams.Tally {
	v.cut(t)
	if t.Masks != nil {
		return v.counter.CountGapped(t.Order, t.Masks)
	}
	return v.counter.Count(t.Order, t.Order)
}

func (v *Vectorizer) cut(t *Table) {
	if !t.SameSymbols(&v.cutFor) {
		v.counter.Reset(t.Source, Text(&v.doc, t.Field))
		v.cutFor = *t
	}
}

func (v *Vectorizer) coordinates() (hashes []uint64, values []float32) {
	v.hashes, v.tf = v.hashes[:0], v.tf[:0]
	for _, c := range v.doc.Vector {
		if c.Value != 0 {
			v.hashes, v.tf = append(v.hashes, CoordinateHash(c.Index)), append(v.tf, float32(c.Value))
		}
	}
	return v.hashes, v.tf
}

func (v *Vectorizer) allOnes(n int) []float32 {
	for len(v.ones) < n {
		v.ones = append(v.ones, 1)
	}
	return v.ones[:n]
}
