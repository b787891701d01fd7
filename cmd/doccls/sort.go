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

type sortOptions struct {
	into        string
	apply, copy bool
	abstain     abstainFlags
	data        dataFlags
}

func newSortCommand(app *app) *cobra.Command {
	var opts sortOptions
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
			return opts.run(cmd.Context(), app, args[0], args[1])
		},
	}
	cmd.Flags().StringVar(&opts.into, "into", "", "the folder `DIR` that holds the class folders")
	cmd.Flags().BoolVar(&opts.apply, "apply", false, "carry the plan out")
	cmd.Flags().BoolVar(&opts.copy, "copy", false, "copy the files, and leave the inbox as it is")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	return cmd
}

func (opts *sortOptions) run(ctx context.Context, app *app, modelPath, inboxPath string) (err error) {
	if opts.into == "" {
		return usagef("--into is missing: name the folder that is to hold the class folders")
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Whole = true, true
	model, err := classifier.LoadFile(modelPath)
	if err != nil {
		return err
	}
	decider, err := opts.abstain.decider(app, model, classifier.Policy{})
	if err != nil {
		return err
	}
	inbox, err := filing.OpenInbox(inboxPath, opts.into)
	if err != nil {
		return err
	}

	var outcomes []filing.Outcome
	var target *filing.Target
	if opts.apply {
		target, err = filing.Create(opts.into)
		if err != nil {
			return err
		}
		defer func() {
			err = errors.Join(err, target.Close())
			if err != nil && filing.Unfinished(opts.into) {
				app.notef("The sort is unfinished. Run it again, or take it back: doccls undo %s", output.ShellWord(opts.into))
			}
		}()
		moves, err := target.Resume(ctx)
		if err != nil {
			return err
		}
		for _, m := range moves {
			if m.Err != nil { // It is still in the inbox, and so in the new plan.
				app.warnf("%s was left out of the stopped sort: %v", m.From, m.Err)
				continue
			}
			outcomes = append(outcomes, filing.Resumed(m))
		}
	} else if filing.Unfinished(opts.into) {
		app.warnf("the last sort into %s was stopped; --apply will finish it first", opts.into)
	}

	results, err := classifyInbox(ctx, app, decider, reader, inbox)
	if err != nil {
		return err
	}
	plan := inbox.NewPlan(opts.copy)
	for _, r := range results {
		if r.Reason == "" {
			plan.Add(r.ID, r.Label)
		}
	}
	if opts.apply {
		if err := target.Apply(ctx, plan); err != nil {
			return err
		}
	}
	outcomes = append(outcomes, filing.Outcomes(inbox, results, plan.Moves, opts.verb("move", "copy"))...)
	return opts.report(app, outcomes)
}

func (opts *sortOptions) verb(moving, copying string) string {
	if opts.copy {
		return copying
	}
	return moving
}

// report writes the outcomes, and sums them up on standard error.
func (opts *sortOptions) report(app *app, outcomes []filing.Outcome) error {
	filed, doubtful := 0, 0
	for _, o := range outcomes {
		if o.Err != nil {
			app.skip(fmt.Errorf("%s: %w", o.ID, o.Err))
		}
		if o.Destination == nil {
			continue
		}
		filed++
		if o.Confidence != nil && *o.Confidence < 0.5 {
			doubtful++
		}
	}
	if err := app.screen().Filing(outcomes); err != nil {
		return err
	}
	if doubtful > 0 && !opts.abstain.given() && !opts.apply {
		app.warnf("for %s the label is more likely wrong than right; --min-confidence 0.8 leaves unsure files in the inbox",
			output.Count(doubtful, "file"))
	}
	verb, files, left := opts.verb("move", "copy"), output.Count(filed, "file"), len(outcomes)-filed
	switch {
	case len(outcomes) == 0:
		app.notef("Nothing to %s: the inbox has no files, apart from hidden or filed ones.", verb)
	case filed == 0:
		app.notef("Nothing to %s among %s.", verb, output.Count(left, "file"))
	case opts.apply:
		app.notef("%s %s and left %d. To take it back: doccls undo %s", opts.verb("Moved", "Copied"), files, left, output.ShellWord(opts.into))
	default:
		app.notef("This would %s %s and leave %d. Nothing has changed: add --apply to carry it out.", verb, files, left)
	}
	return nil
}

// classifyInbox answers for each file, by its name in the inbox.
func classifyInbox(ctx context.Context, app *app, decider *classifier.Decider, reader corpora.Reader,
	inbox *filing.Inbox,
) (results []classifier.Result, err error) {
	for decision, err := range decider.DecideAll(ctx, reader.OpenFS(inbox, "."), reader.Threads) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", inbox.Path("."), err)
		}
		results = append(results, decision.Result)
		app.progress("classifying", len(results), 0)
	}
	return results, ctx.Err()
}
