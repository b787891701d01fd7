package postings

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/ngram"
)

const (
	// A feature becomes a column once one document in columnShare holds it,
	columnShare = 4
	// and neither a column nor a bitmap pays for fewer documents than these.
	leastColumn = 8
	leastBitmap = 128
)

// Build indexes the vectors, whose values must not be 0.
//
// It sorts all postings by hash in two steps: first into buckets that fit the
// processor's cache, then inside each bucket.
func Build(ctx context.Context, vectors []ngram.Vector, threads int) (*Index, error) {
	var total int
	var greatest uint64
	for _, v := range vectors {
		total += len(v.Hashes)
		if len(v.Hashes) > 0 {
			greatest = max(greatest, v.Hashes[len(v.Hashes)-1])
		}
	}
	if total > math.MaxInt32 {
		return nil, errors.New("the documents hold more than 2^31 features in all, too many for one index; use fewer documents or shorter n-grams")
	}
	all := lists{make([]uint64, total), make([]uint32, total), make([]float64, total)}
	shift := shiftFor(greatest, min(10, bits.Len(uint(total>>14))))
	bounds, err := all.scatter(ctx, vectors, shift, int(greatest>>shift)+1, threads)
	if err != nil {
		return nil, err
	}
	sorters := make([]sorter, threads)
	distinct := make([]int, threads)
	err = parallel.For(ctx, threads, len(bounds)-1, func(worker, b int) error {
		from, to := bounds[b], bounds[b+1]
		distinct[worker] += sorters[worker].sort(lists{all.hashes[from:to], all.docs[from:to], all.values[from:to]}, shift)
		return nil
	})
	if err != nil {
		return nil, err
	}
	features := 0
	for _, n := range distinct {
		features += n
	}
	// The index's lists overwrite the sorted ones, never ahead of the reading.
	ix := newIndex(len(vectors), features, all.docs[:0], all.values[:0])
	for from := 0; from < total; {
		to := from + 1
		for to < total && all.hashes[to] == all.hashes[from] {
			to++
		}
		ix.add(all.hashes[from], all.docs[from:to], all.values[from:to])
		from = to
	}
	ix.makeDirectory()
	return ix, nil
}

func newIndex(n, features int, docs []uint32, values []float64) *Index {
	return &Index{n: n, hashes: make([]uint64, 0, features), starts: make([]uint32, 1, features+1), docs: docs, values: values}
}

// add appends a feature, in the form that suits its postings.
func (ix *Index) add(hash uint64, docs []uint32, values []float64) {
	switch {
	case len(docs) == 1:
		ix.docs, ix.values = append(ix.docs, docs[0]), append(ix.values, values[0])
	case len(docs) >= leastColumn && len(docs)*columnShare >= ix.n:
		code := len(ix.columns) / ix.n * 2
		ix.columns = append(ix.columns, make([]float64, ix.n)...)
		column := ix.column(code)
		for k, d := range docs {
			column[d] = values[k]
		}
		ix.docs, ix.values = append(ix.docs, uint32(ix.n+code)), append(ix.values, 0)
	case len(docs) >= leastBitmap && !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] }):
		code := 2*len(ix.bitmaps) + 1
		ix.bitmaps = append(ix.bitmaps, roaring.BitmapOf(docs...))
		ix.docs, ix.values = append(ix.docs, uint32(ix.n+code)), append(ix.values, values[0])
	default:
		ix.docs, ix.values = append(ix.docs, docs...), append(ix.values, values...)
	}
	ix.hashes, ix.starts = append(ix.hashes, hash), append(ix.starts, uint32(len(ix.docs)))
}

