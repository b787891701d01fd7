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
	// cursor does the same for each tile's shared and single entries.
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

// mostBands bounds their memory; each has two numbers for every document.
const mostBands = 8

// A tile is consecutive documents whose rows fit the second-level cache together. An
// entry goes first to its tile, and then to its row: straight to the row, each would
// miss the cache.
var tileEntries = 1 << 15

const mostTileBits = 8

// A tiling is a matrix whose entries are being put in their tiles.
type tiling struct {
	*Matrix
	docs int
	bits uint // a tile has 1<<bits documents
	// By side: where each tile starts, and the low byte of each entry's document.
	starts [2][]int
	within [2][]uint8
}

func (t *tiling) tiles() int { return t.docs>>t.bits + 1 }

// transpose turns postings into a matrix: it counts each band's features and
// entries, gives them their places, fills the tiles, and sorts each into rows.
func transpose(ctx context.Context, lists []postings, docs int, counts bool, threads int) (*Matrix, error) {
	entries := 0
	for _, list := range lists {
		entries += len(list.docs)
	}
	t := &tiling{Matrix: new(Matrix), docs: docs}
	for t.bits < mostTileBits && entries/t.tiles() < tileEntries {
		t.bits++
	}
	bands := make([]*band, max(1, min(len(lists), threads, mostBands)))
	bounds := parallel.Split(len(lists), len(bands), func(l int) int { return len(lists[l].docs) })
	err := parallel.For(ctx, threads, len(bands), func(_, i int) error {
		bands[i] = &band{lists: lists[bounds[i]:bounds[i+1]]}
		bands[i].count(t)
		return nil
	})
	if err != nil {
		return nil, err
	}
	t.allot(bands, counts)
	if err := parallel.For(ctx, threads, len(bands), func(_, i int) error { return bands[i].fill(ctx, t) }); err != nil {
		return nil, err
	}
	rooms := make([]Rows, threads)
	return t.Matrix, parallel.For(ctx, threads, 2*t.tiles(), func(worker, task int) error {
		t.sort(task%2, task/2, &rooms[worker])
		return nil
	})
}

// allot makes room for the bands, and turns their counts into places.
func (t *tiling) allot(bands []*band, counts bool) {
	features := uint32(0)
	for s := range tiers + 2*t.docs {
		for _, b := range bands {
			b.next[s], features = features, features+b.next[s]
		}
		if s < tiers+t.docs {
			t.Common = int(features)
		}
	}
	t.Hashes, t.DF = alloc.Make[uint64](int(features)), alloc.Make[uint32](int(features))
	for side, rows := range t.sides() {
		starts, entries := make([]int, t.tiles()+1), 0
		for tile := range t.tiles() {
			for _, b := range bands {
				cursor := &b.cursor[side][tile]
				*cursor, entries = entries, entries+*cursor
			}
			starts[tile+1] = entries
		}
		t.starts[side], t.within[side] = starts, alloc.Make[uint8](entries)
		rows.Start, rows.IDs = make([]int, t.docs+1), alloc.Make[uint32](entries)
		if counts {
			rows.Values = alloc.Make[float32](entries)
		}
	}
}

func (m *Matrix) sides() [2]*Rows { return [2]*Rows{&m.Shared, &m.Single} }

func (b *band) count(t *tiling) {
	shared, single, bits := make([]int, t.tiles()), make([]int, t.tiles()), t.bits&31
	b.next = make([]uint32, tiers+2*t.docs)
	for _, list := range b.lists {
		for _, d := range list.docs {
			shared[d&^counted>>bits]++
		}
		at := uint32(0)
		for _, df := range list.df {
			first := list.docs[at] &^ counted
			b.next[shelf(df, first, t.docs)]++
			if df == 1 {
				shared[first>>bits]--
				single[first>>bits]++
			}
			at += df
		}
	}
	b.cursor = [2][]int{shared, single}
}

func (b *band) fill(ctx context.Context, t *tiling) error {
	sides, bits := t.sides(), t.bits&31
	for _, list := range b.lists {
		if err := ctx.Err(); err != nil {
			return err
		}
		var at, repeats uint32
		for f, df := range list.df {
			next := &b.next[shelf(df, list.docs[at]&^counted, t.docs)]
			id := *next
			*next++
			t.Hashes[id], t.DF[id] = list.hashes[f], df
			side := simd.One[uint32](df == 1)
			rows, cursor, within := sides[side], b.cursor[side], t.within[side]
			if ids := rows.IDs; list.counts == nil {
				for _, d := range list.docs[at : at+df] {
					to := cursor[d>>bits]
					ids[to], within[to], cursor[d>>bits] = id, uint8(d), to+1
				}
			} else {
				for _, entry := range list.docs[at : at+df] {
					d, marked, values := entry&^counted, entry/counted, [2]float32{1, list.counts[repeats]}
					to := cursor[d>>bits]
					ids[to], rows.Values[to], within[to], cursor[d>>bits] = id, values[marked], uint8(d), to+1
					repeats += marked
				}
			}
			at += df
		}
	}
	return nil
}

// sort puts one side of a tile's entries into rows, and keeps their order in each.
func (t *tiling) sort(side, tile int, room *Rows) {
	rows, from, to := t.sides()[side], t.starts[side][tile], t.starts[side][tile+1]
	within := t.within[side][from:to]
	var starts [1 << mostTileBits]int
	for _, d := range within {
		starts[d]++
	}
	for d := tile << t.bits; d < min((tile+1)<<t.bits, t.docs); d++ {
		starts[uint8(d)], rows.Start[d+1] = from, from+starts[uint8(d)]
		from = rows.Start[d+1]
	}
	from = t.starts[side][tile]
	room.IDs = append(room.IDs[:0], rows.IDs[from:to]...)
	spread(rows.IDs, room.IDs, within, starts)
	if rows.Values != nil {
		room.Values = append(room.Values[:0], rows.Values[from:to]...)
		spread(rows.Values, room.Values, within, starts)
	}
}

// spread writes each entry to the next place of its row.
func spread[T any](dst, entries []T, rows []uint8, next [1 << mostTileBits]int) {
	for i, row := range rows[:len(entries)] {
		dst[next[row]] = entries[i]
		next[row]++
	}
}
