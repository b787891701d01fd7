package shard

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/ngram"
)

// spread maps a number to one of n groups, whatever its place in a grams.Tally.
func spread(x uint64, n int) int {
	group, _ := bits.Mul64(grams.Mix(x), uint64(n))
	return int(group)
}

// withSymbols adds a table of single symbols for each text that lacks one,
// because a model records the sizes of its alphabets.
func withSymbols(tables []feature.Table) []feature.Table {
	for _, t := range tables {
		holdsSymbols := func(other feature.Table) bool { return other.Order == 1 && other.SameSymbols(&t) }
		if t.Row == nil && !slices.ContainsFunc(tables, holdsSymbols) {
			t.Order, t.Masks = 1, nil
			tables = append(slices.Clip(tables), t)
		}
	}
	return tables
}

// count emits the documents' features by hash range. For each table, a piece
// lists the hashes that one document held, and then the others with their counts.
func (t *task) count(ctx context.Context, in pieces, emit emitter) error {
	tables := withSymbols(t.tables)
	buckets, buffered := make([][]uint64, len(tables)*t.Groups), 0
	var (
		vectorizer feature.Vectorizer
		found      grams.Tally
		w          wire.Writer
	)
	flush := func() error {
		for key := range t.Groups {
			w.Bytes = w.Bytes[:0]
			for i := range tables {
				bucket := &buckets[i*t.Groups+key]
				found.Reset()
				found.Add(*bucket, nil)
				once, several := (*bucket)[:0], 0
				for n, h := range found.Hashes {
					if found.Counts[n] == 1 {
						once = append(once, h)
					} else {
						found.Hashes[several], found.Counts[several] = h, found.Counts[n]
						several++
					}
				}
				wire.Put(&w, once)
				wire.Put(&w, found.Hashes[:several])
				wire.Put(&w, found.Counts[:several])
				*bucket = once[:0]
			}
			if err := emit(piece{key, w.Bytes}); err != nil {
				return err
			}
		}
		buffered = 0
		return nil
	}
	err := eachDocument(in, func(doc *document.Document) error {
		err := vectorizer.Read(ctx, doc, tables, func(i int, hashes []uint64, _ []float32) {
			own := buckets[i*t.Groups:][:t.Groups]
			for _, h := range hashes {
				bucket := &own[spread(h, t.Groups)]
				*bucket = append(*bucket, h)
			}
			buffered += 8 * len(hashes)
		})
		if err != nil || buffered < t.Buffer {
			return err
		}
		return flush()
	})
	if err != nil || buffered == 0 {
		return err
	}
	return flush()
}

// Where the features do not all fit, each gets a priority, and those below some
// level are left out. A single word is worth more than a longer n-gram that is
// as rare, since the longer one's words still count.
const wordPriority = 8

// worth returns what each document adds to the priority of a leaf's features.
func worth(spec ngram.Spec) int {
	if spec.Unit == ngram.Words && spec.Max == 1 {
		return wordPriority
	}
	return 1
}

// minDF returns the fewest documents that a leaf's features must be in at a
// level. Coordinates have no min_df, so all are kept.
func minDF(leaf expr.Leaf, level int) int {
	g, counts := leaf.(expr.Grams)
	if !counts {
		return 1
	}
	return max(1, g.Weighting.MinDF, (level+worth(g.Spec)-1)/worth(g.Spec))
}

// floors returns each table's minDF.
func floors(form *expr.Form, level int) []int {
	var least []int
	for _, t := range expr.Tables(form.Leaves) {
		least = append(least, minDF(form.Leaves[t.Leaf], level))
	}
	return least
}

// A vocabulary lists features by table.
type vocabulary struct {
	hashes [][]uint64
	df     [][]uint32
}

// trim keeps the features of the lowest level, from the given one up, at which
// they number at most limit, and returns that level.
func (v *vocabulary) trim(form *expr.Form, level, limit int) int {
	v.keep(form, level)
	fits := func(level int) bool {
		n := 0
		for i, least := range floors(form, level) {
			for _, df := range v.df[i] {
				if int(df) >= least {
					n++
				}
			}
		}
		return n <= limit
	}
	span := 0
	for ; level+span < math.MaxInt32 && !fits(level+span); span = 2*span + 1 {
	}
	level += sort.Search(span, func(n int) bool { return fits(level + n) })
	v.keep(form, level)
	return level
}

func (v *vocabulary) keep(form *expr.Form, level int) {
	for i, least := range floors(form, level) {
		n := 0
		for id, df := range v.df[i] {
			if int(df) >= least {
				v.hashes[i][n], v.df[i][n] = v.hashes[i][id], df
				n++
			}
		}
		v.hashes[i], v.df[i] = v.hashes[i][:n], v.df[i][:n]
	}
}

