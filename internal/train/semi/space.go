package semi

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/postings"
	"github.com/doccls/doccls/ngram"
)

// A space holds documents as tf-idf vectors of unit length, fitted to all of
// them and to no label. It has a part for each kind of n-gram.
type space struct {
	documents int
	parts     []part
}

type part struct {
	index *postings.Index
	// vectors lack the n-grams that are in one document only.
	vectors []postings.Query
}

func newSpace(ctx context.Context, docs []document.Document, specs []ngram.Spec, threads int) (space, error) {
	s := space{documents: len(docs)}
	for _, spec := range specs {
		spec.Rules = expr.TextRules
		vectors := make([]ngram.Vector, len(docs))
		err := parallel.For(ctx, threads, len(docs), func(_, i int) error {
			vectors[i] = spec.Count(docs[i].Text)
			return nil
		})
		if err != nil {
			return s, err
		}
		weights := ngram.Weighting{TF: ngram.Log, IDF: 1, MinDF: 2}.Fit(vectors, nil)
		err = parallel.For(ctx, threads, len(docs), func(_, i int) error {
			vectors[i] = weights.Apply(vectors[i])
			floats.Scale(1/floats.Norm(vectors[i].Values, 2)/math.Sqrt(float64(len(specs))), vectors[i].Values)
			return nil
		})
		if err != nil {
			return s, err
		}
		index, err := postings.Build(ctx, vectors, threads)
		if err != nil {
			return s, err
		}
		s.parts = append(s.parts, part{index, index.Queries()})
	}
	return s, nil
}

// matrix returns the vectors as rows.
func (s space) matrix() sparse {
	x := sparse{rows: make([]sparseRow, s.documents)}
	for _, p := range s.parts {
		for i, v := range p.vectors {
			row := &x.rows[i]
			for j, id := range v.IDs {
				row.ids, row.values = append(row.ids, uint32(x.columns)+id), append(row.values, float32(v.Values[j]))
			}
		}
		x.columns += p.index.Features()
	}
	return x
}

// nearest returns each document's k greatest positive cosines with others, the greatest
// first. Where there are meanings, a cosine is a mix of theirs and that in the space.
func (s space) nearest(ctx context.Context, meanings meanings, k, threads int) (sparse, error) {
	// A block of documents goes through each panel of the others while that is in the cache.
	const block = 32
	nearest := sparse{rows: make([]sparseRow, s.documents), columns: s.documents}
	rows, others := meanings.byRow(), meanings.transposed()
	return nearest, parallel.For(ctx, threads, (s.documents+block-1)/block, func(_, task int) (err error) {
		from, to := task*block, min((task+1)*block, s.documents)
		var alike dense
		if meanings.columns > 0 {
			if alike, err = (sparse{rows.rows[from:to], rows.columns}).times(ctx, others, 1); err != nil {
				return err
			}
		}
		sum, term, meant := make([]float64, s.documents), make([]float64, s.documents), make([]float32, alike.columns)
		for i := from; i < to; i++ {
			clear(sum)
			for _, p := range s.parts {
				p.index.Row(p.vectors[i], 0, term)
				floats.Add(sum, term)
			}
			alike.get(i-from, meant)
			for j, cosine := range meant {
				sum[j] = float64((1-meanings.share)*sum[j]) + float64(meanings.share*float64(cosine))
			}
			sum[i] = 0
			nearest.rows[i] = greatest(sum, k)
		}
		return nil
	})
}

func greatest(values []float64, k int) (top sparseRow) {
	bar := 0.0
	for i, v := range values {
		if v <= bar {
			continue
		}
		at := len(top.ids)
		for at > 0 && top.values[at-1] < float32(v) {
			at--
		}
		top.ids, top.values = slices.Insert(top.ids, at, uint32(i)), slices.Insert(top.values, at, float32(v))
		if len(top.ids) >= k {
			top.ids, top.values, bar = top.ids[:k], top.values[:k], float64(top.values[k-1])
		}
	}
	return top
}
