package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

type sortOptions struct {
	filing.Job
	duplicates string
	watch      bool
	pace       filing.Watch
	abstain    abstainFlags
	data       dataFlags
}

func newSortCommand(app *app) *cobra.Command {
	var opts sortOptions
	cmd := &cobra.Command{
		Use:   "sort MODEL INBOX --into DIR",
		Short: "File an inbox into one folder a class",
		Long: `Print a plan for filing INBOX into one folder a class, and with --apply carry it
out. Files that the model is unsure of stay. Nothing is overwritten, a sort that
was stopped resumes when run again, and "doccls undo DIR" takes it back.

With --config, the keys "output" and "inbox" stand for MODEL and INBOX.`,
		Example: `  doccls sort mail.model inbox/ --into archive/ --precision 0.95
  doccls sort mail.model inbox/ --into archive/ --precision 0.95 --apply
  doccls sort --config archive.yaml --apply --watch`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args = app.modelAndInbox(args)
			if err := takes("MODEL", "INBOX")(cmd, args); err != nil {
				return usageError{err}
			}
			opts.Inbox = args[1]
			return opts.run(cmd.Context(), app, args[0])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Into, "into", "", "the folder `DIR` that holds the class folders")
	flags.BoolVar(&opts.Apply, "apply", false, "carry the plan out")
	flags.BoolVar(&opts.Copy, "copy", false, "copy the files, and leave the inbox as it is")
	flags.StringVar(&opts.UnsureInto, "unsure-into", "", "put the files that the model is unsure of into `DIR`, for review")
	flags.StringVar(&opts.duplicates, "duplicates", "",
		"`WHAT` a file does whose bytes are in the archive: stay, or file with a warning (default file; stay with --watch)")
	flags.BoolVar(&opts.watch, "watch", false, "keep running, and sort files as they arrive")
	flags.DurationVar(&opts.pace.Settle, "settle", 5*time.Second, "with --watch, sort a file once it has not changed for this `TIME`")
	flags.DurationVar(&opts.pace.Poll, "poll", 10*time.Second, "with --watch, also look at the inbox and the model every `TIME`")
	completeWith(cmd, "duplicates", "stay", "file")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	return cmd
}

func (opts *sortOptions) check() error {
	switch {
	case opts.Into == "":
		return usagef("--into is missing: name the folder that is to hold the class folders")
	case opts.duplicates != "" && opts.duplicates != "stay" && opts.duplicates != "file":
		return usagef("--duplicates is %q; it must be stay or file", opts.duplicates)
	case opts.pace.Settle <= 0 || opts.pace.Poll <= 0:
		return usagef("--settle and --poll must be positive")
	}
	return nil
}

func (opts *sortOptions) run(ctx context.Context, app *app, modelPath string) error {
	if err := opts.check(); err != nil {
		return err
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Whole = true, true
	opts.DuplicatesStay = opts.duplicates == "stay" || opts.duplicates == "" && opts.watch
	opts.Warn = func(err error) { app.warnf("%v", err) }
	if opts.UnsureInto != "" && !opts.abstain.given() {
		app.warnf("without --min-confidence or --precision, --unsure-into takes only files with nothing in them that the model knows")
	}
	if opts.watch {
		err = opts.keepSorted(ctx, app, reader, modelPath)
	} else {
		err = opts.sortOnce(ctx, app, reader, modelPath)
	}
	if err != nil && opts.Apply && !errors.Is(err, filing.ErrBusy) && filing.Unfinished(opts.Into) {
		app.notef("The sort is unfinished. Run it again, or take it back: doccls undo %s", output.ShellWord(opts.Into))
	}
	return err
}

// judge loads a model, to answer for each file by its name in the inbox.
func (opts *sortOptions) judge(app *app, reader corpora.Reader, modelPath string) (filing.Judge, error) {
	model, err := loadClasses(modelPath, "sort")
	if err != nil {
		return filing.Judge{}, err
	}
	decider, err := opts.abstain.decider(app, model, classifier.Policy{})
	if err != nil {
		return filing.Judge{}, err
	}
	reader.Expected = model.Expected()
	answer := func(ctx context.Context, inbox fs.FS) (results []classifier.Result, err error) {
		for decision, err := range decider.DecideAll(ctx, reader.OpenFS(inbox, "."), reader.Threads) {
			if err != nil {
				return nil, err
			}
			results = append(results, decision.Result)
			app.progress("classifying", len(results), 0)
		}
		return results, ctx.Err()
	}
	return filing.Judge{Folders: filing.NewFolders(model.Info().Labels, reader.Expected.Depth > 1), Answer: answer}, nil
}

func (opts *sortOptions) sortOnce(ctx context.Context, app *app, reader corpora.Reader, modelPath string) error {
	judge, err := opts.judge(app, reader, modelPath)
	if err != nil {
		return err
	}
	outcomes, err := opts.Sort(ctx, judge)
	if err != nil {
		return err
	}
	warnOfOutcomes(app, outcomes)
	if err := app.screen().Filing(outcomes, render.FilingOptions{Duplicates: opts.DuplicatesStay}); err != nil {
		return err
	}
	opts.sumUp(app, outcomes)
	return nil
}

// warnOfOutcomes names the files that failed, and those that are filed twice.
func warnOfOutcomes(app *app, outcomes []filing.Outcome) {
	for _, o := range outcomes {
		if o.Err != nil {
			app.skip(fmt.Errorf("%s: %w", o.ID, o.Err))
		}
		if o.Destination != nil && o.DuplicateOf != "" {
			app.warnf("%s is a duplicate of %s; --duplicates stay would leave it in the inbox", o.ID, o.DuplicateOf)
		}
	}
}

func (opts *sortOptions) sumUp(app *app, outcomes []filing.Outcome) {
	filed, unsure, doubtful := 0, 0, 0
	for _, o := range outcomes {
		if o.Destination == nil {
			continue
		}
		filed++
		if o.Reason != "" {
			unsure++
		} else if o.Confidence != nil && *o.Confidence < 0.5 {
			doubtful++
		}
	}
	if doubtful > 0 && !opts.abstain.given() && !opts.Apply {
		app.warnf("for %s the label is more likely wrong than right; --min-confidence 0.8 leaves unsure files in the inbox",
			output.Count(doubtful, "file"))
	}
	verb, done := "move", "Moved"
	if opts.Copy {
		verb, done = "copy", "Copied"
	}
	files, left := output.Count(filed, "file"), len(outcomes)-filed
	if unsure > 0 {
		files += fmt.Sprintf(" (%s for review)", output.Thousands(unsure))
	}
	switch {
	case len(outcomes) == 0:
		app.notef("Nothing to %s: the inbox has no files, apart from hidden or filed ones.", verb)
	case filed == 0:
		app.notef("Nothing to %s among %s.", verb, output.Count(left, "file"))
	case opts.Apply:
		app.notef("%s %s and left %d. To take it back: doccls undo %s", done, files, left, output.ShellWord(opts.Into))
	default:
		app.notef("This would %s %s and leave %d. Nothing has changed: add --apply to carry it out.", verb, files, left)
	}
}
