package active

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/postings"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/ngram"
)

// Sample is how many random candidates [Varied] compares.
const Sample = 1500

// Varied returns the top candidates that best stand for a random sample, beside
// the known documents. It is greedy facility location: each in turn most raises
// the sum, over the sample, of the similarity to the nearest one chosen. So any
// start of the list is typical and varied, where the farthest points would be
// oddities. Candidates beyond the first [Sample] keep their places.
func Varied(ctx context.Context, sample []Candidate, known []document.Document, top, threads int) ([]Candidate, error) {
	n := min(len(sample), Sample)
	var texts []string
	for _, c := range sample[:n] {
		texts = append(texts, c.Document.Text)
	}
	for _, doc := range known[max(0, len(known)-Sample):] {
		texts = append(texts, doc.Text)
	}
	similarity, err := cosines(ctx, texts, n, threads)
	if err != nil {
		return nil, err
	}
	covered := make(coverage, n)
	for _, row := range similarity[n:] {
		covered.add(row)
	}
	// Gains only fall, so an old one bounds the new, and few need refreshing.
	gains := slices.Repeat([]float64{math.Inf(1)}, n)
	var chosen []Candidate
	for len(chosen) < min(top, n) && ctx.Err() == nil {
		best := model.Best(gains)
		gain := covered.gain(similarity[best])
		if gain < gains[best] {
			gains[best] = gain
			continue
		}
		covered.add(similarity[best])
		chosen, gains[best] = append(chosen, sample[best]), -1
	}
	return append(chosen, sample[n:max(n, min(top, len(sample)))]...), ctx.Err()
}

// A coverage is each document's similarity to the nearest chosen one.
type coverage []float64

func (c coverage) add(row []float64) {
	for i, s := range row {
		c[i] = max(c[i], s)
	}
}

func (c coverage) gain(row []float64) (gain float64) {
	for i, s := range row {
		gain += max(0, s-c[i])
	}
	return gain
}

// cosines compares the tf-idf words of each text with those of the first n.
func cosines(ctx context.Context, texts []string, n, threads int) ([][]float64, error) {
	vectors := make([]ngram.Vector, len(texts))
	err := parallel.For(ctx, threads, len(texts), func(_, i int) error {
		vectors[i] = ngram.Spec{Unit: ngram.Words, Min: 1, Max: 1, Rules: expr.TextRules}.Count(texts[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	weights := ngram.Weighting{TF: ngram.Log, IDF: 1}.Fit(vectors, nil)
	for i := range vectors {
		vectors[i] = weights.Apply(vectors[i])
		floats.Scale(1/floats.Norm(vectors[i].Values, 2), vectors[i].Values)
	}
	index, err := postings.Build(ctx, vectors[:n], threads)
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, len(texts))
	return rows, parallel.For(ctx, threads, len(texts), func(_, i int) error {
		rows[i] = make([]float64, n)
		index.Row(index.Query(vectors[i]), 0, rows[i])
		return nil
	})
}
