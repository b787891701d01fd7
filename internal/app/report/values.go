package report

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// A ValueStudy is how a regression does on documents with targets.
type ValueStudy struct {
	Info    classifier.Info
	Metrics *metrics.Values
	Answers []classifier.Answer
	// Misses are the largest errors, in falling order.
	Misses []Miss
	// Answered and Against are as in a [Study].
	Answered *evaluate.ValuesAnswered
	Against  *evaluate.ValuesAgainst

	all    classifier.Metrics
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
	all, answers, misses, err := evaluate.Estimates(ctx, model, docs, threads)
	if err != nil {
		return nil, err
	}
	s := &ValueStudy{Info: model.Info(), Metrics: all.Values, Answers: answers, all: all}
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

// Verdict is that of a [Study].
func (s *ValueStudy) Verdict() []string {
	m, r := s.Metrics, s.Info.Regression
	judgement := "no better than"
	if m.RMSE < m.Baseline {
		judgement = output.Share(1-m.RMSE/m.Baseline) + " less than by"
	}
	overall := fmt.Sprintf("On %s, the model misses %q by %s (RMSE), which is %s always answering the mean of %s.",
		output.Count(m.Documents, "test document"), r.Target, s.Amount(m.RMSE), judgement, s.Amount(r.Mean))
	var seen, against, answered string
	if s.all.TrainedOn > 0 {
		seen = trainedOn(s.all, func(fresh *classifier.Metrics) string { return "it misses by " + s.Amount(fresh.Values.RMSE) })
	}
	if a := s.Against; a != nil {
		against = fmt.Sprintf("The old model misses by %s. The new one is closer on %s, and further off on %s. %s",
			s.Amount(a.RMSE), output.Count(a.Closer, "document"), output.Thousands(a.Further), evaluate.Verdict(a.Closer, a.Further))
	}
	if a := s.Answered; a != nil && a.Documents == 0 {
		answered = "With the threshold that you gave, it answers no document."
	} else if a != nil {
		answered = fmt.Sprintf("With the threshold that you gave, it answers %s of the documents and misses those by %s.", output.Share(a.Coverage), s.Amount(a.RMSE))
	}
	familiar := slices.DeleteFunc(slices.Clone(s.Answers), func(a classifier.Answer) bool { return a.Familiarity < 0 })
	return said(overall, seen, against, answered, s.interval(), strangers(len(s.Answers)-len(familiar), m.Documents, s.Info))
}

// interval says whether the intervals hold what they promise, as far as so many documents can tell.
func (s *ValueStudy) interval() string {
	const promised = 0.9
	judgement, likely := "which fits", metrics.Wilson(s.Metrics.Coverage, s.Metrics.Documents)
	if likely.High < promised {
		judgement = "so it is too narrow for"
	} else if likely.Low > promised {
		judgement = "so it is wider than it need be for"
	}
	return fmt.Sprintf("Its interval of ± %s holds the true value of %s of the documents, %s the 90%% that it promises.",
		s.Amount(s.Info.Regression.Radius), output.Share(s.Metrics.Coverage), judgement)
}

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
