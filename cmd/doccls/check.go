package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/check"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/base/output"
)

type checkOptions struct {
	data   dataFlags
	lines  bool
	report string
}

func newCheckCommand(app *app) *cobra.Command {
	var opts checkOptions
	cmd := &cobra.Command{
		Use:   "check MODEL DATA...",
		Short: "Tell whether a model has gone stale",
		Long: `Tell from recent documents, which need no labels, whether a model has gone stale.

It shows the share that is unfamiliar, the classes that grew or shrank, and groups
of similar unfamiliar documents, and says what to do next. The exit status is 4 if
the model is stale.`,
		Example: `  doccls check mail.model inbox/
  doccls check mail.model this-week.jsonl --report check.html --format json`,
		Args: takes("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1:])
		},
	}
	cmd.Flags().StringVar(&opts.report, "report", "", "also write a page to this HTML `FILE`")
	cmd.Flags().BoolVar(&opts.lines, "lines", false, "take each line as a document")
	opts.data.register(cmd)
	return cmd
}

func (opts *checkOptions) run(ctx context.Context, app *app, modelPath string, paths []string) error {
	model, reader, err := opts.data.readerFor(app, modelPath)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Lines = true, opts.lines
	page := outfile.File{Path: opts.report, From: append([]string{modelPath}, paths...), Kinds: []outfile.Kind{outfile.Page}}
	if opts.report != "" {
		if err := page.Check(); err != nil {
			return err
		}
	}
	docs := app.counting("checking", app.inputs.RowsOrWhole(reader, input.IsSpreadsheet, paths...))
	result, err := check.Run(ctx, model, docs, check.Options{Threads: opts.data.options.Threads, Skipped: app.skip})
	if errors.Is(err, check.ErrCannotTell) {
		return fmt.Errorf("%s: %w; train it again on enough, or give it labelled documents that it was not trained on: doccls calibrate %s DATA -o %[3]s",
			modelPath, err, output.ShellWord(modelPath))
	} else if err != nil {
		return err
	}
	app.stale = result.Stale
	report := check.Report{Result: result, Model: modelPath, Data: paths, Version: release()}
	if opts.report != "" {
		if err := page.Write(report.WritePage); err != nil {
			return err
		}
		app.notef("Wrote %s", opts.report)
	}
	return report.Print(app.screen())
}
