package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

type evalOptions struct {
	data            dataFlags
	abstain         abstainFlags
	report, against string
	maxScores       int
}

func newEvalCommand(app *app) *cobra.Command {
	var opts evalOptions
	cmd := &cobra.Command{
		Use:   "eval MODEL DATA...",
		Short: "Measure a model on labelled documents",
		Long: `Measure a model on labelled documents that it was not trained on.

Every document counts: one with no evidence, or with a label that the model
never saw, is wrong. With --min-confidence or --precision, eval also says how
many documents would be answered, and how many of those rightly. With --against,
it says whether MODEL is better than an older one.`,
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
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	model, err := classifier.LoadFile(modelPath)
	if err != nil {
		return err
	}
	reader.Expected = model.Expected()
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
	}
	if opts.report != "" {
		if err := checkReportPath(opts.report, append([]string{modelPath, opts.against}, paths...)); err != nil {
			return err
		}
	}

	// Documents are held in memory only if they are needed twice.
	docs := app.counting("classifying", app.readable(app.open(reader, paths...)))
	var held []corpora.Document
	if opts.report != "" || old != nil || opts.abstain.given() {
		held, err = app.collect(ctx, app.open(reader, paths...))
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
	if model.Info().Regression != nil {
		return opts.values(ctx, app, title, model, docs, held, old, oldDocs)
	}
	var result evaluate.Evaluation
	settings := classifier.EvaluateOptions{Threads: opts.data.threads, MaxScores: opts.maxScores}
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
		result.Answered, err = evaluate.CountAnswered(ctx, decider, docs, opts.data.threads)
		if err != nil {
			return err
		}
	}
	if opts.report != "" {
		if err := writeReport(ctx, app, opts.report, title, model, held, settings); err != nil {
			return err
		}
		app.notef("Wrote %s", opts.report)
	}
	return app.screen().Evaluation(result)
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

// checkReportPath refuses a path that cannot be written, or that is an input.
func checkReportPath(path string, inputs []string) error {
	if report, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(report, info) {
				return usagef("--report would overwrite the input %s; give it another name", input)
			}
		}
	}
	return atomicfile.Check(path)
}

// writeReport writes the page about one model on these labelled documents.
func writeReport(ctx context.Context, app *app, path, title string, model *classifier.Model, docs []corpora.Document, opts classifier.EvaluateOptions) error {
	app.progress("writing the report", 0, 0)
	study, err := report.NewStudy(ctx, model, docs, opts)
	if err != nil {
		return err
	}
	return writePage(path, title, report.Section{Study: study})
}

// writePage writes a report of one section.
func writePage(path, title string, section report.Section) error {
	page := report.Page{Title: title, Version: release(), Sections: []report.Section{section}}
	return atomicfile.Write(path, page.Write)
}
