// Package exprtest draws random expressions and documents for property tests.
package exprtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

func one[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func between(t *rapid.T, least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }

// Kernel draws a positive semi-definite expression, nested up to depth, whose
// values stay finite on Documents for a depth up to 3.
func Kernel(t *rapid.T, depth int) expr.Node {
	return expr.Under(expr.TextRules, kernel(t, depth, true))
}

func kernel(t *rapid.T, depth int, numeric bool) expr.Node {
	if depth == 0 {
		return base(t, numeric)
	}
	inner := func() expr.Node { return kernel(t, between(t, 0, depth-1), numeric) }
	switch between(t, 0, 11) {
	case 0:
		return expr.Sum{Terms: []expr.Node{inner(), inner(), inner()}[:between(t, 2, 3)]}
	case 1:
		return expr.Product{Factors: []expr.Node{inner(), inner()}}
	case 2:
		return expr.Scale{Weight: one(t, 0.25, 0, 1, 3, 1e-7), Of: inner()}
	case 3:
		return expr.Power{Of: inner(), Degree: between(t, 0, 3)}
	case 4:
		return expr.Norm{Of: inner()}
	case 5:
		return expr.Poly{Of: inner(), Degree: between(t, 0, 3), C: one(t, 1, 0, 0.5)}
	case 6:
		return expr.Gaussian{Of: inner(), Sigma: one(t, 1, 0.5, 7)}
	case 7:
		return expr.Laplacian{Of: inner(), Alpha: one(t, 1, 0.1)}
	case 8:
		return expr.Exp{Of: expr.Norm{Of: inner()}}
	case 9:
		return expr.Series{Of: inner(), Coefficients: []float64{one(t, 1.0, 0), 2, 0, 0.125}[:between(t, 1, 4)]}
	case 10:
		counts := []expr.Node{spectrum(t), expr.Scale{Weight: 3, Of: expr.Norm{Of: spectrum(t)}}}
		return expr.Intersection{Of: one(t, counts[0], counts[1], expr.Node(expr.Sum{Terms: counts}))}
	}
	return expr.Field{Name: one(t, "subject", `a "b"`), Of: kernel(t, depth-1, false)}
}

func base(t *rapid.T, numeric bool) expr.Node {
	unit := one(t, ngram.Words, ngram.Chars)
	switch kind := between(t, 0, 6); {
	case kind == 3:
		return expr.Subsequence{K: between(t, 1, 7), Decay: one(t, 0.5, 1, 0.9), Unit: unit}
	case kind == 4:
		k := between(t, 1, 8)
		return expr.Mismatch{K: k, M: between(t, 0, min(k, 2)), Alphabet: one(t, "", "act ")}
	case kind == 5 && numeric:
		return expr.Linear{}
	case kind == 6:
		g := between(t, 1, 10)
		return expr.Gapped{G: g, M: g / 2, Revcomp: one(t, false, true), Samples: one(t, 0, 3), Rules: expr.TextRules}
	}
	return spectrum(t)
}

func spectrum(t *rapid.T) expr.Node {
	unit := one(t, ngram.Words, ngram.Chars)
	spec := ngram.Spec{Unit: unit, Min: between(t, 1, 3)}
	spec.Max = spec.Min + between(t, 0, 2)
	spec.InWord, spec.Punct = unit == ngram.Chars && one(t, false, true), unit == ngram.Words && one(t, false, true)
	spec.Case, spec.Revcomp = one(t, false, true), unit == ngram.Chars && !spec.InWord && one(t, false, true)
	return expr.Spectrum{Spec: spec, Weighting: ngram.Weighting{
		TF:  one(t, ngram.Count, ngram.Binary, ngram.Log),
		IDF: one(t, 0, 1, 0.5), Contrast: one(t, 0.0, 0, 1), MinDF: one(t, 0, 0, 2),
	}}
}

// Text draws a short text over so few words that texts overlap. It may be empty.
func Text(t *rapid.T) string {
	word := rapid.SampledFrom([]string{"cat", "a", "act", "the", "Tact", "sat", "!", "été", "猫"})
	return strings.Join(rapid.SliceOfN(word, 0, 9).Draw(t, "words"), " ")
}

// Documents draws n documents, each with a text, the fields that Kernel reads
// and a numeric row. Their labels go round the classes.
func Documents(t *rapid.T, n, classes int) []document.Document {
	docs := make([]document.Document, n)
	for i := range docs {
		d := document.Document{Key: fmt.Sprint("doc", i), Text: Text(t), Labels: []string{fmt.Sprint("class", i%classes)}}
		d.Fields = []document.Field{{Name: "Subject", Text: Text(t)}, {Name: `a "b"`, Text: "cat"}}
		for index := 1; index <= 3; index++ {
			d.Vector = append(d.Vector, document.Component{Index: index, Value: one(t, 0, 1, -1, 0.3, -2.5)})
		}
		if i == 0 {
			d.Text += " cat"
		}
		docs[i] = d
	}
	return docs
}
