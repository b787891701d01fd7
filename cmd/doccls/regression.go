package main

import (
	"context"
	"fmt"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/report"
)

// loadClasses loads a model for a verb that a regression is no use to.
func loadClasses(path, verb string) (*classifier.Model, error) {
	model, err := classifier.LoadFile(path)
	if err == nil && model.Info().Regression != nil {
		return nil, fmt.Errorf("%s: %w, which %s needs; classify and filter work with it", path, classifier.ErrNoClasses, verb)
	}
	return model, err
}

// values is the rest of eval for a regression. held are docs, if those are needed twice.
func (opts *evalOptions) values(
	ctx context.Context, app *app, title string, model *classifier.Model, docs documents, held []corpora.Document,
	old *classifier.Model, oldDocs []corpora.Document,
) (err error) {
	var result evaluate.Values
	result.ValueMetrics, err = model.EvaluateValues(ctx, docs, opts.data.threads)
	if err == nil && old != nil {
		result.Against, err = evaluate.CompareValues(ctx, model, old, held, oldDocs, opts.data.threads)
	}
	if err != nil {
		return err
	}
	if opts.report != "" {
		study, err := report.NewValueStudy(ctx, model, held, opts.data.threads)
		if err != nil {
			return err
		}
		if err := writePage(opts.report, title, report.Section{Values: study}); err != nil {
			return err
		}
		app.notef("Wrote %s", opts.report)
	}
	return app.screen().ValueEvaluation(result)
}