// merge sums one range's counts. It emits the level that it had to trim to,
// each table's number of distinct features, and the features that are left.
func (t *task) merge(in pieces, emit emitter) error {
	tallies := make([]grams.Tally, len(withSymbols(t.tables)))
	for p, err := range in {
		if err != nil {
			return err
		}
		r := wire.NewReader(p.bytes)
		for i := range tallies {
			tallies[i].Add(wire.Get[uint64](r), nil)
			hashes, counts := wire.Get[uint64](r), wire.Get[uint32](r)
			r.Check(len(hashes) == len(counts))
			if r.Err() != nil {
				return r.Err()
			}
			tallies[i].Add(hashes, counts)
		}
	}
	var v vocabulary
	for _, c := range tallies {
		v.hashes, v.df = append(v.hashes, c.Hashes), append(v.df, c.Counts)
	}
	var w wire.Writer
	w.Int(v.trim(t.form, 1, t.Keep))
	for _, c := range tallies {
		w.Int(len(c.Hashes))
	}
	for i := range t.tables {
		wire.Put(&w, v.hashes[i])
		wire.Put(&w, v.df[i])
	}
	return emit(piece{0, w.Bytes})
}

// joinRanges returns the vocabulary of at most limit features, frequent first,
// the level that it was trimmed to, and the sizes of the alphabets.
func joinRanges(form *expr.Form, ranges pieces, limit int) (v vocabulary, level int, sizes expr.Sizes, err error) {
	tables := expr.Tables(form.Leaves)
	counted := withSymbols(tables)
	distinct := make([]int, len(counted))
	v = vocabulary{make([][]uint64, len(tables)), make([][]uint32, len(tables))}
	for p, err := range ranges {
		if err != nil {
			return v, 0, sizes, err
		}
		r := wire.NewReader(p.bytes)
		level = max(level, r.Int(math.MaxInt))
		for i := range distinct {
			distinct[i] += r.Int(math.MaxInt)
		}
		for i := range tables {
			v.hashes[i], v.df[i] = append(v.hashes[i], wire.Get[uint64](r)...), append(v.df[i], wire.Get[uint32](r)...)
			r.Check(len(v.hashes[i]) == len(v.df[i]))
			if r.Err() != nil {
				return v, 0, sizes, r.Err()
			}
		}
		// Ranges may pass on more than their share, so trim as they come.
		if v.size() > 2*limit {
			level = v.trim(form, level, limit)
		}
	}
	for i, t := range counted {
		if t.Order == 1 && t.Source.Chars {
			sizes.Chars = max(sizes.Chars, distinct[i])
		} else if t.Order == 1 {
			sizes.Words = max(sizes.Words, distinct[i])
		}
	}
	level = v.trim(form, level, limit)
	switch {
	case v.size() > limit || v.size() == 0 && level > 1:
		return v, 0, sizes, setting.Errorf("the weights of so many classes and features do not fit in this memory; raise %v",
			setting.Memory)
	case v.size() == 0:
		return v, 0, sizes, plan.ErrNoFeatures
	}
	v.sort()
	return v, level, sizes, nil
}

func (v *vocabulary) size() (n int) {
	for _, df := range v.df {
		n += len(df)
	}
	return n
}

// sort puts frequent features first, so that the busiest share cache lines.
func (v *vocabulary) sort() {
	type entry struct {
		hash uint64
		df   uint32
	}
	for i := range v.df {
		features := make([]entry, len(v.df[i]))
		for id := range features {
			features[id] = entry{v.hashes[i][id], v.df[i][id]}
		}
		slices.SortFunc(features, func(a, b entry) int { return cmp.Or(cmp.Compare(b.df, a.df), cmp.Compare(a.hash, b.hash)) })
		v.hashes[i], v.df[i] = make([]uint64, len(features)), make([]uint32, len(features))
		for id, f := range features {
			v.hashes[i][id], v.df[i][id] = f.hash, f.df
		}
	}
}

// atLevel returns the explicit kernel with each min_df raised as a level demands.
func atLevel(kernel expr.Node, level int) expr.Node {
	return expr.Rewrite(kernel, func(node expr.Node) expr.Node {
		n, ok := node.(expr.Weighted)
		if !ok {
			return node
		}
		w := n.Weights()
		if least := minDF(expr.Grams{Spec: n.Cuts()}, level); least > max(1, w.MinDF) {
			w.MinDF = least
		}
		return n.Reweighted(w)
	})
}
