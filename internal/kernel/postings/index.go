// Package postings is the inverted index: for each feature, the documents that
// hold it. One pass over a query's features then gives its inner products with
// all the documents, at a cost of one multiplication for each shared feature.
//
// Features are always visited in ascending order of hash, so a row equals,
// bit for bit, the inner products taken pair by pair.
package postings

import (
	"math"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/doccls/doccls/ngram"
)

// An Index holds sparse vectors by feature. It is safe for concurrent use.
//
// A feature's postings take one of three forms. Most are a list of documents
// and values. A feature that many documents hold is a dense column, which suits
// vector instructions, and a long list with one value throughout, as every
// binary feature has, is a roaring bitmap. These two leave a single entry in
// the list, whose document is n + 2·column or n + 2·bitmap + 1.
type Index struct {
	n       int
	hashes  []uint64 // ascending; a feature's id is its position
	starts  []uint32 // feature f's list is [starts[f], starts[f+1])
	docs    []uint32
	values  []float64
	columns []float64
	bitmaps []*roaring.Bitmap

	// The features whose hash>>shift is b are [directory[b], directory[b+1]).
	directory []uint32
	shift     uint
}

// A Query is a vector in terms of an index's feature ids, which ascend.
type Query struct {
	IDs    []uint32
	Values []float64
}

// Features returns the number of distinct features.
func (ix *Index) Features() int { return len(ix.hashes) }

// Size returns about how many bytes the index takes.
func (ix *Index) Size() int64 {
	size := 8*int64(cap(ix.hashes)+cap(ix.values)+len(ix.columns)) + 4*int64(len(ix.starts)+cap(ix.docs)+len(ix.directory))
	for _, b := range ix.bitmaps {
		size += int64(b.GetSizeInBytes())
	}
	return size
}

// shiftFor returns the shift that leaves at most width bits of greatest.
func shiftFor(greatest uint64, width int) uint { return uint(max(0, bits.Len64(greatest)-width)) }

func (ix *Index) makeDirectory() {
	if len(ix.hashes) == 0 {
		return
	}
	greatest := ix.hashes[len(ix.hashes)-1]
	ix.shift = shiftFor(greatest, bits.Len(uint(len(ix.hashes)/4)))
	ix.directory = make([]uint32, greatest>>ix.shift+2)
	for _, h := range ix.hashes {
		ix.directory[h>>ix.shift+1]++
	}
	for b := 1; b < len(ix.directory); b++ {
		ix.directory[b] += ix.directory[b-1]
	}
}

// Query returns the part of v that the index knows.
func (ix *Index) Query(v ngram.Vector) Query {
	q := Query{make([]uint32, len(v.Hashes)), make([]float64, len(v.Hashes))}
	if len(ix.hashes) == 0 {
		return Query{}
	}
	// Two short loops first fetch what the search will read, many misses at a time.
	last, lastBucket := uint32(len(ix.hashes)-1), uint64(len(ix.directory)-2)
	for i, h := range v.Hashes {
		q.IDs[i] = ix.directory[min(h>>ix.shift, lastBucket)]
	}
	for i, f := range q.IDs {
		q.Values[i] = math.Float64frombits(ix.hashes[min(f, last)])
	}
	known := 0
	for i, h := range v.Hashes {
		from, to := q.IDs[i], ix.directory[min(h>>ix.shift, lastBucket)+1]
		if at, ok := slices.BinarySearch(ix.hashes[from:to], h); ok {
			q.IDs[known], q.Values[known] = from+uint32(at), v.Values[i]
			known++
		}
	}
	return Query{q.IDs[:known], q.Values[:known]}
}

// Row sets row[j] to the inner product of q and document from+j.
func (ix *Index) Row(q Query, from int, row []float64) {
	clear(row)
	ix.warm(q.IDs)
	var reader *batch
	for i, f := range q.IDs {
		docs, values := ix.list(f)
		switch code := ix.code(docs); {
		case code < 0:
			addList(row, q.Values[i], docs, values, from)
		case code%2 == 0:
			addColumn(row, q.Values[i], ix.column(code)[from:][:len(row)])
		default:
			if reader == nil {
				reader = new(batch)
			}
			reader.add(row, float64(q.Values[i]*values[0]), ix.bitmaps[code/2], from)
		}
	}
}