// Subset returns the index of the listed documents, which must ascend. With
// prune it forgets the features that none of them holds; otherwise every
// feature keeps its id.
func (ix *Index) Subset(keep []int, prune bool) *Index {
	place := make([]uint32, ix.n) // from 1; 0 is not kept
	for i, d := range keep {
		place[d] = uint32(i + 1)
	}
	room := len(ix.docs) / max(1, ix.n) * len(keep)
	room = min(len(ix.docs), room+room/4) + len(keep)
	sub := newIndex(len(keep), len(ix.hashes), make([]uint32, 0, room), make([]float64, 0, room))
	var scratch, kept Query
	for f, hash := range ix.hashes {
		docs, values := ix.plain(f, &scratch)
		kept.IDs, kept.Values = kept.IDs[:0], kept.Values[:0]
		for k, d := range docs {
			if place[d] > 0 {
				kept.IDs, kept.Values = append(kept.IDs, place[d]-1), append(kept.Values, values[k])
			}
		}
		if len(kept.IDs) > 0 || !prune {
			sub.add(hash, kept.IDs, kept.Values)
		}
	}
	sub.makeDirectory()
	return sub
}

// lists are postings in three parallel arrays.
type lists struct {
	hashes []uint64
	docs   []uint32
	values []float64
}

// scatter fills l by hash>>shift, in document order within a bucket, and
// returns the buckets' bounds.
func (l lists) scatter(ctx context.Context, vectors []ngram.Vector, shift uint, buckets, threads int) ([]int, error) {
	parts := 4 * threads
	span := func(part int) (int, int) { return part * len(vectors) / parts, (part + 1) * len(vectors) / parts }
	next := make([][]int, parts)
	err := parallel.For(ctx, threads, parts, func(_, part int) error {
		counts := make([]int, buckets)
		from, to := span(part)
		for _, v := range vectors[from:to] {
			for _, h := range v.Hashes {
				counts[h>>shift]++
			}
		}
		next[part] = counts
		return nil
	})
	if err != nil {
		return nil, err
	}
	bounds := make([]int, buckets+1)
	for b := range buckets {
		at := bounds[b]
		for _, counts := range next {
			counts[b], at = at, at+counts[b]
		}
		bounds[b+1] = at
	}
	return bounds, parallel.For(ctx, threads, parts, func(_, part int) error {
		next := next[part]
		for d, to := span(part); d < to; d++ {
			v := vectors[d]
			for i, h := range v.Hashes {
				at := next[h>>shift]
				next[h>>shift]++
				l.hashes[at], l.docs[at], l.values[at] = h, uint32(d), v.Values[i]
			}
		}
		return nil
	})
}

type posting struct {
	hash  uint64
	value float64
	doc   uint32
}

// A sorter is the scratch space for sorting buckets.
type sorter struct {
	postings []posting
	ends     []int32
}

// sort orders a bucket, whose hashes differ only in their low width bits, by
// hash and then document. It returns the number of distinct hashes.
func (s *sorter) sort(l lists, width uint) (distinct int) {
	digit := min(width, 16, uint(bits.Len(uint(len(l.hashes)))))
	shift, mask := width-digit, uint64(1)<<digit-1
	ends := append(s.ends[:0], make([]int32, mask+2)...)
	for _, h := range l.hashes {
		ends[h>>shift&mask+1]++
	}
	for b := range mask {
		ends[b+1] += ends[b]
	}
	sorted := alloc.Resize(s.postings, len(l.hashes))
	for i, h := range l.hashes {
		b := h >> shift & mask
		sorted[ends[b]] = posting{h, l.values[i], l.docs[i]}
		ends[b]++
	}
	s.ends, s.postings = ends, sorted

	// Few postings are now out of place, and not by far, so insertion finishes
	// the job unless two long lists share a digit.
	moves := 0
	for i := 1; i < len(sorted) && moves <= 32*len(sorted); i++ {
		if p := sorted[i]; p.hash < sorted[i-1].hash {
			j := i
			for ; j > 0 && p.hash < sorted[j-1].hash; j-- {
				sorted[j] = sorted[j-1]
			}
			sorted[j], moves = p, moves+i-j
		}
	}
	if moves > 32*len(sorted) {
		slices.SortFunc(sorted, func(a, b posting) int {
			return cmp.Or(cmp.Compare(a.hash, b.hash), cmp.Compare(a.doc, b.doc))
		})
	}
	for i, p := range sorted {
		l.hashes[i], l.docs[i], l.values[i] = p.hash, p.doc, p.value
		if i == 0 || p.hash != sorted[i-1].hash {
			distinct++
		}
	}
	return distinct
}
