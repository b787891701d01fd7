package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/answers"
	"github.com/doccls/doccls/internal/app/input"
)

type suggestOptions struct {
	data   dataFlags
	except []string
	lines  bool
	top    int
}

func newSuggestCommand(app *app) *cobra.Command {
	var opts suggestOptions
	cmd := &cobra.Command{
		Use:   "suggest MODEL DATA...",
		Short: "List the documents whose labels would teach most",
		Long: `List the documents whose labels would teach most: those with the smallest
margin between their two best classes. Near copies are left out.

Each row has the fields of classify, and the text. Labels in DATA are ignored.`,
		Example: `  doccls suggest mail.model inbox/ --top 10
  doccls suggest mail.model pile.jsonl --except labelled.csv --top 100 --format csv > next.csv`,
		Args: takes("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1:])
		},
	}
	cmd.Flags().IntVar(&opts.top, "top", 20, "list `N` documents")
	cmd.Flags().StringArrayVar(&opts.except, "except", nil, "leave out the documents of this `DATA`, which is labelled already")
	cmd.Flags().BoolVar(&opts.lines, "lines", false, "take each line of DATA, and of a plain text in --except, as a document")
	opts.data.register(cmd)
	return cmd
}

func (opts *suggestOptions) run(ctx context.Context, app *app, modelPath string, paths []string) error {
	if opts.top < 1 {
		return usagef("--top is %d; it must be at least 1", opts.top)
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	model, err := loadClasses(modelPath, "suggest")
	if err != nil {
		return err
	}
	reader.Expected, reader.Lines = model.Expected(), opts.lines
	labelled, err := app.collect(ctx, app.inputs.Any(reader, opts.except...))
	if err != nil {
		return err
	}
	reader.Unlabelled = true
	pile := app.inputs.RowsOrWhole(reader, input.IsSpreadsheet, paths...)
	suggestions, err := classifier.Suggest(ctx, model, pile, classifier.SuggestOptions{
		Top: opts.top, Except: labelled, Threads: opts.data.options.Threads, Skipped: app.skip,
	})
	if err != nil {
		return err
	}
	if len(suggestions) == 0 {
		app.warnf("there is no document left to suggest")
	}
	return answers.PrintSuggestions(app.screen(), model, suggestions)
}
