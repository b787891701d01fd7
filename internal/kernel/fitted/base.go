package fitted

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// A sparseBase is a kernel that is an inner product of sparse vectors.
type sparseBase struct {
	node      expr.Node
	field     string
	count     func(corpora.Document) (ngram.Vector, error)
	weighting ngram.Weighting
	weights   *ngram.Weights
}

// A pairwiseBase is a kernel that must look at both sequences together.
type pairwiseBase struct {
	node    expr.Node
	field   string
	symbols func(text string) []uint64
	prepare func(symbols []uint64) *sequence.String
	compare func(ctx context.Context, x, y *sequence.String, t *sequence.Table) (float64, error)
	// steps is the cost of comparing m symbols with n. It is linear in each.
	steps func(m, n float64) float64
}

// coordinates returns a numeric row as a vector whose hashes are its indices.
func coordinates(doc corpora.Document) (ngram.Vector, error) {
	v := ngram.Vector{Hashes: make([]uint64, 0, len(doc.Vector)), Values: make([]float64, 0, len(doc.Vector))}
	last := -1
	for _, c := range doc.Vector {
		if c.Index <= last || !Finite(c.Value) {
			return v, fmt.Errorf("component %d:%v: a numeric row needs finite values and indices that ascend from 0 or more", c.Index, c.Value)
		}
		if last = c.Index; c.Value != 0 {
			v.Hashes, v.Values = append(v.Hashes, uint64(c.Index)), append(v.Values, c.Value)
		}
	}
	return v, nil
}

func characters(text string) []uint64 {
	symbols := make([]uint64, 0, utf8.RuneCountInString(text))
	for t := range tokenize.Chars(text) {
		r, _ := utf8.DecodeRuneInString(t.Text)
		symbols = append(symbols, uint64(r))
	}
	return symbols
}

func words(text string) []uint64 {
	var symbols []uint64
	for g := range (ngram.Spec{Unit: ngram.Words, Min: 1, Max: 1}).Grams(text) {
		symbols = append(symbols, g.Hash)
	}
	return symbols
}

// learnAlphabet returns the characters of the documents, in ascending order.
func learnAlphabet(ctx context.Context, docs []corpora.Document, field string) []rune {
	seen := map[rune]bool{}
	var ascii [utf8.RuneSelf]bool
	for i := 0; i < len(docs) && ctx.Err() == nil; i++ {
		for _, r := range characters(expr.Text(&docs[i], field)) {
			if r >= utf8.RuneSelf || !ascii[r] {
				seen[rune(r)] = true
			}
			if r < utf8.RuneSelf {
				ascii[r] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// letters returns the characters of text, with those outside the alphabet marked.
func letters(text string, alphabet []rune) []uint64 {
	symbols := characters(text)
	for i, r := range symbols {
		if _, ok := slices.BinarySearch(alphabet, rune(r)); !ok {
			symbols[i] = sequence.Foreign
		}
	}
	return symbols
}
