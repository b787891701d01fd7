package report

import (
	"cmp"
	"context"
	"html/template"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/base/output"
)

// A ValueStudy is how a regression does on documents with targets.
type ValueStudy struct {
	Info    classifier.Info
	Metrics classifier.ValueMetrics
	Answers []classifier.Answer
	// Misses are the largest errors, in falling order.
	Misses []Miss

	points plotter.XYs // an even sample of the targets, with their values
}

// A Miss is a value beside the true one.
type Miss struct {
	ID, Excerpt   string
	Target, Value float64
}

// NewValueStudy evaluates a regression on docs.
func NewValueStudy(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int) (*ValueStudy, error) {
	const mostMisses, mostPoints = 10, 2000
	metrics, err := model.EvaluateValues(ctx, corpora.Slice(docs), threads)
	if err != nil {
		return nil, err
	}
	answers, misses, err := evaluate.Estimates(ctx, model, docs, threads)
	if err != nil {
		return nil, err
	}
	s := &ValueStudy{Info: model.Info(), Metrics: metrics, Answers: answers}
	order := make([]int, len(docs))
	for i, doc := range docs {
		order[i] = i
		if i%(1+len(docs)/mostPoints) == 0 {
			s.points = append(s.points, plotter.XY{X: *doc.Target, Y: *doc.Target + misses[i]})
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(misses[j]), math.Abs(misses[i])) })
	for _, i := range order[:min(mostMisses, len(order))] {
		doc := docs[i]
		s.Misses = append(s.Misses, Miss{doc.ID, output.Excerpt(doc.Text, 200), *doc.Target, *doc.Target + misses[i]})
	}
	return s, nil
}

// Amount words a number in the targets' units.
func (s *ValueStudy) Amount(x float64) string { return output.Amount(x, s.Info.Regression.Deviation) }

// Chart draws each value against the true one, with the interval round the diagonal.
func (s *ValueStudy) Chart() template.HTML {
	p := newPlot("True value", "Predicted value")
	low, high, _, _ := plotter.XYRange(s.points)
	p.Add(grid(), &plotter.Scatter{XYs: s.points, GlyphStyle: draw.GlyphStyle{Color: accent.faded(0.35), Radius: 2, Shape: draw.CircleGlyph{}}})
	radius := s.Info.Regression.Radius
	for _, shift := range []float64{-radius, radius} {
		p.Add(dashed(plotter.XY{X: low, Y: low + shift}, plotter.XY{X: high, Y: high + shift}))
	}
	p.Add(line(muted, 1, plotter.XY{X: low, Y: low}, plotter.XY{X: high, Y: high}))
	return render(p, curveWidth, curveHeight, "values", "Predicted against true values")
}
