package main

import (
	"context"
	"iter"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/answers"
	"github.com/doccls/doccls/internal/app/input"
)

type classifyOptions struct {
	data    dataFlags
	abstain abstainFlags
	lines   bool
	columns answers.Columns
}

func newClassifyCommand(app *app) *cobra.Command {
	var opts classifyOptions
	cmd := &cobra.Command{
		Use:   "classify MODEL [PATH...]",
		Short: "Give each document a label and a confidence",
		Long: `Give each document a label and a confidence, one row an input, in input order.

A document that is unlike the training ones is marked as unfamiliar, and with
--min-confidence or --precision it gets no answer.

PATH is a file, a folder, an archive or a table. With - or no PATH, standard
input is read. Answers are flushed whenever input pauses, so with --lines
another program can keep doccls running and talk to it.`,
		Example: `  doccls classify mail.model inbox/
  doccls classify mail.model tickets.csv --text-column body --keep-columns queue --score billing --format csv
  doccls classify mail.model inbox/ --min-confidence 0.8 --top 3
  echo 'Where is my parcel?' | doccls classify mail.model --lines --format json`,
		Args: takes("MODEL", "[PATH...]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1:])
		},
	}
	cmd.Flags().BoolVar(&opts.lines, "lines", false, "take each line as a document")
	cmd.Flags().IntVar(&opts.columns.Top, "top", 0, "also list the `K` most probable classes")
	cmd.Flags().StringArrayVar(&opts.columns.Scores, "score", nil, "add the probability of `LABEL`, as score_LABEL (repeatable)")
	cmd.Flags().StringVar(&opts.columns.ID, "id-column", "", "take the id from the column `NAME` (default id)")
	cmd.Flags().StringSliceVar(&opts.columns.Keep, "keep-columns", nil, "copy these columns: `NAMES` with commas, or all; NEW=NAME renames one")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	return cmd
}

func (opts *classifyOptions) run(ctx context.Context, app *app, modelPath string, paths []string) error {
	if opts.columns.Top < 0 {
		return usagef("--top is %d; it cannot be negative", opts.columns.Top)
	}
	model, reader, err := opts.data.readerFor(app, modelPath)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Lines, reader.Cells = true, opts.lines, opts.columns.NeedCells()
	fromStdin := len(paths) == 0 || slices.Contains(paths, "-")
	defer paceCollector()()
	opts.columns.Scores = asClasses(reader.Expected, opts.columns.Scores)
	decider, err := opts.abstain.decider(app, model, classifier.Policy{Top: opts.columns.Top, Scores: opts.columns.Scores})
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{"-"}
		if err := app.checkStdout("-"); err != nil {
			return err
		}
		if file, ok := app.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			app.notef("Reading standard input; Ctrl-D ends it.")
		}
	}

	rows, err := answers.NewWriter(app.screen(), model.Info(), opts.columns)
	if err != nil {
		return usagef("--keep-columns: %w", err)
	}
	reader.Columns = rows.Sources()
	showsProgress := app.stderr.columns > 0 && app.stdout.columns == 0 && !fromStdin
	done := 0
	docs := pacingLong(app.inputs.RowsOrWhole(reader, input.IsSpreadsheet, paths...))
	var result classifier.Decision // One serves all rows, or each would be garbage.
	for result, err = range decider.DecideAll(ctx, docs, opts.data.options.Threads) {
		if err == nil {
			err = rows.Write(&result)
		}
		if err != nil {
			_ = rows.Flush() // The answers so far still stand.
			return err
		}
		if result.Err != nil {
			if app.stdout.columns > 0 {
				_ = rows.Flush() // The cause belongs under its row. Close reports a failure.
			}
			app.skip(result.Err)
		}
		if done++; showsProgress && result.Last {
			app.progress("classifying", done, 0)
		}
	}
	if done == 0 {
		app.warnf("there were no documents to classify")
	}
	return rows.Close()
}

// In a stream, garbage gets this room in bytes, but at least this share of the heap in percent.
const garbageRoom, leastGarbage = 12 << 20, 25

// paceCollector tunes the garbage collector for a stream, once the model is
// loaded. The room for garbage would grow with the model: too little for a small
// one, and for a large one more than saves any time.
func paceCollector() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	before := debug.SetGCPercent(int(min(max(100*garbageRoom/heap.HeapAlloc, leastGarbage), 200)))
	return func() { debug.SetGCPercent(before) }
}

// pacingLong goes with paceCollector: a long document and its counts make as large a heap as a large model.
func pacingLong(docs iter.Seq2[corpora.Document, error]) iter.Seq2[corpora.Document, error] {
	return func(yield func(corpora.Document, error) bool) {
		docs(func(doc corpora.Document, err error) bool {
			if len(doc.Text) > garbageRoom && os.Getenv("GOGC") == "" {
				debug.SetGCPercent(leastGarbage)
			}
			return yield(doc, err)
		})
	}
}
