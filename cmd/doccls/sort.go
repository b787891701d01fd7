package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/app/flags"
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
out. Files that the model is unsure of stay, and so do those that are unlike its
training documents. Nothing is overwritten, a sort that was stopped resumes when
run again, and "doccls undo DIR" takes it back.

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
	flags.Declare(cmd.Flags(), "into", &opts.Into)
	flags.Declare(cmd.Flags(), "apply", &opts.Apply)
	flags.Declare(cmd.Flags(), "copy", &opts.Copy)
	flags.Declare(cmd.Flags(), "unsure-into", &opts.UnsureInto)
	flags.Declare(cmd.Flags(), "duplicates", &opts.duplicates)
	flags.Declare(cmd.Flags(), "watch", &opts.watch)
	flags.Declare(cmd.Flags(), "settle", &opts.pace.Settle)
	flags.Declare(cmd.Flags(), "poll", &opts.pace.Poll)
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
	opts.IntoWasLearned = slices.ContainsFunc(app.config.Data, func(d config.Data) bool {
		return slices.ContainsFunc(d.Train, func(path string) bool { return filepath.Clean(path) == filepath.Clean(opts.Into) })
	})
	opts.Warn = func(err error) { app.warnf("%v", err) }
	if opts.UnsureInto != "" && !opts.abstain.given() {
		app.warnf("without --min-confidence or --precision, --unsure-into takes only files that are unfamiliar, or have nothing in them that the model knows")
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
	decider, err := opts.abstain.decider(app, model, classifier.Policy{OnlyFamiliar: true})
	if err != nil {
		return filing.Judge{}, err
	}
	reader.Expected = model.Expected()
	answer := func(ctx context.Context, inbox fs.FS) (results []classifier.Decision, err error) {
		for decision, err := range decider.DecideAll(ctx, reader.OpenFS(inbox, "."), reader.Threads) {
			if err != nil {
				return nil, err
			}
			if _, named := decision.Document.Field(corpora.NameField); named && decision.Reason == classifier.Empty {
				decision.Reason = classifier.NoEvidence // It is a scan with a stock name, and wants a look.
			}
			decision.Document = corpora.Document{} // A large inbox need not fit in memory.
			results = append(results, decision)
			app.progress("classifying", len(results), 0)
		}
		return results, ctx.Err()
	}
	return filing.Judge{Folders: filing.NewFolders(model.Info().Labels, reader.Expected.Depth > 1), Guesses: true, Answer: answer}, nil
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
	if err := filing.Print(app.screen(), outcomes, filing.PrintOptions{Duplicates: opts.DuplicatesStay}); err != nil {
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
