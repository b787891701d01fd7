package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/base/output"
	stored "github.com/doccls/doccls/internal/model"
)

type explainOptions struct {
	data    dataFlags
	paths   []string
	label   string
	similar int
	lines   bool
	top     int
	whole   bool
}

func newExplainCommand(app *app) *cobra.Command {
	var opts explainOptions
	cmd := &cobra.Command{
		Use:   "explain MODEL PATH",
		Short: "Show why a document gets its label",
		Long: `Show the n-grams that count for and against a document's label, and mark them in
its text. For a kernel model, show the support vectors that weigh most.

PATH is read as by classify, and each document in it is explained. JSON and CSV
list every contribution: with the bias, they add up to the score.`,
		Example: `  doccls explain mail.model inbox/letter.txt
  doccls explain mail.model inbox/letter.txt --data mail/
  echo 'The parcel was late' | doccls explain mail.model - --label billing`,
		Args: takes("MODEL", "PATH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.label, "label", "", "explain the score of this `LABEL`, not the answer's")
	flags.IntVar(&opts.top, "top", explain.DefaultTop, "show `K` n-grams on each side")
	flags.BoolVar(&opts.whole, "whole", false, "show all of a long text, not only what surrounds the marks, and list all its spans")
	flags.StringArrayVar(&opts.paths, "data", nil, "also list the most similar documents in this `DATA`, labelled or not")
	flags.IntVar(&opts.similar, "similar", 5, "list `K` similar documents")
	flags.BoolVar(&opts.lines, "lines", false, "take each line of PATH as a document")
	opts.data.register(cmd)
	return cmd
}

func (opts *explainOptions) run(ctx context.Context, app *app, modelPath, path string) error {
	if opts.top < 1 || opts.similar < 1 {
		return usagef("--top and --similar must be at least 1")
	}
	model, reader, err := opts.data.readerFor(app, modelPath)
	if err != nil {
		return err
	}
	opts.label = reader.Expected.Class(opts.label)
	info := model.Info()
	if opts.label != "" && info.Regression != nil {
		return usagef("--label: %w", stored.ErrNoClasses)
	}
	if opts.label != "" && !slices.Contains(info.Labels, opts.label) {
		return usagef("the model has no label %q; it has %s", opts.label, output.Excerpt(strings.Join(info.Labels, ", "), 200))
	}
	explainer := explain.Explainer{Model: model, Label: opts.label, Top: opts.top, Similar: opts.similar, Whole: opts.whole}
	if len(opts.paths) > 0 {
		docs, err := app.collect(ctx, app.inputs.Any(reader, opts.paths...))
		if err != nil {
			return err
		}
		explainer.Index, err = explain.NewIndex(ctx, model, docs, opts.data.options.Threads)
		if err != nil {
			return err
		}
	}

	reader.Unlabelled, reader.Lines = true, opts.lines
	first := true
	for doc, err := range app.readable(app.inputs.RowsOrWhole(reader, input.IsSpreadsheet, path)) {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		e, err := explainer.Explain(ctx, doc)
		if err != nil {
			return fmt.Errorf("%s: %w", doc.ID, err)
		}
		if err := e.Print(app.screen(), opts.top, opts.whole, first); err != nil {
			return err
		}
		first = false
	}
	if first && app.skipped.Load() == 0 {
		return fmt.Errorf("%s: there is no document to explain", path)
	}
	return nil
}
