package incidence

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/grams"
	"github.com/doccls/doccls/internal/parallel"
)

// A Matrix has a row for each document and a column for each feature. Features
// are numbered roughly by falling document frequency, so that the busiest share
// cache lines.
type Matrix struct {
	Hashes []uint64
	DF     []uint32
	// Features below Common are in several documents, and their entries are in
	// Shared. The others are in one each, and their entries are in Single.
	Common         int
	Shared, Single Rows
	// Symbols is the number of distinct words or characters, however rare.
	Symbols int
}

// Rows is a sparse matrix, row by row.
type Rows struct {
	Start []int // of each row, and of the end
	IDs   []uint32
	// Values lie beside IDs. They are nil if counts were not asked for.
	Values []float32
}

// A Request says which n-grams to find.
type Request struct {
	Source   grams.Source
	Min, Max int
	// Floors leaves out the n-grams that fewer documents hold. It has an entry
	// for each length from Min to Max.
	Floors []int
	Counts bool
}

// floor returns the lowest floor of the wanted lengths from n to most.
func (r Request) floor(n, most int) uint32 {
	return uint32(min(max(1, slices.Min(r.Floors[max(0, n-r.Min):most-r.Min+1])), math.MaxInt32))
}

// taskPlaces is about how many places are split together: few enough to stay in
// the second-level cache.
const taskPlaces = 1 << 14

// Build returns one matrix for each n-gram length from Min to Max.
func Build(ctx context.Context, texts []string, request Request, threads int) ([]*Matrix, error) {
	q, err := newSequence(ctx, texts, request, threads)
	if err != nil {
		return nil, err
	}
	bounds := []int{0}
	for s := range q.hashes {
		if s+1 == len(q.hashes) || q.first[s+1]-q.first[bounds[len(bounds)-1]] >= taskPlaces {
			bounds = append(bounds, s+1)
		}
	}
	lists := make([][]postings, request.Max-request.Min+1)
	for n := range lists {
		lists[n] = make([]postings, len(bounds)-1)
	}
	refiners := make([]refiner, threads)
	err = parallel.For(ctx, threads, len(bounds)-1, func(worker, task int) error {
		r := &refiners[worker]
		r.sequence, r.request = q, request
		for n, list := range r.refine(bounds[task], bounds[task+1]) {
			lists[n][task] = list
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	matrices, symbols := make([]*Matrix, len(lists)), len(q.hashes)-1
	for n := range lists {
		if matrices[n], err = transpose(ctx, lists[n], len(texts), request.Counts, threads); err != nil {
			return nil, err
		}
		matrices[n].Symbols, lists[n] = symbols, nil
	}
	return matrices, nil
}

// Symbols returns the number of distinct words or characters in the texts.
func Symbols(ctx context.Context, texts []string, source grams.Source) (int, error) {
	s := stretch{to: len(texts)}
	err := s.read(ctx, texts, source)
	return len(s.numbers.hashes) - 1, err
}

// Numeric returns the matrix of numeric rows. hash gives a coordinate's hash.
func Numeric(ctx context.Context, docs []corpora.Document, hash func(index int) uint64, threads int) (*Matrix, error) {
	type entry struct {
		index int
		doc   uint32
		value float32
	}
	var entries []entry
	for d, doc := range docs {
		for _, c := range doc.Vector {
			if c.Value != 0 {
				entries = append(entries, entry{c.Index, uint32(d), float32(c.Value)})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.index, b.index) })
	var list postings
	for i, e := range entries {
		if i == 0 || e.index != entries[i-1].index {
			list.hashes, list.df = append(list.hashes, hash(e.index)), append(list.df, 0)
		}
		list.df[len(list.df)-1]++
		list.docs, list.counts = append(list.docs, e.doc), append(list.counts, e.value)
	}
	return transpose(ctx, []postings{list}, len(docs), true, threads)
}

// A band is a run of postings that one thread turns into rows.
type band struct {
	lists []postings
	// next holds, for each tier, first how many features the band has and then
	// the number of its next one. A tier is a power of two of document frequency.
	next [33]uint32
	// cursor does the same for each document's shared and single entries.
	cursor [2][]int
}

func transpose(ctx context.Context, lists []postings, docs int, counts bool, threads int) (*Matrix, error) {
	bands := make([]band, min(threads, len(lists), 8))
	bounds := parallel.Split(len(lists), len(bands), func(l int) int { return len(lists[l].docs) + 4*len(lists[l].df) })
	err := parallel.For(ctx, threads, len(bands), func(_, b int) error {
		bands[b].lists = lists[bounds[b]:bounds[b+1]]
		bands[b].count(docs)
		return nil
	})
	if err != nil {
		return nil, err
	}

	m, features := new(Matrix), uint32(0)
	for tier := 32; tier > 0; tier-- {
		m.Common = int(features)
		for b := range bands {
			bands[b].next[tier], features = features, features+bands[b].next[tier]
		}
	}
	m.Hashes, m.DF = make([]uint64, int(features)), make([]uint32, int(features))
	for side, rows := range m.sides() {
		rows.Start = make([]int, docs+1)
		entries := 0
		for d := range docs {
			for b := range bands {
				cursor := &bands[b].cursor[side][d]
				*cursor, entries = entries, entries+*cursor
			}
			rows.Start[d+1] = entries
		}
		if rows.IDs = make([]uint32, entries); counts {
			rows.Values = make([]float32, entries)
		}
	}
	return m, parallel.For(ctx, threads, len(bands), func(_, b int) error { return bands[b].fill(ctx, m) })
}

func (m *Matrix) sides() [2]*Rows { return [2]*Rows{&m.Shared, &m.Single} }

func (b *band) count(docs int) {
	shared, single := make([]int, docs), make([]int, docs)
	for _, list := range b.lists {
		for _, d := range list.docs {
			shared[d]++
		}
		at := uint32(0)
		for _, df := range list.df {
			if b.next[bits.Len32(df)]++; df == 1 {
				shared[list.docs[at]]--
				single[list.docs[at]]++
			}
			at += df
		}
	}
	b.cursor = [2][]int{shared, single}
}

func (b *band) fill(ctx context.Context, m *Matrix) error {
	sides := m.sides()
	for _, list := range b.lists {
		if err := ctx.Err(); err != nil {
			return err
		}
		at := uint32(0)
		for f, df := range list.df {
			id := b.next[bits.Len32(df)]
			b.next[bits.Len32(df)]++
			m.Hashes[id], m.DF[id] = list.hashes[f], df
			rows, cursor := sides[one(df == 1)], b.cursor[one(df == 1)]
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
