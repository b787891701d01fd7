package main

import (
	"context"
	"iter"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/train/learner"
)

type trainOptions struct {
	classifier.Options
	data       dataFlags
	path       string
	validate   []string
	unlabelled []string
	lines      bool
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
  doccls train mail/ --auto --max-size 2MB -o mail.model
  doccls train mail/ --kernel 'norm(words(3))' --c 4 -o trigrams.model`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = app.trainingData()
			}
			if err := takes("DATA...")(cmd, args); err != nil {
				return usageError{err}
			}
			if cmd.Flags().Changed("c") && opts.C == 0 {
				return usagef("--c is 0; it must be above 0")
			}
			return opts.run(cmd.Context(), app, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.path, "output", "o", "", "write the model to `MODEL`")
	flags.BoolVar(&opts.Auto, "auto", false, "search for the best kernel and C, and print the winning flags")
	flags.BoolVar(&opts.Balanced, "balanced", false, balancedUsage)
	flags.StringArrayVar(&opts.validate, "validate", nil, "calibrate confidence on this `DATA`, not on held-out training documents")
	flags.StringArrayVar(&opts.unlabelled, "unlabelled", nil, "also learn from the text of this `DATA`; labels in it are ignored")
	flags.BoolVar(&opts.lines, "lines", false, "take each line of the --unlabelled DATA as a document")
	flags.Var((*bytesize.Size)(&opts.MaxSize), "max-size", "prune the model to fit this size, such as 2MB")
	flags.StringVar(&opts.Kernel, "kernel", "", "kernel `EXPR`, such as 'norm(words(1..3))' (default: chosen from the data)")
	flags.StringVar((*string)(&opts.Learner), "learner", "", "`NAME` of the learner: "+choices(learner.Names()))
	flags.StringVar((*string)(&opts.Loss), "loss", "", "`NAME` of the SVM's loss: "+choices(learner.Losses()))
	flags.Float64Var(&opts.C, "c", 0, "the SVM's cost `X` of a margin error (default: chosen with the kernel; 1 with --kernel)")
	flags.Float64Var(&opts.Tolerance, "tolerance", 0, "stop the SVM when its optimality conditions hold to within `X`")
	flags.IntVar(&opts.Epochs, "epochs", 0, "stop the perceptron after `N` passes")
	flags.IntVar(&opts.Budget, "budget", 0, "let the perceptron store at most `N` documents")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed `N` of the hold-out and of the solver's order")
	flags.Var((*bytesize.Size)(&opts.Memory), "memory", "train in about this much memory, such as 1GB")
	flags.IntVar(&opts.MaxClasses, "max-classes", 100_000, "refuse data with more than `N` classes")
	flags.IntVar(&opts.MaxKernelDepth, "max-kernel-depth", 64, "refuse a kernel nested more than `N` deep")
	flags.Float64Var(&opts.MaxSteps, "max-steps", 1e12, "refuse a subsequence or mismatch kernel that needs more than `N` steps")
	opts.data.register(cmd)
	completeWith(cmd, "learner", learner.Names()...)
	completeWith(cmd, "loss", learner.Losses()...)
	return cmd
}

const balancedUsage = "aim at macro-F1, where small classes count as much as large ones"

// choices words a flag's values, of which the first is the default.
func choices(names []string) string { return learner.OneOf(names) + " (default " + names[0] + ")" }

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
	opts.Threads, opts.Schema = opts.data.threads, opts.data.schema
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
	if err := opts.Check(); err != nil {
		return usageError{err}
	}
	destination, err := app.modelDestination(opts.path)
	if err != nil {
		return err
	}

	docs := app.readable(app.open(reader, paths...))
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(tightGC))
		if opts.Memory == 0 {
			docs = collectingLess(docs)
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
	return screen.Training(render.Training{
		Path: opts.path, Info: model.Info(), Outlook: model.Outlook(), Options: opts.Options,
		Skipped: int(app.skipped.Load()), Encodings: app.guessedEncodings(), Took: time.Since(began),
	})
}

// tightGC suits training, whose heap is a few large arrays with no pointers:
// collecting is cheap, and reusing an array is cheaper than faulting in a new one.
// It also keeps garbage within --memory. A memory limit is no better, and where
// cached kernel rows fill the memory it keeps the collector running.
const tightGC = 25

// collectingLess lets the heap double between collections while docs are read.
// It is then full of pointers, and far below its peak.
func collectingLess(docs iter.Seq2[corpora.Document, error]) iter.Seq2[corpora.Document, error] {
	return func(yield func(corpora.Document, error) bool) {
		defer debug.SetGCPercent(debug.SetGCPercent(100))
		docs(yield)
	}
}
