package incidence

import (
	"context"
	"math/bits"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
)

// A band is a run of postings that one thread turns into rows.
type band struct {
	lists []postings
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

// transpose turns postings into a matrix: it counts each band's features and
// entries, gives them their places, and fills them in.
func transpose(ctx context.Context, lists []postings, docs int, counts bool, threads int) (*Matrix, error) {
	bands := make([]*band, max(1, min(len(lists), threads, mostBands)))
	bounds := parallel.Split(len(lists), len(bands), func(l int) int { return len(lists[l].docs) })
	err := parallel.For(ctx, threads, len(bands), func(_, i int) error {
		bands[i] = &band{lists: lists[bounds[i]:bounds[i+1]]}
		bands[i].count(docs)
		return nil
	})
	if err != nil {
		return nil, err
	}
	m := allot(bands, docs, counts)
	return m, parallel.For(ctx, threads, len(bands), func(_, i int) error { return bands[i].fill(ctx, m) })
}

// allot returns a matrix with room for the bands, and turns their counts into places in it.
func allot(bands []*band, docs int, counts bool) *Matrix {
	m := new(Matrix)
	features := uint32(0)
	for s := range tiers + 2*docs {
		for _, b := range bands {
			b.next[s], features = features, features+b.next[s]
		}
		if s < tiers+docs {
			m.Common = int(features)
		}
	}
	m.Hashes, m.DF = alloc.Make[uint64](int(features)), alloc.Make[uint32](int(features))
	for side, rows := range m.sides() {
		rows.Start = make([]int, docs+1)
		entries := 0
		for d := range docs {
			for _, b := range bands {
				cursor := &b.cursor[side][d]
				*cursor, entries = entries, entries+*cursor
			}
			rows.Start[d+1] = entries
		}
		rows.IDs = alloc.Make[uint32](entries)
		if counts {
			rows.Values = alloc.Make[float32](entries)
		}
	}
	return m
}

func (m *Matrix) sides() [2]*Rows { return [2]*Rows{&m.Shared, &m.Single} }

func (b *band) count(docs int) {
	shared, single := make([]int, docs), make([]int, docs)
	b.next = make([]uint32, tiers+2*docs)
	for _, list := range b.lists {
		for _, d := range list.docs {
			shared[d&^counted]++
		}
		at := uint32(0)
		for _, df := range list.df {
			first := list.docs[at] &^ counted
			b.next[shelf(df, first, docs)]++
			if df == 1 {
				shared[first]--
				single[first]++
			}
			at += df
		}
	}
	b.cursor = [2][]int{shared, single}
}

func (b *band) fill(ctx context.Context, m *Matrix) error {
	sides, docs := m.sides(), len(b.cursor[0])
	for _, list := range b.lists {
		if err := ctx.Err(); err != nil {
			return err
		}
		var at, repeats uint32
		for f, df := range list.df {
			next := &b.next[shelf(df, list.docs[at]&^counted, docs)]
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
				for _, entry := range list.docs[at : at+df] {
					d, marked, values := entry&^counted, entry/counted, [2]float32{1, list.counts[repeats]}
					ids[cursor[d]], rows.Values[cursor[d]] = id, values[marked]
					cursor[d]++
					repeats += marked
				}
			}
			at += df
		}
	}
	return nil
}
