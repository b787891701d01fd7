package linear

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/ngram"
)

// weigh fits each feature's s² to the training documents. Its plain twin is
// ngram.Weighting.Fit.
func (f *Fold) weigh(ctx context.Context, docs, threads int) error {
	inTrain := make([]bool, docs)
	members := make([][]int, f.targets.Classes)
	for i, d := range f.train {
		inTrain[d] = true
		for _, c := range f.targets.Of[i] {
			members[c] = append(members[c], d)
		}
	}
	var others []int
	for d, in := range inTrain {
		if !in {
			others = append(others, d)
		}
	}
	f.df = make([][]uint32, len(f.parts))
	text, order := make([][]int, len(f.parts)), f.largestFirst()
	err := parallel.For(ctx, threads, len(order), func(_, task int) error {
		p := order[task]
		f.df[p] = f.parts[p].frequencies(others)
		if w := f.form.Leaves[f.parts[p].leaf].Weighting; w.Contrast != 0 {
			text[p] = f.parts[p].text(members, f.df[p], w.MinDF, len(others) == 0)
		}
		return nil
	})
	if err != nil {
		return err
	}
	contrasts := make([]func() (contrast, error), len(f.parts))
	for p := range contrasts {
		contrasts[p] = sync.OnceValues(func() (contrast, error) { return f.contrast(ctx, p, members, text) })
	}
	return f.scale(ctx, threads, order, contrasts)
}

// largestFirst orders the parts so that threads which take them in turn end together.
func (f *Fold) largestFirst() []int {
	order := make([]int, len(f.parts))
	for p := range order {
		order[p] = p
	}
	size := func(p int) int { return len(f.parts[p].Shared.IDs) + 4*len(f.parts[p].DF) }
	slices.SortFunc(order, func(p, q int) int { return size(q) - size(p) })
	return order
}

// A contrast is how a part's features are spread over the classes with any text.
// It is zero for a part that is weighted without.
type contrast struct {
	spreads []spread
	classes int
}

// contrast finds that of part p, given each class's documents and each part's text by class.
func (f *Fold) contrast(ctx context.Context, p int, members, text [][]int) (contrast, error) {
	if text[p] == nil {
		return contrast{}, nil
	}
	leafText := make([]int, len(members))
	for q := range f.parts {
		if f.parts[q].leaf == f.parts[p].leaf {
			for c, n := range text[q] {
				leafText[c] += n
			}
		}
	}
	worth, classes := weigh.Balance(leafText)
	spreads, err := f.parts[p].spreads(ctx, members, worth)
	return contrast{spreads, classes}, err
}

// scale sets each feature's s². The first tasks find the parts' contrasts, in
// the given order. The pieces follow in that order, so that a thread with no
// part left can scale the first while the last is still being found.
func (f *Fold) scale(ctx context.Context, threads int, order []int, contrasts []func() (contrast, error)) error {
	pieces := f.pieces(func(part *part) int { return len(part.square) })
	slices.SortStableFunc(pieces, func(a, b piece) int { return slices.Index(order, a.part) - slices.Index(order, b.part) })
	workers := make([]struct {
		*scaler
		part int
	}, threads)
	return parallel.For(ctx, threads, len(order)+len(pieces), func(worker, task int) error {
		if task < len(order) {
			_, err := contrasts[order[task]]()
			return err
		}
		at, w := pieces[task-len(order)], &workers[worker]
		c, err := contrasts[at.part]()
		if err != nil {
			return err
		}
		part, df := &f.parts[at.part], f.df[at.part]
		if w.scaler == nil || w.part != at.part {
			w.part, w.scaler = at.part, &scaler{weighting: f.form.Leaves[part.leaf].Weighting, documents: len(f.train), classes: c.classes}
		}
		for id := at.from; id < at.to; id++ {
			var sp spread
			if c.spreads != nil {
				sp = c.spreads[id]
			}
			part.square[id] = w.square(sp, df[id])
		}
		return nil
	})
}

// frequencies returns each feature's number of documents, without the given ones.
func (t *table) frequencies(without []int) []uint32 {
	if len(without) == 0 {
		return t.DF
	}
	df := alloc.Make[uint32](len(t.DF))
	copy(df, t.DF)
	for ids := range t.rows(without) {
		for _, id := range ids {
			df[id]--
		}
	}
	return df
}

// text returns, for each class, how many entries of its documents min_df keeps.
// On the whole corpus, that is every entry of the table.
func (t *table) text(members [][]int, df []uint32, minDF int, whole bool) []int {
	// A bit for each feature stays in the cache, where df would not.
	var dropped []uint64
	if minDF > 1 && !whole {
		dropped = make([]uint64, len(df)/64+1)
		for id, n := range df {
			dropped[id/64] |= simd.One[uint64](int(n) < minDF) << (id % 64)
		}
	}
	text := make([]int, len(members))
	for c, docs := range members {
		for ids := range t.rows(docs) {
			kept := len(ids)
			if dropped != nil {
				for _, id := range ids {
					kept -= int(dropped[id/64] >> (id % 64) & 1)
				}
			}
			text[c] += kept
		}
	}
	return text
}

// A spread is the greatest and the sum of a feature's balanced document counts
// by class.
type spread struct{ best, sum float32 }

// take adds a class's count of documents, and clears it.
func (s *spread) take(count *uint32, worth float32) {
	balanced := float32(float32(*count) * worth)
	// Floats that are not negative compare as their bits do, with no branch.
	s.best = math.Float32frombits(max(math.Float32bits(s.best), math.Float32bits(balanced)))
	s.sum, *count = s.sum+balanced, 0
}

func (t *table) spreads(ctx context.Context, members [][]int, worth []float64) ([]spread, error) {
	spreads, counts := alloc.Make[spread](len(t.DF)), alloc.Make[uint32](len(t.DF))
	for c, docs := range members {
		entries, worth := 0, float32(worth[c])
		for ids := range t.rows(docs) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, id := range ids {
				counts[id]++
			}
			entries += len(ids)
		}
		// A feature that is taken in order costs about a quarter of one that is not.
		if 4*entries >= len(counts) {
			for id := range counts {
				spreads[id].take(&counts[id], worth)
			}
			continue
		}
		for ids := range t.rows(docs) {
			for _, id := range ids {
				spreads[id].take(&counts[id], worth)
			}
		}
	}
	return spreads, nil
}

// A scaler computes s². Most features are rare and have the same statistics as
// many others, so it remembers recent results to save the logarithms.
type scaler struct {
	weighting          ngram.Weighting
	documents, classes int
	recent             [1 << 12]struct {
		spread spread
		df     uint32 // plus 1, so that 0 is an empty entry
		square float32
	}
}

func (s *scaler) square(sp spread, df uint32) float32 {
	mixed := (math.Float32bits(sp.best)*0x9e3779b1 ^ math.Float32bits(sp.sum) + df) * 0x85ebca6b
	entry := &s.recent[mixed>>20]
	if entry.spread != sp || entry.df != df+1 {
		factor := weigh.Factor(s.weighting.IDF, s.weighting.Contrast, s.documents, int(df), float64(sp.best), float64(sp.sum), s.classes)
		if int(df) < s.weighting.MinDF {
			factor = 0
		}
		entry.spread, entry.df, entry.square = sp, df+1, float32(factor*factor)
	}
	return entry.square
}
