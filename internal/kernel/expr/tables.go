package expr

import (
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/ngram"
)

// Tables returns the leaves' tables of features, by leaf and then by n-gram
// length. Training and model files number them in this order.
func Tables(leaves []Leaf) []feature.Table {
	var tables []feature.Table
	for l, leaf := range leaves {
		if leaf.Numeric {
			tables = append(tables, feature.Table{Leaf: l})
			continue
		}
		s, w := leaf.Spec, leaf.Weighting
		weighting := weigh.Weighting{TF: weigh.TF(w.TF), IDF: w.IDF, Contrast: w.Contrast, MinDF: w.MinDF}
		for n := s.Min; n <= s.Max; n++ {
			tables = append(tables, feature.Table{
				Leaf: l, Field: leaf.Field, Source: SourceOf(s), Order: n, Masks: leaf.Masks, Weighting: weighting,
			})
		}
	}
	return tables
}

// SourceOf returns what a spec's n-grams are made of.
func SourceOf(s ngram.Spec) grams.Source {
	return grams.Source{Chars: s.Unit == ngram.Chars, InWord: s.InWord, Punct: s.Punct, Revcomp: s.Revcomp, Rules: s.Rules.WithCase(s.Case)}
}
