package main

import (
	"context"
	"iter"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/inspect"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
)

type trainOptions struct {
	classifier.Options
	data       dataFlags
	part       partFlags
	path       string
	validate   []string
	unlabelled []string
	lines      bool
	classes    string
}

func newTrainCommand(app *app) *cobra.Command {
	var opts trainOptions
	cmd := &cobra.Command{
		Use:   "train DATA... -o MODEL",
		Short: "Learn a model from labelled documents",
		Long: `Learn a model from labelled documents.

DATA is a folder or archive with one subfolder a class; a table (CSV, TSV, JSON
Lines, XLSX, Parquet); a fastText file; or a LIBSVM file. It may be compressed.
An earlier model at MODEL is replaced only once the new one is complete.`,
		Example: `  doccls train mail/ -o mail.model
  doccls train tickets.csv --text-column body --label-column queue -o tickets.model
  doccls train few.csv --unlabelled inbox/ -o mail.model
  doccls train few.csv --embed english -o mail.model
  doccls train --classes classes.txt --unlabelled inbox/ --teacher english -o mail.model
  doccls train mail/ --auto --max-size 2MB -o mail.model
  doccls train mail/ --kernel 'norm(words(3))' --c 4 -o trigrams.model`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !opts.part.demo {
				args = app.trainingData()
			}
			if err := takes("DATA...")(cmd, args); err != nil && opts.classes == "" && !opts.part.demo {
				return usageError{err}
			}
			if cmd.Flags().Changed("c") && opts.C == 0 {
				return usagef("--c is 0; it must be above 0")
			}
			return opts.run(cmd.Context(), app, args)
		},
	}
	cmd.Flags().StringVarP(&opts.path, "output", "o", "", "write the model to `MODEL`")
	flags.Declare(cmd.Flags(), "validate", &opts.validate)
	flags.Declare(cmd.Flags(), "unlabelled", &opts.unlabelled)
	flags.Declare(cmd.Flags(), "classes", &opts.classes)
	flags.Declare(cmd.Flags(), "lines", &opts.lines)
	flags.DeclareOptions(cmd.Flags(), "Options", &opts.Options)
	opts.data.register(cmd)
	opts.part.register(cmd)
	flags.DeclareOptions(cmd.Flags(), "Schema", &opts.data.schema, "group-column", "time-column")
	for name, choices := range map[string][]string{"learner": learner.Names(), "loss": learner.Losses()} {
		cmd.Flag(name).Usage += ": " + learner.OneOf(choices) + " (default " + choices[0] + ")"
		completeWith(cmd, name, choices...)
	}
	return cmd
}

func (opts *trainOptions) run(ctx context.Context, app *app, paths []string) error {
	began := time.Now()
	if opts.path == "" {
		return usagef("say where the model goes, with -o MODEL")
	}
	if opts.lines && len(opts.unlabelled) == 0 {
		return usagef("--lines is for --unlabelled DATA; a line of training data needs its label, as in a table or a fastText file")
	}
	if opts.Learner == classifier.Ridge && opts.data.schema.Target == "" {
		return usagef("--learner ridge predicts numbers; name their column with --target-column")
	}
	opts.data.exclude = append(opts.data.exclude, app.waitingFolders(paths)...)
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	opts.Kernel, opts.Threads, opts.Schema = plan.KernelNamed(opts.Kernel), opts.data.options.Threads, opts.data.schema
	opts.checkSchema(app, reader, paths)
	opts.Progress = func(p classifier.Progress) { app.progress(p.Stage, p.Done, p.Total) }
	if len(opts.validate) > 0 {
		opts.Validate = app.readable(app.open(reader, opts.validate...))
	}
	if len(opts.unlabelled) > 0 {
		pile := reader
		pile.Unlabelled, pile.Lines = true, opts.lines
		opts.Unlabelled = app.readable(app.open(pile, opts.unlabelled...))
	}
	if opts.Classes, err = app.readClasses(ctx, reader, opts.classes); err != nil {
		return err
	}
	if err := opts.Check(); err != nil {
		return usageError{err}
	}
	destination, err := app.modelDestination(opts.path, paths, opts.validate, opts.unlabelled, slices.DeleteFunc([]string{opts.classes}, func(path string) bool { return path == "" }))
	if err != nil {
		return err
	}

	docs, err := opts.part.of(ctx, app, reader, paths, opts.Options)
	if err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(tightGC))
		if opts.Memory == 0 {
			docs = collectingLess(docs)
			defer runtime.KeepAlive(make([]byte, ballast))
		}
	}
	model, err := classifier.Train(ctx, docs, opts.Options)
	if err != nil {
		return err
	}
	// Giving the heap back takes as long as saving, and would otherwise follow
	// it, when the process ends.
	go debug.FreeOSMemory()
	screen, err := destination.save(ctx, model)
	if err != nil {
		return err
	}
	return inspect.Training{
		Path: opts.path, Info: model.Info(), Options: opts.Options,
		Skipped: int(app.skipped.Load()), NoLabel: int(app.noLabel.Load()), Filed: int(app.filed.Load()),
		Encodings: app.guessedEncodings(), Took: time.Since(began),
	}.Print(screen)
}

// tightGC suits training, whose heap is a few large arrays with no pointers:
// collecting is cheap, and reusing an array is cheaper than faulting in a new one.
// It also keeps garbage within --memory. A memory limit is no better, and where
// cached kernel rows fill the memory it keeps the collector running.
const tightGC = 25

// ballast is memory that counts as in use but is never touched, so that a small heap
// is not collected for every megabyte.
const ballast = 48 << 20

// collectingLess lets the heap double between collections while docs are read.
// It is then full of pointers, and far below its peak.
func collectingLess(docs iter.Seq2[corpora.Document, error]) iter.Seq2[corpora.Document, error] {
	return func(yield func(corpora.Document, error) bool) {
		defer debug.SetGCPercent(debug.SetGCPercent(100))
		docs(yield)
	}
}
