package main

import (
	"context"
	"fmt"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/report"
	stored "github.com/doccls/doccls/internal/model"
)

// loadClasses loads a model for a verb that a regression is no use to.
func loadClasses(path, verb string) (*classifier.Model, error) {
	model, err := classifier.LoadFile(path)
	if err == nil && model.Info().Regression != nil {
		return nil, fmt.Errorf("%s: %w, which %s needs; classify and filter work with it", path, stored.ErrNoClasses, verb)
	}
	return model, err
}

// values is the rest of eval for a regression. held are docs, if those are needed twice.
func (opts *evalOptions) values(
	ctx context.Context, app *app, title string, model *classifier.Model, decider *classifier.Decider, docs documents,
	held []corpora.Document, old *classifier.Model, oldDocs []corpora.Document,
) (err error) {
	metrics, err := model.Evaluate(ctx, docs, classifier.EvaluateOptions{Threads: opts.data.options.Threads})
	result := evaluate.ValuesOf(metrics)
	result.NoLabel = int(app.noLabel.Load())
	if err == nil && opts.abstain.given() {
		result.Answered, err = evaluate.CountValues(ctx, decider, held, opts.data.options.Threads)
	}
	if err == nil && old != nil {
		result.Against, err = evaluate.CompareValues(ctx, model, old, held, oldDocs, opts.data.options.Threads)
	}
	if err != nil {
		return err
	}
	if opts.report != "" {
		study, err := report.NewValueStudy(ctx, model, held, opts.data.options.Threads)
		if err != nil {
			return err
		}
		study.Answered, study.Against = result.Answered, result.Against
		if err := writePage(opts.page, title, report.Section{Values: study}); err != nil {
			return err
		}
		app.notef("Wrote %s", opts.report)
	}
	warnOfTrainedOn(app, result.TrainedOn)
	return result.Print(app.screen())
}
