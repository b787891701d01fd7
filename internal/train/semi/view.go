package semi

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/ngram"
)

const (
	// The latent space has one dimension for so many documents, within bounds.
	documentsEach, leastRank, mostRank = 8, 32, 256

	neighbours = 12
	shortText  = 500 // bytes in a mean document
	// Spreading takes so many steps, each with this share from the neighbours.
	spreadSteps, spreadShare = 8, 0.85
)

// A view lays documents out without regard to their labels.
type view struct {
	// graph links nearest neighbours. It is D^−½·W·D^−½, where W holds their
	// squared cosines, both ways, and D its row sums.
	graph sparse
	// points are the documents in the latent space, spread over the graph, at unit length.
	points  sparse
	threads int
	// taught is an encoder's share in them.
	taught float64
}

// newView lays documents out by their n-grams and, unless they have no columns, by their meanings.
func newView(ctx context.Context, docs []document.Document, meanings meanings, seed uint64, threads int) (*view, error) {
	space, err := newSpace(ctx, docs, specsFor(docs), threads)
	if err != nil {
		return nil, err
	}
	nearest, err := space.nearest(ctx, meanings, neighbours, threads)
	if err != nil {
		return nil, err
	}
	v := &view{graph: link(nearest), threads: threads, taught: meanings.share}
	rank := min(max(len(docs)/documentsEach, leastRank), mostRank)
	points, err := latent(ctx, space.matrix(), rank, seed, threads)
	if err != nil {
		return nil, err
	}
	points.normalise()
	centre(points)
	points.normalise()
	if meanings.columns > 0 {
		points = meanings.beside(points)
	}
	points, err = v.spread(ctx, points)
	if err != nil {
		return nil, err
	}
	points.normalise()
	v.points = points.byRow()
	return v, nil
}

// specsFor returns the n-grams that show which documents are alike. Short texts
// share too few whole words.
func specsFor(docs []document.Document) []ngram.Spec {
	var census plan.Census
	for i := range docs {
		census.Add(&docs[i])
	}
	words := ngram.Spec{Unit: ngram.Words, Min: 1, Max: 1}
	switch shape := census.Shape(); {
	case shape.Unspaced:
		words.Max = 2
	case shape.Bytes < shortText*int64(shape.Documents):
		return []ngram.Spec{words, {Unit: ngram.Chars, Min: 3, Max: 5, InWord: true}}
	}
	return []ngram.Spec{words}
}

// link turns each document's nearest cosines into the graph.
func link(nearest sparse) sparse {
	graph, degree := sparse{rows: make([]sparseRow, nearest.columns), columns: nearest.columns}, make([]float64, nearest.columns)
	add := func(from, to uint32, weight float32) {
		row := &graph.rows[from]
		row.ids, row.values = append(row.ids, to), append(row.values, weight)
		degree[from] += float64(weight)
	}
	for i, row := range nearest.rows {
		for n, j := range row.ids {
			weight := row.values[n] * row.values[n]
			add(uint32(i), j, weight)
			add(j, uint32(i), weight)
		}
	}
	for i, row := range graph.rows {
		for n, j := range row.ids {
			row.values[n] /= float32(math.Sqrt(degree[i] * degree[j]))
		}
	}
	return graph
}

// centre subtracts the mean row.
func centre(d dense) {
	mean := make([]float32, d.columns)
	d.each(func(_ int, row []float32) {
		for c, v := range row {
			mean[c] += v / float32(d.rows)
		}
	})
	d.each(func(_ int, row []float32) {
		for c := range row {
			row[c] -= mean[c]
		}
	})
}

// spread mixes each document's row with those near it in the graph, by steps of
// F ← α·graph·F + (1−α)·start.
func (v *view) spread(ctx context.Context, start dense) (f dense, err error) {
	f = start
	for range spreadSteps {
		f, err = v.graph.times(ctx, f, v.threads)
		if err != nil {
			return f, err
		}
		f.mix(spreadShare, 1-spreadShare, start)
	}
	return f, nil
}
