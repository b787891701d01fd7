package main

import (
	"context"
	"io"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/label"
	"github.com/doccls/doccls/internal/base/output"
)

type labelOptions struct {
	label.Options
	data      dataFlags
	classes   string
	noBrowser bool
}

func newLabelCommand(app *app) *cobra.Command {
	var opts labelOptions
	cmd := &cobra.Command{
		Use:   "label DATA... -o LABELS.jsonl",
		Short: "Label documents in the browser, while a model learns",
		Long: `Open a page that shows one document at a time, with its likeliest classes. A model
learns from each answer, and picks the documents that would teach it most.

Each answer is on disk before the page moves on. Ctrl-C stops, and the same
command resumes. "doccls train" reads LABELS.jsonl as it stands. Labels in DATA
are ignored.`,
		Example: `  doccls label inbox/ -o labels.jsonl
  doccls label tickets.csv --text-column body --labelled few.csv -o labels.jsonl
  doccls label inbox/ --classes classes.txt --embed english -o labels.jsonl
  doccls label inbox/ -o labels.jsonl --into archive/`,
		Args: takes("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Inboxes = args
			return opts.run(cmd.Context(), app)
		},
	}
	flags.Declare(cmd.Flags(), "classes", &opts.classes)
	flags.DeclareOptions(cmd.Flags(), "Options", &opts.Training, "embed")
	flags := cmd.Flags()
	flags.StringVarP(&opts.Labels, "output", "o", "", "keep the answers in `LABELS.jsonl`, and resume from it")
	flags.StringArrayVar(&opts.Labelled, "labelled", nil, "also learn from this `DATA`, which is labelled already")
	flags.StringVar(&opts.Model, "model", "", "the `MODEL` that the page saves (default: LABELS.model)")
	flags.StringVar(&opts.Into, "into", "", "move the labelled files into class folders in `DIR`")
	flags.BoolVar(&opts.Lines, "lines", false, "take each line of DATA as a document")
	flags.Uint16Var(&opts.Port, "port", 0, "serve the page on port `N` of 127.0.0.1 (default: a free one)")
	flags.BoolVar(&opts.noBrowser, "no-browser", false, "only print the page's address")
	flags.Uint64Var(&opts.Training.Seed, "seed", 0, "seed `N` of the random picks and of training")
	opts.data.register(cmd)
	return cmd
}

func (opts *labelOptions) run(ctx context.Context, app *app) error {
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	opts.Training.Schema, opts.Training.Threads = opts.data.schema, opts.data.options.Threads
	if opts.Training.Classes, err = app.readClasses(ctx, reader, opts.classes); err != nil {
		return err
	}
	if err := opts.Check(); err != nil {
		return usageError{err}
	}
	return label.Run(ctx, opts.Options, label.Console{
		Reader: reader, Exclude: opts.data.exclude, Inputs: app.inputs, Collect: app.collect,
		Ready: func(address string) { opts.announce(app, address) }, Notef: app.notef, Warnf: app.warnf, Skip: app.skip,
	})
}

func (opts *labelOptions) announce(app *app, address string) {
	// Saving and filing go on after Ctrl-C. A second one ends them safely.
	app.grace.Store(int64(time.Hour))
	app.stderr.clear()
	app.notef("Label at this address. Ctrl-C stops, and the same command resumes.")
	if app.format == output.FormatJSON {
		app.printf("{\"url\":%q}\n", address)
	} else {
		app.printf("%s\n", address)
	}
	if !opts.noBrowser {
		go openBrowser(app, address) // It may not return until the browser does.
	}
}

func openBrowser(app *app, address string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(address); err != nil {
		app.warnf("no browser could be opened, so open the address yourself: %v", err)
	}
}
