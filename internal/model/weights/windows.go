package weights

import (
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
)

// byWindow is byFeature for a leaf in which one stretch of the text makes many
// features, by its masks or its two strands. Each feature's part is shared
// equally among its occurrences, and a contribution is all that one stretch gets.
func byWindow(leaf expr.Leaf, doc *corpora.Document, terms []term) []model.Contribution {
	text := feature.Text(doc, leaf.Field)
	found := occurrences(leaf, text)
	times, shares := make(map[uint64]float64), make(map[uint64]float64, len(terms))
	for hash := range found {
		times[hash]++
	}
	for _, t := range terms {
		shares[t.hash] = t.part / times[t.hash]
	}
	var all []model.Contribution
	places, listed := make(map[string]int), make(map[[2]int]int)
	for hash, span := range found {
		share, known := shares[hash]
		if !known {
			continue
		}
		place, ok := listed[span]
		if !ok {
			written := text[span[0]:span[1]]
			folded := expr.SourceOf(leaf.Spec).Rules.Fold(written)
			if place, ok = places[folded]; !ok {
				place, all = len(all), append(all, model.Contribution{Text: written, Field: leaf.Field})
			}
			places[folded], listed[span] = place, place
			all[place].Spans = append(all[place].Spans, span)
		}
		all[place].Value += share
	}
	for _, c := range all {
		slices.SortFunc(c.Spans, func(a, b [2]int) int { return a[0] - b[0] })
	}
	return all
}

// occurrences yields the hash and the byte range of each occurrence of a leaf's features.
func occurrences(leaf expr.Leaf, text string) iter.Seq2[uint64, [2]int] {
	windows := slices.Collect(leaf.Spec.Grams(text))
	symbols := new(grams.Extractor).Append(nil, expr.SourceOf(leaf.Spec), text)
	return func(yield func(uint64, [2]int) bool) {
		for _, w := range windows {
			if leaf.Masks == nil && !yield(w.Hash, [2]int{w.Start, w.End}) {
				return
			}
		}
		var hashes []uint64
		for _, mask := range leaf.Masks {
			hashes = mask.Append(hashes[:0], symbols, leaf.Spec.Max)
			for i, w := range windows {
				if !yield(hashes[i], [2]int{w.Start, w.End}) {
					return
				}
			}
		}
	}
}
