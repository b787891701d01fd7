package linear

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/incidence"
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Corpus holds documents, and indexes each kind of n-gram in them once, when
// a kernel first needs it. It is safe for concurrent use.
type Corpus struct {
	docs    []document.Document
	threads int

	mu     sync.Mutex
	tables map[tableKey]*table
}

// NewCorpus returns a corpus that indexes on the given number of threads.
func NewCorpus(docs []document.Document, threads int) *Corpus {
	return &Corpus{docs: docs, threads: threads, tables: make(map[tableKey]*table)}
}

type tableKey struct {
	field  string
	row    feature.Row
	source grams.Source
	order  int
	masks  string // as printed, or "" for whole n-grams
	floor  int
	tf     weigh.TF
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

func keyOf(t feature.Table) tableKey {
	key := tableKey{field: t.Field, row: t.Row, source: t.Source, order: t.Order, floor: max(1, t.Weighting.MinDF), tf: t.Weighting.TF}
	if t.Masks != nil {
		key.masks = fmt.Sprint(t.Masks)
	}
	return key
}

// extends reports whether k's n-grams are one symbol longer than another's, and
// alike but for the floor.
func (k tableKey) extends(other tableKey) bool {
	other.order, other.floor = other.order+1, k.floor
	return k.order > 1 && k == other
}

// Index builds the tables that the leaves need and the corpus lacks.
func (c *Corpus) Index(ctx context.Context, leaves []expr.Leaf) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var wanted []tableKey
	for _, t := range expr.Tables(leaves) {
		key := keyOf(t)
		if t.Masks != nil && c.tables[key] == nil {
			m, err := incidence.Gapped(ctx, c.texts(t.Field), t, c.threads)
			if err != nil {
				return err
			}
			c.tables[key] = newTable(m, key.tf)
		}
		wanted = append(wanted, key)
	}
	// Counts come first, since they also tell presence.
	slices.SortStableFunc(wanted, func(a, b tableKey) int {
		return cmp.Or(simd.One[int](a.tf == weigh.Binary)-simd.One[int](b.tf == weigh.Binary), a.order-b.order)
	})
	for _, first := range wanted {
		c.derivePresence(first)
		if c.tables[first] != nil {
			continue
		}
		// Tables of successive lengths share one pass over the text, whatever their floors.
		run := []tableKey{first}
		for _, key := range wanted {
			if c.tables[key] == nil && key.extends(run[len(run)-1]) {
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

// derivePresence makes a missing binary table from the same n-grams' counts, if
// the corpus has those. The two share their memory.
func (c *Corpus) derivePresence(key tableKey) {
	if key.tf != weigh.Binary || c.tables[key] != nil {
		return
	}
	counted := key
	counted.tf = weigh.Log
	if t := c.tables[counted]; t != nil {
		m := t.Matrix
		m.Shared.Values, m.Single.Values = nil, nil
		c.tables[key] = newTable(&m, weigh.Binary)
	}
}

func (c *Corpus) build(ctx context.Context, run []tableKey) ([]*incidence.Matrix, error) {
	first := run[0]
	if first.row != nil {
		return incidence.Coordinates(ctx, c.docs, first.row, first.field, c.threads)
	}
	request := incidence.Request{Source: first.source, Min: first.order, Max: first.order + len(run) - 1, Counts: first.tf != weigh.Binary}
	for _, key := range run {
		request.Floors = append(request.Floors, key.floor)
	}
	return incidence.Build(ctx, c.texts(first.field), request, c.threads)
}

func (c *Corpus) texts(field string) []string {
	texts := make([]string, len(c.docs))
	for d := range c.docs {
		texts[d] = feature.Text(&c.docs[d], field)
	}
	return texts
}

func newTable(m *incidence.Matrix, tf weigh.TF) *table {
	t, longest := &table{Matrix: *m}, 0
	for _, side := range t.sides() {
		for d, start := range side.Start[1:] {
			longest = max(longest, start-side.Start[d])
		}
		tf.Apply(side.Values)
	}
	if tf == weigh.Binary {
		t.ones = slices.Repeat([]float32{1}, longest)
	}
	return t
}

// A part is one table in its role in one leaf of a kernel.
type part struct {
	*table
	leaf int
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
	for _, t := range expr.Tables(form.Leaves) {
		parts = append(parts, part{table: c.tables[keyOf(t)], leaf: t.Leaf})
	}
	return parts, nil
}
