package linear

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/incidence"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/ngram"
)

// A Corpus holds documents, and indexes each kind of n-gram in them once, when
// a kernel first needs it. It is safe for concurrent use.
type Corpus struct {
	docs    []corpora.Document
	threads int

	mu     sync.Mutex
	tables map[tableKey]*table
}

// NewCorpus returns a corpus that indexes on the given number of threads.
func NewCorpus(docs []corpora.Document, threads int) *Corpus {
	return &Corpus{docs: docs, threads: threads, tables: make(map[tableKey]*table)}
}

type tableKey struct {
	field  string
	source grams.Source
	order  int // 0 for numeric rows
	floor  int
	tf     ngram.TF
}

// A table is the term frequencies of the n-grams of one kind and length.
type table struct {
	incidence.Matrix
	ones []float32 // every row's values, where the matrix has none
}

// row returns a document's entries on one side of the table.
func (t *table) row(side *incidence.Rows, doc int) ([]uint32, []float32) {
	from, to := side.Start[doc], side.Start[doc+1]
	if side.Values == nil {
		return side.IDs[from:to], t.ones[:to-from]
	}
	return side.IDs[from:to], side.Values[from:to]
}

func (t *table) sides() [2]*incidence.Rows { return [2]*incidence.Rows{&t.Shared, &t.Single} }

// rows yields the features of each document, first the shared and then the single ones.
func (t *table) rows(docs []int) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		for i, d := range docs {
			if i+2 < len(docs) {
				simd.Prefetch(t.Shared.Start[docs[i+2]:][:2])
				next, _ := t.row(&t.Shared, docs[i+1])
				simd.Prefetch(next)
			}
			for _, side := range t.sides() {
				if !yield(side.IDs[side.Start[d]:side.Start[d+1]]) {
					return
				}
			}
		}
	}
}

func keyOf(leaf expr.Leaf, order int) tableKey {
	return tableKey{leaf.Field, weights.Source(leaf), order, max(1, leaf.Weighting.MinDF), leaf.Weighting.TF}
}

// Index builds the tables that the leaves need and the corpus lacks.
func (c *Corpus) Index(ctx context.Context, leaves []expr.Leaf) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var wanted []tableKey
	for _, leaf := range leaves {
		least, most := weights.Orders(leaf)
		for n := least; n <= most; n++ {
			wanted = append(wanted, keyOf(leaf, n))
		}
	}
	slices.SortStableFunc(wanted, func(a, b tableKey) int { return a.order - b.order })
	for _, first := range wanted {
		if c.tables[first] != nil {
			continue
		}
		// Tables of successive lengths share one pass over the text, whatever their floors.
		run := []tableKey{first}
		for _, key := range wanted {
			if first.order > 0 && c.tables[key] == nil && key == (tableKey{first.field, first.source, first.order + len(run), key.floor, first.tf}) {
				run = append(run, key)
			}
		}
		matrices, err := c.build(ctx, run)
		if err != nil {
			return err
		}
		for i, m := range matrices {
			c.tables[run[i]] = newTable(m, first.tf)
		}
	}
	return nil
}

func (c *Corpus) build(ctx context.Context, run []tableKey) ([]*incidence.Matrix, error) {
	first := run[0]
	if first.order == 0 {
		return incidence.Numeric(ctx, c.docs, weights.CoordinateHash, c.threads)
	}
	request := incidence.Request{Source: first.source, Min: first.order, Max: first.order + len(run) - 1, Counts: first.tf != ngram.Binary}
	for _, key := range run {
		request.Floors = append(request.Floors, key.floor)
	}
	return incidence.Build(ctx, c.texts(first.field), request, c.threads)
}

func (c *Corpus) texts(field string) []string {
	texts := make([]string, len(c.docs))
	for d := range c.docs {
		texts[d] = expr.Text(&c.docs[d], field)
	}
	return texts
}

func newTable(m *incidence.Matrix, tf ngram.TF) *table {
	t, longest := &table{Matrix: *m}, 0
	for _, side := range t.sides() {
		for d, start := range side.Start[1:] {
			longest = max(longest, start-side.Start[d])
		}
		if tf == ngram.Log {
			for i, count := range side.Values {
				side.Values[i] = weights.LogTF(count)
			}
		}
	}
	if tf == ngram.Binary {
		t.ones = slices.Repeat([]float32{1}, longest)
	}
	return t
}

// A part is one table in its role in one leaf of a kernel.
type part struct {
	*table
	leaf, order int
	// square holds s² for each feature.
	square []float32
}

// parts returns the parts of a kernel, by leaf and then by length.
func (c *Corpus) parts(ctx context.Context, form *expr.Form) ([]part, error) {
	if err := c.Index(ctx, form.Leaves); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var parts []part
	for l, leaf := range form.Leaves {
		least, most := weights.Orders(leaf)
		for n := least; n <= most; n++ {
			t := c.tables[keyOf(leaf, n)]
			parts = append(parts, part{table: t, leaf: l, order: n, square: make([]float32, len(t.Hashes))})
		}
	}
	return parts, nil
}
