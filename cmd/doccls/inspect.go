package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/inspect"
)

type inspectOptions struct {
	data           dataFlags
	paths          []string
	top            int
	supportVectors bool
}

func newInspectCommand(app *app) *cobra.Command {
	var opts inspectOptions
	cmd := &cobra.Command{
		Use:   "inspect MODEL",
		Short: "Show what a model is made of",
		Long: `Show a model's kernel, classes, margins and support vectors, and the size of the
space that it works in.

A model keeps hashes, not words. To list each class's strongest n-grams, give
it labelled documents with --data; its training data serves best.`,
		Example: `  doccls inspect mail.model
  doccls inspect mail.model --data mail/ --top 5`,
		Args: takes("MODEL"),
		RunE: func(cmd *cobra.Command, args []string) error { return opts.run(cmd.Context(), app, args[0]) },
	}
	cmd.Flags().StringArrayVar(&opts.paths, "data", nil, "list each class's strongest n-grams in this `DATA`")
	cmd.Flags().IntVar(&opts.top, "top", 10, "list `K` n-grams a class")
	cmd.Flags().BoolVar(&opts.supportVectors, "support-vectors", false, "list the documents that a kernel model keeps")
	opts.data.register(cmd)
	return cmd
}

func (opts *inspectOptions) run(ctx context.Context, app *app, modelPath string) error {
	if opts.top < 1 {
		return usagef("--top is %d; it must be at least 1", opts.top)
	}
	model, reader, err := opts.data.readerFor(app, modelPath)
	if err != nil {
		return err
	}
	info := model.Info()
	var supportVectors []string
	if opts.supportVectors {
		supportVectors = info.SupportVectors
		if len(supportVectors) == 0 {
			app.warnf("this model keeps weights, not documents, so it has no support vectors to list")
		}
	}
	var strongest []explain.Class
	if len(opts.paths) > 0 && len(info.SupportVectors) > 0 {
		app.warnf("this model weighs documents, not n-grams; list them with --support-vectors")
	} else if len(opts.paths) > 0 {
		docs, err := app.collect(ctx, app.open(reader, opts.paths...))
		if err != nil {
			return err
		}
		strongest, err = explain.Strongest(ctx, model, docs, opts.top, opts.data.options.Threads)
		if err != nil {
			return err
		}
	}
	return inspect.Print(app.screen(), info, supportVectors, strongest)
}
