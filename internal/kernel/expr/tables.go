package expr

import (
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/ngram"
)

// Tables returns the leaves' tables of features, by leaf and then by n-gram
// length. Training and model files number them in this order.
func Tables(leaves []Leaf) (tables []feature.Table) {
	for number, leaf := range leaves {
		tables = append(tables, leaf.tables(number)...)
	}
	return tables
}

func (g Grams) tables(number int) (tables []feature.Table) {
	w := g.Weighting
	weighting := weigh.Weighting{TF: weigh.TF(w.TF), IDF: w.IDF, Contrast: w.Contrast, MinDF: w.MinDF}
	for n := g.Spec.Min; n <= g.Spec.Max; n++ {
		tables = append(tables, feature.Table{Leaf: number, Field: g.Field, Source: SourceOf(g.Spec), Order: n, Masks: g.Masks, Weighting: weighting})
	}
	return tables
}

// SourceOf returns what a spec's n-grams are made of.
func SourceOf(s ngram.Spec) grams.Source {
	return grams.Source{Chars: s.Unit == ngram.Chars, InWord: s.InWord, Punct: s.Punct, Revcomp: s.Revcomp, Rules: s.Rules.WithCase(s.Case)}
}
