package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// A Neighbour is a document and the cosine of its angle to the query.
type Neighbour struct {
	Document   *corpora.Document
	Similarity float64
}

// An Index holds documents as unit vectors.
type Index struct {
	docs    []corpora.Document
	vectors []ngram.Vector
	vector  func(corpora.Document) (ngram.Vector, error)
}

// NewIndex indexes docs by the model's own explicit vectors or, for a kernel
// that has none, by their counts of character 3- to 5-grams.
func NewIndex(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) (*Index, error) {
	index := &Index{docs: docs, vectors: make([]ngram.Vector, len(docs))}
	index.vector = func(doc corpora.Document) (ngram.Vector, error) {
		components, err := model.Vector(doc)
		return unit(fromComponents(components)), err
	}
	if len(docs) > 0 {
		if _, err := model.Vector(docs[0]); err != nil {
			index.vector = plainVector
		}
	}
	err := parallel.For(ctx, threads, len(docs), func(_, i int) (err error) {
		index.vectors[i], err = index.vector(docs[i])
		return err
	})
	return index, err
}

// Search returns the n documents most like doc, the nearest first. Documents
// that have nothing in common with it are left out.
func (index *Index) Search(doc corpora.Document, n int) ([]Neighbour, error) {
	query, err := index.vector(doc)
	if err != nil {
		return nil, err
	}
	var found []Neighbour
	for i, v := range index.vectors {
		if cosine := query.Dot(v); cosine > 0 {
			found = append(found, Neighbour{&index.docs[i], min(1, cosine)})
		}
	}
	slices.SortStableFunc(found, func(a, b Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found[:min(n, len(found))], nil
}

func plainVector(doc corpora.Document) (ngram.Vector, error) {
	if len(doc.Vector) > 0 {
		return unit(fromComponents(doc.Vector)), nil
	}
	return unit(ngram.Spec{Unit: ngram.Chars, Min: 3, Max: 5, Rules: expr.TextRules}.Count(doc.Text)), nil
}

func fromComponents(components []corpora.Component) ngram.Vector {
	v := ngram.Vector{Hashes: make([]uint64, len(components)), Values: make([]float64, len(components))}
	for i, c := range components {
		v.Hashes[i], v.Values[i] = uint64(c.Index), c.Value
	}
	return v
}

// unit scales v, in place, to length 1.
func unit(v ngram.Vector) ngram.Vector {
	if length := math.Sqrt(v.Dot(v)); length > 0 {
		for i := range v.Values {
			v.Values[i] /= length
		}
	}
	return v
}
