package shard

import (
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/ngram"
)

// A table is one leaf's n-grams of one length, or its coordinates.
type table struct {
	expr.Leaf
	order int
}

// tablesOf returns a kernel's tables, by leaf and then by length.
func tablesOf(form *expr.Form) []table {
	var tables []table
	for _, leaf := range form.Leaves {
		least, most := weights.Orders(leaf)
		for n := least; n <= most; n++ {
			tables = append(tables, table{leaf, n})
		}
	}
	return tables
}

// withSymbols adds a table of single symbols for each text that lacks one,
// because a model records the sizes of its alphabets.
func withSymbols(tables []table) []table {
	for _, t := range tables {
		if !t.Numeric && !slices.ContainsFunc(tables, func(o table) bool { return o.order == 1 && o.readsAs(t) }) {
			tables = append(slices.Clip(tables), table{t.Leaf, 1})
		}
	}
	return tables
}

func (t table) readsAs(o table) bool {
	return t.Numeric == o.Numeric && t.Field == o.Field && weights.Source(t.Leaf) == weights.Source(o.Leaf)
}

// valued reports whether the table's entries have values other than 1.
func (t table) valued() bool { return t.Numeric || t.Weighting.TF != ngram.Binary }

// An extractor holds the buffers for listing documents' features.
type extractor struct {
	grams   grams.Extractor
	window  grams.Window
	symbols []uint64
	found   counter
	tf      []float32
}

// extract visits each table with the document's distinct hashes and, if the
// table is valued, their term frequencies.
func (e *extractor) extract(tables []table, doc *corpora.Document, visit func(t int, hashes []uint64, tf []float32)) {
	for i, t := range tables {
		e.tf = e.tf[:0]
		if t.Numeric {
			e.symbols = e.symbols[:0]
			for _, c := range doc.Vector {
				if c.Value != 0 {
					e.symbols, e.tf = append(e.symbols, weights.CoordinateHash(c.Index)), append(e.tf, float32(c.Value))
				}
			}
			visit(i, e.symbols, e.tf)
			continue
		}
		source := weights.Source(t.Leaf)
		if i == 0 || !t.readsAs(tables[i-1]) {
			e.symbols = e.grams.Append(e.symbols[:0], source, expr.Text(doc, t.Field))
			e.window.Reset(source, e.symbols)
		} else if t.order < tables[i-1].order {
			e.window.Reset(source, e.symbols)
		}
		all := e.window.Order(t.order)
		// A sparse table has few collisions, while it stays in the cache.
		e.found.reset(len(all) + min(3*len(all), 1<<14))
		e.found.add(all, nil)
		if t.valued() {
			for _, n := range e.found.counts {
				tf := float32(n)
				if t.Weighting.TF == ngram.Log {
					tf = weights.LogTF(tf)
				}
				e.tf = append(e.tf, tf)
			}
		}
		visit(i, e.found.hashes, e.tf)
	}
}
