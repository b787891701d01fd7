package linear

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model/weights"
)

// Stored says, by table and common feature, which ones a fit's model would hold. It has
// only the tables that are [feature.Telling].
type Stored [][]bool

// stored returns the features that a model of the fold holds whatever its weights: all of
// them, unless it is lossy.
func (f *Fold) stored(lossy bool) Stored {
	s := make(Stored, len(f.parts))
	for p, telling := range feature.Telling(expr.Tables(f.form.Leaves)) {
		if telling {
			s[p] = make([]bool, f.parts[p].Common)
		}
		for id := 0; !lossy && id < len(s[p]); id++ {
			s[p][id] = f.holds(p, id)
		}
	}
	return s
}

// markWeighty adds the features that a lossy model keeps for their weights in the block.
func (b *block) markWeighty(s Stored, reach []float64) {
	for p, stored := range s {
		for id := range stored {
			if stored[id] || !b.holds(p, id) {
				continue
			}
			least := weights.LeastWeight(b.df[p][id], len(b.train), reach[b.parts[p].leaf])
			stored[id] = slices.ContainsFunc(b.row(p, id), func(v float32) bool { return max(v, -v) > least })
		}
	}
}

// KnownShares returns, for each of some documents, the [model.Reading.Known] that it
// would get from a model that stores these features. It reads their texts again, since
// the index holds neither rare n-grams nor, for a binary table, counts.
func (c *Corpus) KnownShares(ctx context.Context, form *expr.Form, stored Stored, docs []int, threads int) ([]float64, error) {
	parts, err := c.parts(ctx, form)
	if err != nil {
		return nil, err
	}
	tables := expr.Tables(form.Leaves)
	type room struct {
		counter grams.Counter
		known   grams.Tally
		hashes  []uint64
		numbers []uint32
	}
	shares, rooms := make([]float64, len(docs)), make([]room, threads)
	return shares, parallel.For(ctx, threads, len(docs), func(worker, i int) error {
		r, known, all := &rooms[worker], 0, 0
		for p, t := range tables {
			if stored[p] == nil {
				continue
			}
			r.hashes = r.hashes[:0]
			ids, _ := parts[p].row(&parts[p].Shared, docs[i])
			for _, id := range ids {
				if stored[p][id] {
					r.hashes = append(r.hashes, parts[p].Hashes[id])
				}
			}
			r.known.Reset()
			r.known.Add(r.hashes, nil)
			for r.counter.Reset(t.Source, feature.Text(&c.docs[docs[i]], t.Field), t.Order); r.counter.Next(); {
				r.counter.Features(t.Order, t.Masks, func(hashes []uint64) {
					r.numbers = alloc.Resize(r.numbers, len(hashes))
					r.known.Find(r.numbers, hashes)
					for _, number := range r.numbers {
						known += simd.One[int](number != 0)
					}
					all += len(hashes)
				})
			}
		}
		shares[i] = feature.KnownShare(known, all)
		return nil
	})
}
