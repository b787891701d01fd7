package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

type evalOptions struct {
	data            dataFlags
	abstain         abstainFlags
	report, against string
	maxScores       int
	page            outfile.File
}

func newEvalCommand(app *app) *cobra.Command {
	var opts evalOptions
	cmd := &cobra.Command{
		Use:   "eval MODEL DATA...",
		Short: "Measure a model on labelled documents",
		Long: `Measure a model on labelled documents that it was not trained on.

Every document counts: one with no evidence, or with a label that the model
never saw, is wrong. If the model was trained on some, eval also gives the
figures without them. With --min-confidence or --precision, it says how many
documents would be answered, and how many of those rightly. With --against, it
says whether MODEL is better than an older one.`,
		Example: `  doccls eval mail.model recent/
  doccls eval mail.model recent/ --min-confidence 0.8
  doccls eval new.model recent/ --against mail.model
  doccls eval mail.model test.jsonl --report report.html`,
		Args: takes("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1:])
		},
	}
	cmd.Flags().StringVar(&opts.report, "report", "", "also write a page of charts to this HTML `FILE`")
	cmd.Flags().StringVar(&opts.against, "against", "", "compare with this old `MODEL` on the same documents")
	cmd.Flags().IntVar(&opts.maxScores, "max-scores", metrics.DefaultMaxScores,
		"leave out ROC AUC and average precision if documents times labels exceed `N`")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	return cmd
}

func (opts *evalOptions) run(ctx context.Context, app *app, modelPath string, paths []string) error {
	if opts.maxScores < 1 {
		return usagef("--max-scores is %d; it must be at least 1", opts.maxScores)
	}
	model, reader, err := opts.data.readerFor(app, modelPath)
	if err != nil {
		return err
	}
	decider, err := opts.abstain.decider(app, model, classifier.Policy{})
	if err != nil {
		return err
	}
	var old *classifier.Model
	if opts.against != "" {
		old, err = classifier.LoadFile(opts.against)
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		reader.Schema.Names = reader.Schema.Names || old.Expected().Names
		reader.Columns = old.Expected().Fields
		reader.Schema.OCR = cmp.Or(reader.Schema.OCR, old.Expected().OCR)
	}
	opts.page = outfile.File{Path: opts.report, From: append([]string{modelPath, opts.against}, paths...), Kinds: []outfile.Kind{outfile.Page}}
	if opts.report != "" {
		if err := opts.page.Check(); err != nil {
			return err
		}
	}

	// Documents are held in memory only if they are needed twice.
	docs := app.counting("classifying", app.readable(app.open(reader, paths...)))
	var held []corpora.Document
	if opts.report != "" || old != nil || opts.abstain.given() {
		held, err = app.collect(ctx, app.open(reader, paths...))
		if err == nil {
			err = report.Encode(ctx, model, held, opts.data.options.Threads, func(done, total int) { app.progress("encoding", done, total) })
		}
		if err != nil {
			return err
		}
		docs = corpora.Slice(held)
	}
	var oldDocs []corpora.Document
	if old != nil {
		oldDocs, err = readAs(ctx, app, old, reader, paths, held)
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		oldDocs = labelledAs(app, old.Expected(), oldDocs)
	}
	title := fmt.Sprintf("%s on %s", modelPath, strings.Join(paths, ", "))
	if old != nil {
		title += ", against " + opts.against
	}
	if model.Info().Regression != nil {
		return opts.values(ctx, app, title, model, decider, docs, held, old, oldDocs)
	}
	var result evaluate.Evaluation
	settings := classifier.EvaluateOptions{Threads: opts.data.options.Threads, MaxScores: opts.maxScores}
	if old == nil {
		result, err = evaluate.Model(ctx, model, docs, settings)
	} else {
		result, err = evaluate.Compare(ctx, model, old, held, oldDocs, settings)
	}
	if err != nil {
		return err
	}
	if len(result.Unseen) > 0 {
		app.warnf("documents count as wrong if they have a label that the model never saw: %s", output.Some(result.Unseen))
	}
	if result.Metrics.TooManyScores {
		app.warnf("ROC AUC and average precision are left out; they need --max-scores %d, at about 10 bytes each",
			result.Documents*len(model.Info().Labels))
	}
	if opts.abstain.given() {
		result.Answered, err = evaluate.CountAnswered(ctx, decider, docs, opts.data.options.Threads)
		if err != nil {
			return err
		}
	}
	if opts.report != "" {
		app.progress("writing the report", 0, 0)
		study, err := report.NewStudy(ctx, model, held, settings)
		if err != nil {
			return err
		}
		study.Answered, study.Against = result.Answered, result.Against
		if err := writePage(opts.page, title, report.Section{Study: study}); err != nil {
			return err
		}
		app.notef("Wrote %s", opts.report)
	}
	result.NoLabel, result.Filed = int(app.noLabel.Load()), int(app.filed.Load())
	warnOfTrainedOn(app, result.TrainedOn)
	return result.Print(app.screen())
}

// warnOfTrainedOn says what CSV has no place for.
func warnOfTrainedOn(app *app, share float64) {
	if share > 0 && app.format == output.FormatCSV {
		app.warnf("the model was trained on %s of these documents, which flatters it", output.Share(share))
	}
}

// readAs returns held, or reads it again if old reads other columns.
func readAs(ctx context.Context, app *app, old *classifier.Model, reader corpora.Reader, paths []string, held []corpora.Document) ([]corpora.Document, error) {
	expected, its := *reader.Expected, old.Expected()
	if slices.Equal(expected.Text, its.Text) && expected.Vector == its.Vector {
		return held, nil
	}
	if slices.Contains(paths, "-") {
		return nil, usagef("the models read different columns, and standard input cannot be read twice; give a file")
	}
	expected.Text, expected.Fields = its.Text, its.Fields
	expected.Vector, expected.VectorLength, expected.NoText = its.Vector, its.VectorLength, its.NoText
	reader.Expected = &expected
	app.noLabel.Store(0) // The same rows are counted again.
	app.filed.Store(0)
	return app.collect(ctx, app.open(reader, paths...))
}

// labelledAs returns docs with their labels as the old model spells them, and
// warns of those that it lacks.
func labelledAs(app *app, old *corpora.Expected, docs []corpora.Document) []corpora.Document {
	docs = slices.Clone(docs)
	classes := map[string]string{}
	var unseen []string
	for i, doc := range docs {
		docs[i].Labels = nil
		for _, label := range doc.Labels {
			if classes[label] == "" {
				classes[label] = old.Class(label)
				if !slices.Contains(old.Classes, classes[label]) {
					unseen = append(unseen, label)
				}
			}
			docs[i].Labels = append(docs[i].Labels, classes[label])
		}
	}
	if len(unseen) > 0 {
		app.warnf("--against: the old model never saw %s, so it gets those documents wrong", output.Some(unseen))
	}
	return docs
}

// writePage writes a report of one section.
func writePage(file outfile.File, title string, section report.Section) error {
	page := report.Page{Title: title, Version: release(), Sections: []report.Section{section}}
	return file.Write(page.Write)
}
