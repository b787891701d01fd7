package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/filter"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/output"
)

type filterOptions struct {
	rule         filter.Rule
	scores       []string // each LABEL=P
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
and a second run passes over those that the same model, flags and rows made.`,
		Example: `  doccls filter mail.model test.jsonl --keep billing --min-confidence 0.8 -o billing.jsonl.gz
  doccls filter mail.model shards/ --drop billing -o kept/ --rest dropped/`,
		Args: takes("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd, app, args[0], args[1:])
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.rule.Keep, "keep", nil, "keep the rows that get this `LABEL` (repeatable)")
	flags.StringArrayVar(&opts.rule.Drop, "drop", nil, "leave out the rows that get this `LABEL` (repeatable)")
	flags.StringArrayVar(&opts.scores, "min-score", nil, "keep the rows whose probability of a class is at least this: `LABEL=P` (repeatable)")
	flags.Var(bound{&opts.rule.MinValue}, "min-value", "keep the rows to which a regression gives at least `X`")
	flags.Var(bound{&opts.rule.MaxValue}, "max-value", "keep the rows to which a regression gives at most `X`")
	flags.StringVarP(&opts.output, "output", "o", "", "write the kept rows to this file or folder `PATH` (default: standard output)")
	flags.StringVar(&opts.rest, "rest", "", "write all other rows to this file or folder `PATH`")
	flags.BoolVar(&opts.lines, "lines", false, "take each line as a document")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	return cmd
}

// A bound is a flag whose number is nil until it is given.
type bound struct{ to **float64 }

func (bound) Type() string { return "X" }

func (b bound) String() string {
	if *b.to == nil {
		return ""
	}
	return fmt.Sprint(**b.to)
}

func (b bound) Set(arg string) error {
	x, err := strconv.ParseFloat(arg, 64)
	if err != nil || math.IsNaN(x) {
		return errors.New("give a number with a decimal point, such as 3.5")
	}
	*b.to = &x
	return nil
}

func (opts *filterOptions) run(cmd *cobra.Command, app *app, modelPath string, paths []string) error {
	if len(opts.rule.Labels())+len(opts.scores) == 0 && !opts.rule.Bounded() {
		return usagef("say which rows you want, with --keep LABEL, --drop LABEL or --min-score LABEL=P, or for a regression --min-value X")
	}
	if low, high := opts.rule.MinValue, opts.rule.MaxValue; low != nil && high != nil && *low > *high {
		return usagef("--min-value is above --max-value, so no row could be kept")
	}
	model, reader, err := opts.data.readerFor(app, modelPath)
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Lines = true, opts.lines
	defer paceCollector()()
	opts.rule.Keep, opts.rule.Drop = asClasses(reader.Expected, opts.rule.Keep), asClasses(reader.Expected, opts.rule.Drop)
	opts.rule.MinScores = map[string]float64{}
	for _, arg := range opts.scores {
		var least classifier.Policy
		if !strings.Contains(arg, "=") {
			return usagef("--min-score is %q; write it as LABEL=P", arg)
		}
		if err := input.SetConfidence(&least, arg); err != nil {
			return usagef("--min-score is %w", err)
		}
		for label, p := range least.LabelConfidence {
			opts.rule.MinScores[reader.Expected.Class(label)] = p
		}
	}
	if err := opts.rule.Check(model.Info()); err != nil {
		return usageError{err}
	}
	decider, err := opts.abstain.decider(app, model, classifier.Policy{Scores: opts.rule.Scored()})
	if err != nil {
		return err
	}
	shards, err := filter.Shards(reader, paths)
	if err != nil {
		return err
	}
	kept := cmp.Or(opts.output, filter.Standard)
	if _, same := outfile.Among(app.stdout.file(), []string{opts.output, opts.rest}); same && (kept == filter.Standard || opts.rest == filter.Standard) {
		return usagef("the kept rows and the rest would go to the same file; give one another name")
	}
	tasks, err := filter.Plan(paths, shards, kept, opts.rest)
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
	if opts.rest != "" && !atomicfile.IsStream(opts.rest) && (kept == filter.Standard) != (opts.rest == filter.Standard) {
		job.Stdout = untilClosed{app.stdout}
	}
	if tasks[0].Shard {
		job.Settings = filterSettings(cmd.Flags(), model)
	}
	counts, err := job.Run(cmd.Context(), tasks)
	if err != nil {
		return err
	}
	if counts.Finished > 0 {
		app.notef("Passed over %s in %s, made of the same rows with the same model and flags.", output.Count(counts.Finished, "finished shard"), kept)
	}
	if app.stdout.err != nil {
		app.notef("Standard output was closed early; the file of the other rows is complete.")
	}
	app.notef("Kept %s of %s; the rest are %s.", output.Thousands(counts.Kept), output.Count(counts.Rows, "row"), output.Thousands(counts.Rest))
	if counts.Unfamiliar > 0 {
		app.notef("Unfamiliar to the model: %s, of which it kept %s.", output.Count(counts.Unfamiliar, "row"), output.Thousands(counts.UnfamiliarKept))
	}
	if toStdout {
		return nil
	}
	return counts.Print(app.screen())
}

// settings returns a hash of all that can change a row's way.
func filterSettings(flags *pflag.FlagSet, model *classifier.Model) string {
	hash := sha256.New() // Writing to it cannot fail.
	_, _ = model.WriteTo(hash)
	_, _ = fmt.Fprintln(hash, release())
	flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"output", "rest", "exclude", "format", "config", "threads", "cache", "no-cache"}, flag.Name) {
			_, _ = fmt.Fprintf(hash, "%s=%q\n", flag.Name, flag.Value)
		}
	})
	return hex.EncodeToString(hash.Sum(nil))
}

// untilClosed drops what a pipe's reader no longer wants, so that the other output is finished.
type untilClosed struct{ io.Writer }

func (u untilClosed) Write(b []byte) (int, error) {
	if n, err := u.Writer.Write(b); !isClosedPipe(err) {
		return n, err
	}
	return len(b), nil
}
