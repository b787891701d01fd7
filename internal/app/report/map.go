package report

import (
	"context"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

const (
	// maxDrawn bounds the documents in a map, whose cost is cubic in them.
	maxDrawn = 450
	// fewColours is how many classes a map has if it cannot tell all apart.
	fewColours = 10
	// maxWeighed bounds the documents from which a map's kernel learns weights.
	maxWeighed = 2000
	// mapSteps bounds the work of a costly kernel, at some seconds.
	mapSteps = 2e10
)

// A Map places documents in a plane by kernel PCA.
type Map struct {
	Points []MapPoint
	// Variance is each axis's share of the variance in feature space.
	Variance [2]float64
	// Partial says that only the most confused classes are drawn.
	Partial bool
}

// A MapPoint is one document. Truth is its first label.
type MapPoint struct {
	X, Y              float64
	ID, Truth, Answer string
	Wrong             bool
}

// drawMap maps the documents or, of many classes, those of the most confused.
func (s *Study) drawMap(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) (Map, error) {
	labels := s.Metrics.Labels()
	if len(labels) <= maxLabelled {
		return newMap(ctx, model, docs, s.Answers, threads)
	}
	_, wrong := cellsOf(s.Metrics)
	shown := alloc.Pick(labels, mostConfused(wrong, len(labels), fewColours))
	var kept []int
	for i, doc := range docs {
		if slices.Contains(shown, firstLabel(doc)) {
			kept = append(kept, i)
		}
	}
	if len(kept) < fewColours { // They are mostly answers, or never a first label.
		return newMap(ctx, model, docs, s.Answers, threads)
	}
	m, err := newMap(ctx, model, alloc.Pick(docs, kept), alloc.Pick(s.Answers, kept), threads)
	m.Partial = true
	return m, err
}

func newMap(ctx context.Context, model *classifier.Model, docs []corpora.Document, answers []Answer, threads int) (Map, error) {
	kernel, err := expr.ParseDepth(model.Info().Kernel, expr.MostDepth)
	if err != nil {
		return Map{}, err
	}
	var drawn []int
	var gram *mat.SymDense
	if _, explicit := expr.Explicit(kernel); explicit {
		drawn = sample(docs, maxDrawn)
		gram, err = vectorGram(model, alloc.Pick(docs, drawn))
	} else {
		drawn, gram, err = kernelGram(ctx, kernel, docs, threads)
	}
	if err != nil {
		return Map{}, err
	}
	coordinates, variance, err := kernelPCA(gram)
	if err != nil {
		return Map{}, err
	}
	m := Map{Variance: variance}
	for k, i := range drawn {
		m.Points = append(m.Points, MapPoint{coordinates[0][k], coordinates[1][k], docs[i].ID, firstLabel(docs[i]), answers[i].Label, !answers[i].Right})
	}
	return m, nil
}

// vectorGram returns the inner products of the model's own vectors, feature by
// feature, so that only pairs that share one cost anything.
func vectorGram(model *classifier.Model, docs []corpora.Document) (*mat.SymDense, error) {
	holders := map[int][]corpora.Component{} // Index is the document here.
	for i, doc := range docs {
		vector, err := model.Vector(doc)
		if err != nil {
			return nil, err
		}
		for _, c := range vector {
			holders[c.Index] = append(holders[c.Index], corpora.Component{Index: i, Value: c.Value})
		}
	}
	n := len(docs)
	upper := make([]float64, n*n)
	for _, feature := range slices.Sorted(maps.Keys(holders)) {
		list := holders[feature]
		for k, a := range list {
			for _, b := range list[k:] {
				upper[a.Index*n+b.Index] += a.Value * b.Value
			}
		}
	}
	return mat.NewSymDense(n, upper), nil
}

// kernelGram computes a kernel that has no vectors, on the documents that it
// picks. Weights are learned from the other documents: contrast learned from
// those on the map would pull their classes apart, whatever they say.
func kernelGram(ctx context.Context, node expr.Node, docs []corpora.Document, threads int) (drawn []int, gram *mat.SymDense, err error) {
	drawn = sample(docs, maxDrawn)
	teachers := docs
	if expr.Unfitted(node) != nil {
		drawn, teachers = sample(docs, min(maxDrawn, (len(docs)+1)/2)), nil
		for i, doc := range docs {
			if _, found := slices.BinarySearch(drawn, i); !found {
				teachers = append(teachers, doc)
			}
		}
	}
	teachers = alloc.Pick(teachers, sample(teachers, maxWeighed))
	unfit, err := fitted.Plan(ctx, node, teachers, fitted.Limits{Threads: threads})
	if err != nil {
		return nil, nil, err
	}
	_, classes := fitted.Classes(teachers)
	kernel, _, err := unfit.Fit(ctx, classes)
	if err != nil {
		return nil, nil, err
	}
	for len(drawn) > 10 && kernel.Estimate(alloc.Pick(docs, drawn)).Within() > mapSteps {
		drawn = alloc.Pick(drawn, sample(alloc.Pick(docs, drawn), len(drawn)*2/3))
	}
	points, err := kernel.Points(ctx, alloc.Pick(docs, drawn), threads)
	if err != nil {
		return nil, nil, err
	}
	rows, err := kernel.Gram(ctx, points, threads)
	if err != nil {
		return nil, nil, err
	}
	n := len(drawn)
	upper := make([]float64, n*n)
	for i := range n {
		if err := rows.Row(ctx, i, i, upper[i*n+i:(i+1)*n]); err != nil {
			return nil, nil, err
		}
	}
	return drawn, mat.NewSymDense(n, upper), nil
}