// warm reads the head of each feature's list. Here nothing waits for a read,
// so the cache misses overlap; in Row each would stall a branch.
//
//go:noinline
func (ix *Index) warm(features []uint32) (sum uint64) {
	for _, f := range features {
		if start := int(ix.starts[f]); start < len(ix.docs) {
			sum += uint64(ix.docs[start]) + math.Float64bits(ix.values[start])
		}
	}
	return sum
}

func (ix *Index) list(f uint32) ([]uint32, []float64) {
	start, end := ix.starts[f], ix.starts[f+1]
	return ix.docs[start:end], ix.values[start:end]
}

// code is negative for a plain list, even for a column and odd for a bitmap.
func (ix *Index) code(docs []uint32) int {
	if len(docs) == 0 {
		return -1
	}
	return int(docs[0]) - ix.n
}

func (ix *Index) column(code int) []float64 { return ix.columns[code/2*ix.n:][:ix.n] }

func addList(row []float64, weight float64, docs []uint32, values []float64, from int) {
	if from > 0 {
		skip, _ := slices.BinarySearch(docs, uint32(from))
		docs, values = docs[skip:], values[skip:]
	}
	values = values[:len(docs)]
	for k, d := range docs {
		j := uint(int(d) - from)
		if j >= uint(len(row)) {
			return
		}
		row[j] += float64(weight * values[k])
	}
}

// A batch reads a bitmap many documents at a time.
type batch struct {
	iterator roaring.ManyIntIterator
	docs     [256]uint32
}

func (b *batch) add(row []float64, product float64, bitmap *roaring.Bitmap, from int) {
	b.iterator.Initialize(bitmap)
	for {
		docs := b.docs[:b.iterator.NextMany(b.docs[:])]
		for _, d := range docs {
			if j := uint(int(d) - from); j < uint(len(row)) {
				row[j] += product
			}
		}
		if len(docs) < len(b.docs) || int(docs[len(docs)-1]) >= from+len(row) {
			return
		}
	}
}

// plain returns feature f's postings as a list, in scratch if they are not one.
func (ix *Index) plain(f int, scratch *Query) ([]uint32, []float64) {
	docs, values := ix.list(uint32(f))
	code := ix.code(docs)
	if code < 0 {
		return docs, values
	}
	scratch.IDs, scratch.Values = scratch.IDs[:0], scratch.Values[:0]
	if code%2 == 1 {
		for d := range roaring.Values(ix.bitmaps[code/2]) {
			scratch.IDs, scratch.Values = append(scratch.IDs, d), append(scratch.Values, values[0])
		}
		return scratch.IDs, scratch.Values
	}
	for d, v := range ix.column(code) {
		if v != 0 {
			scratch.IDs, scratch.Values = append(scratch.IDs, uint32(d)), append(scratch.Values, v)
		}
	}
	return scratch.IDs, scratch.Values
}

// Queries returns each indexed document as a query, without the features that
// no other document holds. Its row is then right everywhere but on the diagonal.
func (ix *Index) Queries() []Query {
	var scratch Query
	next := make([]int, ix.n+1)
	for f := range ix.hashes {
		if docs, _ := ix.plain(f, &scratch); len(docs) > 1 {
			for _, d := range docs {
				next[d+1]++
			}
		}
	}
	for d := range ix.n {
		next[d+1] += next[d]
	}
	ids, all := make([]uint32, next[ix.n]), make([]float64, next[ix.n])
	queries := make([]Query, ix.n)
	for d := range queries {
		queries[d] = Query{ids[next[d]:next[d+1]], all[next[d]:next[d+1]]}
	}
	for f := range ix.hashes {
		if docs, values := ix.plain(f, &scratch); len(docs) > 1 {
			for k, d := range docs {
				ids[next[d]], all[next[d]] = uint32(f), values[k]
				next[d]++
			}
		}
	}
	return queries
}
