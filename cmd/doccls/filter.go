package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/filter"
	"github.com/doccls/doccls/internal/base/output"
)

type filterOptions struct {
	rule         filter.Rule
	output, rest string
	lines        bool
	abstain      abstainFlags
	data         dataFlags
}

func newFilterCommand(app *app) *cobra.Command {
	var opts filterOptions
	cmd := &cobra.Command{
		Use:   "filter MODEL DATA... --keep LABEL",
		Short: "Keep the rows of a corpus that get a label",
		Long: `Write the rows that get a label, unchanged and in order, in the input's format.

DATA is JSON Lines, CSV, TSV or Parquet, a folder of such shards, or with --lines
any text; - is standard input. An output is compressed if its name ends in .gz or
.zst, and appears only when it is complete. A folder gets a file for each shard,
and a second run passes over the shards that it holds already.`,
		Example: `  doccls filter mail.model test.jsonl --keep billing --min-confidence 0.8 -o billing.jsonl.gz
  doccls filter mail.model shards/ --drop billing -o kept/ --rest dropped/`,
		Args: takes("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1:])
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.rule.Keep, "keep", nil, "keep the rows that get this `LABEL` (repeatable)")
	flags.StringArrayVar(&opts.rule.Drop, "drop", nil, "leave out the rows that get this `LABEL` (repeatable)")
	flags.Func("min-value", "keep the rows to which a regression gives at least `X`", setBound(&opts.rule.MinValue))
	flags.Func("max-value", "keep the rows to which a regression gives at most `X`", setBound(&opts.rule.MaxValue))
	flags.StringVarP(&opts.output, "output", "o", "", "write the kept rows to this file or folder `PATH` (default: standard output)")
	flags.StringVar(&opts.rest, "rest", "", "write all other rows to this file or folder `PATH`")
	flags.BoolVar(&opts.lines, "lines", false, "take each line as a document")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	return cmd
}

// setBound returns the function that parses a flag into bound.
func setBound(bound **float64) func(string) error {
	return func(arg string) error {
		x, err := strconv.ParseFloat(arg, 64)
		if err != nil || math.IsNaN(x) {
			return errors.New("give a number with a decimal point, such as 3.5")
		}
		*bound = &x
		return nil
	}
}

func (opts *filterOptions) run(ctx context.Context, app *app, modelPath string, paths []string) error {
	if len(opts.rule.Keep)+len(opts.rule.Drop) == 0 && !opts.rule.Bounded() {
		return usagef("say which rows you want, with --keep LABEL or --drop LABEL, or for a regression --min-value X")
	}
	if low, high := opts.rule.MinValue, opts.rule.MaxValue; low != nil && high != nil && *low > *high {
		return usagef("--min-value is above --max-value, so no row could be kept")
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Lines = true, opts.lines
	model, err := classifier.LoadFile(modelPath)
	if err != nil {
		return err
	}
	defer paceCollector()()
	reader.Expected = model.Expected()
	opts.rule.Keep, opts.rule.Drop = asClasses(reader.Expected, opts.rule.Keep), asClasses(reader.Expected, opts.rule.Drop)
	if err := opts.rule.Check(model.Info()); err != nil {
		return usageError{err}
	}
	decider, err := opts.abstain.decider(app, model, classifier.Policy{})
	if err != nil {
		return err
	}
	shards, err := filter.Shards(reader, paths)
	if err != nil {
		return err
	}
	kept := cmp.Or(opts.output, filter.Standard)
	tasks, err := filter.Plan(paths, shards, kept, opts.rest, modelPath)
	if err != nil {
		return usageError{err}
	}

	toStdout := slices.ContainsFunc([]string{kept, opts.rest}, filter.IsStream)
	job := filter.Job{
		Decider: decider, Rule: opts.rule, Reader: reader, Inputs: app.inputs, Stdout: app.stdout, Skipped: app.skip,
		Progress: func(rows int) {
			if !toStdout || app.stdout.columns == 0 {
				app.progress("filtering", rows, 0)
			}
		},
	}
	counts, err := job.Run(ctx, tasks)
	if err != nil {
		return err
	}
	if counts.Finished > 0 {
		app.notef("Passed over %s in %s; remove a shard there to have it filtered again.", output.Count(counts.Finished, "finished shard"), kept)
	}
	app.notef("Kept %s of %s; the rest are %s.", output.Thousands(counts.Kept), output.Count(counts.Rows, "row"), output.Thousands(counts.Rest))
	if toStdout {
		return nil
	}
	return app.screen().Filtering(counts)
}
