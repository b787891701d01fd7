package incidence

import (
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
)

// A layout is a matrix in the making.
type layout struct {
	*Matrix
	bands   []*band
	counted atomic.Int32 // how many of them are
}

// A band is a run of postings that one thread turns into rows.
type band struct {
	of    *layout
	lists []postings
	cost  int
	// next holds, for each shelf, first how many features the band has and then
	// the number of its next one.
	next []uint32
	// cursor does the same for each document's shared and single entries.
	cursor [2][]int
}

const (
	tiers = 32 // powers of two of document frequency
	// busy is the document frequency from which a feature is shelved by its tier.
	busy = 16
)

// shelf returns which run of numbers a feature belongs in: one of the tiers, or
// its first document's run of rare features, or its only document's of single ones.
func shelf(df, first uint32, docs int) int {
	if df >= busy {
		return bits.LeadingZeros32(df)
	}
	return tiers + int(first) + docs*simd.One[int](df == 1)
}

// mostBands bounds their memory; each has four numbers for every document.
const mostBands = 8

// transpose returns a matrix for each list of postings. The bands of all of them
// are shared out together, the largest first, so that the threads end together.
func transpose(ctx context.Context, lists [][]postings, docs int, counts bool, threads int) ([]*Matrix, error) {
	layouts, matrices := make([]layout, len(lists)), make([]*Matrix, len(lists))
	var bands []*band
	for n := range layouts {
		layouts[n].cut(lists[n], min(threads, mostBands))
		matrices[n], bands = layouts[n].Matrix, append(bands, layouts[n].bands...)
	}
	slices.SortFunc(bands, func(a, b *band) int { return b.cost - a.cost })
	err := parallel.For(ctx, threads, len(bands), func(_, i int) error {
		b := bands[i]
		if b.count(docs); int(b.of.counted.Add(1)) == len(b.of.bands) {
			b.of.allot(docs, counts, max(1, threads/len(layouts)))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return matrices, parallel.For(ctx, threads, len(bands), func(_, i int) error { return bands[i].fill(ctx) })
}

// cost is in proportion to the time that filling the postings in takes.
func (p *postings) cost() int { return len(p.docs) + len(p.df) }

// cut makes one band or more, but no more than most.
func (m *layout) cut(lists []postings, most int) {
	m.Matrix = new(Matrix)
	bounds := parallel.Split(len(lists), max(1, min(len(lists), most)), func(l int) int { return lists[l].cost() })
	for i, end := range bounds[1:] {
		b := &band{of: m, lists: lists[bounds[i]:end]}
		for l := range b.lists {
			b.cost += b.lists[l].cost()
		}
		m.bands = append(m.bands, b)
	}
}

// allot makes the matrix's arrays, and turns its bands' counts into places in them.
func (m *layout) allot(docs int, counts bool, threads int) {
	features := uint32(0)
	for s := range tiers + 2*docs {
		for _, b := range m.bands {
			b.next[s], features = features, features+b.next[s]
		}
		if s < tiers+docs {
			m.Common = int(features)
		}
	}
	m.Hashes, m.DF = alloc.MakeOn[uint64](threads, int(features)), alloc.MakeOn[uint32](threads, int(features))
	for side, rows := range m.sides() {
		rows.Start = make([]int, docs+1)
		entries := 0
		for d := range docs {
			for _, b := range m.bands {
				cursor := &b.cursor[side][d]
				*cursor, entries = entries, entries+*cursor
			}
			rows.Start[d+1] = entries
		}
		if rows.IDs = alloc.MakeOn[uint32](threads, entries); counts {
			rows.Values = alloc.MakeOn[float32](threads, entries)
		}
	}
}

func (m *Matrix) sides() [2]*Rows { return [2]*Rows{&m.Shared, &m.Single} }

func (b *band) count(docs int) {
	shared, single := make([]int, docs), make([]int, docs)
	b.next = make([]uint32, tiers+2*docs)
	for _, list := range b.lists {
		for _, d := range list.docs {
			shared[d]++
		}
		at := uint32(0)
		for _, df := range list.df {
			if b.next[shelf(df, list.docs[at], docs)]++; df == 1 {
				shared[list.docs[at]]--
				single[list.docs[at]]++
			}
			at += df
		}
	}
	b.cursor = [2][]int{shared, single}
}

func (b *band) fill(ctx context.Context) error {
	m, sides, docs := b.of.Matrix, b.of.sides(), len(b.cursor[0])
	for _, list := range b.lists {
		if err := ctx.Err(); err != nil {
			return err
		}
		at := uint32(0)
		for f, df := range list.df {
			next := &b.next[shelf(df, list.docs[at], docs)]
			id := *next
			*next++
			m.Hashes[id], m.DF[id] = list.hashes[f], df
			rows, cursor := sides[simd.One[uint32](df == 1)], b.cursor[simd.One[uint32](df == 1)]
			if ids := rows.IDs; list.counts == nil {
				for _, d := range list.docs[at : at+df] {
					ids[cursor[d]] = id
					cursor[d]++
				}
			} else {
				for i, d := range list.docs[at : at+df] {
					ids[cursor[d]], rows.Values[cursor[d]] = id, list.counts[int(at)+i]
					cursor[d]++
				}
			}
			at += df
		}
	}
	return nil
}
