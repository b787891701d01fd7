package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
)

type sortFlags struct {
	into        string
	apply, copy bool
	abstain     abstainFlags
	data        dataFlags
}

func newSortCommand(app *app) *cobra.Command {
	var f sortFlags
	cmd := &cobra.Command{
		Use:   "sort MODEL INBOX --into DIR",
		Short: "File an inbox into one folder a class",
		Long: `Print a plan for filing INBOX into one folder a class, and with --apply carry it
out. Files that the model is unsure of stay. Nothing is overwritten, a sort that
was stopped resumes when run again, and "doccls undo DIR" takes it back.`,
		Example: `  doccls sort mail.model inbox/ --into archive/ --precision 0.95
  doccls sort mail.model inbox/ --into archive/ --precision 0.95 --apply`,
		Args: takes("MODEL", "INBOX"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runSort(cmd.Context(), app, &f, args[0], args[1])
		},
	}
	cmd.Flags().StringVar(&f.into, "into", "", "the folder `DIR` that holds the class folders")
	cmd.Flags().BoolVar(&f.apply, "apply", false, "carry the plan out")
	cmd.Flags().BoolVar(&f.copy, "copy", false, "copy the files, and leave the inbox as it is")
	f.abstain.register(cmd)
	f.data.register(cmd)
	return cmd
}

func runSort(ctx context.Context, app *app, f *sortFlags, modelPath, inboxPath string) (err error) {
	if f.into == "" {
		return usagef("--into is missing: name the folder that is to hold the class folders")
	}
	reader, err := f.data.reader(app)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Whole = true, true
	model, err := classifier.LoadFile(modelPath)
	if err != nil {
		return err
	}
	minConfidence, err := f.abstain.minConfidence(app, model)
	if err != nil {
		return err
	}
	inbox, err := filing.OpenInbox(inboxPath, f.into)
	if err != nil {
		return err
	}

	report := sortReport{app: app, flags: f}
	var target *filing.Target
	if f.apply {
		if target, err = filing.Create(f.into); err != nil {
			return err
		}
		defer func() {
			if err = errors.Join(err, target.Close()); err != nil && filing.Unfinished(f.into) {
				app.notef("The sort is unfinished. Run it again, or take it back: doccls undo %s", output.ShellWord(f.into))
			}
		}()
		moves, err := target.Resume(ctx)
		if err != nil {
			return err
		}
		report.addResumed(moves)
	} else if filing.Unfinished(f.into) {
		app.warnf("the last sort into %s was stopped; --apply will finish it first", f.into)
	}

	results, err := classifyInbox(ctx, app, model, reader, inbox, minConfidence)
	if err != nil {
		return err
	}
	plan := inbox.NewPlan(f.copy)
	for _, r := range results {
		if r.Reason == "" {
			plan.Add(r.ID, r.Label)
		}
	}
	if f.apply {
		if err := target.Apply(ctx, plan); err != nil {
			return err
		}
	}
	report.addResults(inbox, results, plan.Moves)
	return report.write()
}

// classifyInbox answers for each file, by its name in the inbox.
func classifyInbox(ctx context.Context, app *app, model *classifier.Model, reader corpora.Reader,
	inbox *filing.Inbox, minConfidence float64,
) (results []classifier.Result, err error) {
	options := classifier.StreamOptions{Threads: reader.Threads, MinConfidence: minConfidence}
	for result, err := range model.ClassifyAll(ctx, reader.OpenFS(inbox, "."), options) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", inbox.Path("."), err)
		}
		results = append(results, result)
		app.progress("classifying", len(results), 0)
	}
	return results, ctx.Err()
}
