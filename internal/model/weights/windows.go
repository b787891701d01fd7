package weights

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// byWindow is byGram for a leaf in which one stretch of the text makes many
// features, by its masks or its two strands. Each feature's part is shared
// equally among its occurrences, and a contribution is all that one stretch gets.
func (p gramParts) byWindow(ctx context.Context, all []model.Contribution, text string, spansWithin int) []model.Contribution {
	w := windows{gramParts: p, terms: grams.Numbering(p.hashes)}
	w.share(ctx, text)
	rules, first, places := expr.SourceOf(p.Spec).Rules, len(all), make(map[string]int)
	for g := range p.Spec.Grams(text) {
		if ctx.Err() != nil {
			break
		}
		share := w.next(g.Hash)
		if share == 0 {
			continue
		}
		written := text[g.Start:g.End]
		folded := rules.Fold(written)
		place, ok := places[folded]
		if !ok {
			place, all = len(all), append(all, model.Contribution{Text: written, Field: p.Field})
			places[folded] = place
		}
		c := &all[place]
		c.Value += share
		if !ok || g.Start < spansWithin {
			c.Spans = append(c.Spans, [2]int{g.Start, g.End})
		}
	}
	for i := range all[first:] { // The second strand repeats the spans, backwards.
		c := &all[first+i]
		slices.SortFunc(c.Spans, func(a, b [2]int) int { return a[0] - b[0] })
		c.Spans = slices.Compact(c.Spans)
	}
	return all
}

// windows tells what each of a text's n-grams gets, one after another.
type windows struct {
	gramParts
	terms *grams.Tally
	// shares holds what one occurrence of a term gets, after a 0 for unknown features.
	shares  []float64
	counter grams.Counter
	numbers []uint32
	// sums holds, if there are masks, what the piece's remaining windows get.
	sums []float64
}

// share divides each term's part by its number of occurrences, and rewinds the text.
func (w *windows) share(ctx context.Context, text string) {
	source := expr.SourceOf(w.Spec)
	w.shares = make([]float64, 1+len(w.hashes))
	for w.counter.Reset(source, text, w.Spec.Max); ctx.Err() == nil && w.counter.Next(); {
		for n := w.Spec.Min; n <= w.Spec.Max; n++ {
			w.counter.Features(n, w.Masks, func(hashes []uint64) {
				for _, number := range w.find(hashes) {
					w.shares[number]++
				}
			})
		}
	}
	w.shares[0] = 0
	for i, value := range w.values {
		w.shares[i+1] = value / w.shares[i+1]
	}
	w.counter.Reset(source, text, w.Spec.Max)
}

// next returns what the next n-gram gets, which has this hash.
func (w *windows) next(hash uint64) float64 {
	if w.Masks == nil {
		return w.shares[w.find([]uint64{hash})[0]]
	}
	for len(w.sums) == 0 {
		if !w.counter.Next() {
			return 0
		}
		w.sums = make([]float64, len(w.counter.Occurrences(w.Spec.Max)))
		w.counter.Features(w.Spec.Max, w.Masks, func(hashes []uint64) {
			for i, number := range w.find(hashes) {
				w.sums[i] += w.shares[number]
			}
		})
	}
	sum := w.sums[0]
	w.sums = w.sums[1:]
	return sum
}

func (w *windows) find(hashes []uint64) []uint32 {
	w.numbers = alloc.Resize(w.numbers, len(hashes))
	w.terms.Find(w.numbers, hashes)
	return w.numbers
}
