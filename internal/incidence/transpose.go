package incidence

import (
	"context"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/branchless"
	"github.com/doccls/doccls/internal/bulk"
	"github.com/doccls/doccls/internal/parallel"
)

// A band is a run of postings that one thread turns into rows.
type band struct {
	matrix *Matrix
	lists  []postings
	cost   int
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
	return tiers + int(first) + docs*branchless.One[int](df == 1)
}

// mostBands bounds their memory; each has four numbers for every document.
const mostBands = 8

// transpose returns a matrix for each list of postings. The bands of all
// matrices are shared out together, so that threads wait for each other only once.
func transpose(ctx context.Context, lists [][]postings, docs int, counts bool, threads int) ([]*Matrix, error) {
	matrices, bands := make([]*Matrix, len(lists)), make([][]*band, len(lists))
	for n, lists := range lists {
		matrices[n] = new(Matrix)
		bounds := parallel.Split(len(lists), min(threads, len(lists), mostBands), func(l int) int { return lists[l].cost() })
		for b, end := range bounds[1:] {
			bands[n] = append(bands[n], newBand(matrices[n], lists[bounds[b]:end]))
		}
	}
	all := slices.Concat(bands...)
	slices.SortFunc(all, func(a, b *band) int { return b.cost - a.cost })
	err := parallel.For(ctx, threads, len(all), func(_, b int) error {
		all[b].count(docs)
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, threads, len(matrices), func(_, n int) error {
		matrices[n].allot(bands[n], docs, counts, max(1, threads/len(matrices)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return matrices, parallel.For(ctx, threads, len(all), func(_, b int) error { return all[b].fill(ctx) })
}

// cost is in proportion to the time that filling the postings in takes.
func (p *postings) cost() int { return len(p.docs) + len(p.df) }

func newBand(m *Matrix, lists []postings) *band {
	b := &band{matrix: m, lists: lists}
	for l := range lists {
		b.cost += lists[l].cost()
	}
	return b
}

// allot makes the matrix's arrays, and turns its bands' counts into places in them.
func (m *Matrix) allot(bands []*band, docs int, counts bool, threads int) {
	features := uint32(0)
	for s := range tiers + 2*docs {
		for _, b := range bands {
			b.next[s], features = features, features+b.next[s]
		}
		if s < tiers+docs {
			m.Common = int(features)
		}
	}
	m.Hashes, m.DF = bulk.MakeOn[uint64](threads, int(features)), bulk.MakeOn[uint32](threads, int(features))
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
		if rows.IDs = bulk.MakeOn[uint32](threads, entries); counts {
			rows.Values = bulk.MakeOn[float32](threads, entries)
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
	m, sides, docs := b.matrix, b.matrix.sides(), len(b.cursor[0])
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
			rows, cursor := sides[branchless.One[uint32](df == 1)], b.cursor[branchless.One[uint32](df == 1)]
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
