package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/audit"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/plan"
)

type auditOptions struct {
	data       dataFlags
	against    string
	kernel     string
	similarity float64
	folds, top int
	seed       uint64
	copiesOnly bool
}

func newAuditCommand(app *app) *cobra.Command {
	var o auditOptions
	cmd := &cobra.Command{
		Use:   "audit DATA...",
		Short: "Find wrong labels, duplicates, and leaks between two sets",
		Long: `List the documents that are probably in the wrong class, as judged by models
that did not see them, and those that repeat another exactly or nearly. With
--against, also list the documents that the two sets have in common, which make
a test look better than it is. Nothing is changed.`,
		Example: `  doccls audit mail/
  doccls audit train.csv --against test.csv --format csv > findings.csv`,
		Args: takes("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), app, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.against, "against", "", "other `DATA` to look for leaks in; it needs no labels")
	flags.Float64Var(&o.similarity, "similarity", 0.8, "the `SHARE` of their word trigrams that near duplicates have in common")
	flags.BoolVar(&o.copiesOnly, "copies-only", false, "leave the labels unchecked; DATA then needs none")
	flags.StringVar(&o.kernel, "kernel", "", "judge labels with the kernel `EXPR` (default: as train chooses)")
	flags.IntVar(&o.folds, "folds", audit.DefaultFolds, "judge labels with `N` models, each trained on all but one Nth")
	flags.Uint64Var(&o.seed, "seed", 0, "`N` chooses the folds")
	flags.IntVar(&o.top, "top", 20, "show `N` findings of each kind in a table, or all for 0")
	o.data.register(cmd)
	return cmd
}

func (o *auditOptions) check(paths []string) error {
	switch {
	case !(o.similarity > 0 && o.similarity <= 1):
		return usagef("--similarity is %v; it must be above 0 and at most 1", o.similarity)
	case o.data.schema.Target != "" && !o.copiesOnly:
		return usagef("audit checks labels, and --target-column names numbers; add --copies-only to look for duplicates alone")
	case o.folds < 2:
		return usagef("--folds is %d; it must be at least 2", o.folds)
	case o.top < 0:
		return usagef("--top is %d; it cannot be negative", o.top)
	case slices.Contains(paths, o.against):
		return usagef("--against names DATA itself; duplicates within it are found without that")
	case plan.KernelNamed(o.kernel) != "":
		if _, err := expr.Parse(o.kernel); err != nil {
			return usageError{err}
		}
	}
	return nil
}

func (o *auditOptions) run(ctx context.Context, app *app, paths []string) error {
	if err := o.check(paths); err != nil {
		return err
	}
	reader, err := o.data.reader(app)
	if err != nil {
		return err
	}
	reader.Unlabelled = o.copiesOnly
	docs, err := app.collect(ctx, app.open(reader, paths...))
	if err != nil {
		return err
	}
	if len(paths) > 1 {
		for i := range docs {
			docs[i].Key = docs[i].ID // A key does not tell which path it is from.
		}
	}
	var other []corpora.Document
	if reader.Unlabelled = true; o.against != "" {
		if other, err = app.collect(ctx, app.open(reader, o.against)); err != nil {
			return err
		}
		if len(other) == 0 {
			return fmt.Errorf("%s: no documents", o.against)
		}
	}
	if len(docs) == 0 {
		return fmt.Errorf("%s: no documents", strings.Join(paths, ", "))
	}
	app.progress("finding copies", 0, 0)
	repeats, err := copies.Find(ctx, docs, other, o.similarity, o.data.options.Threads)
	if err != nil {
		return err
	}
	report := audit.NewReport(docs, other, repeats)
	report.NoLabel = int(app.noLabel.Load())
	if !o.copiesOnly {
		recipe := plan.Recipe{Kernel: plan.KernelNamed(o.kernel), Schema: o.data.schema, Seed: o.seed, Threads: o.data.options.Threads}
		labels, err := audit.CheckLabels(ctx, docs, o.folds, recipe, func(done, total int) { app.progress("checking labels", done, total) })
		if err != nil {
			return err
		}
		if len(labels.Unjudged) > 0 {
			app.warnf("too few documents to check the labels of: %s", output.Excerpt(strings.Join(labels.Unjudged, ", "), 300))
		}
		if !labels.Converged {
			app.warnf("training did not converge, so the suspects are less certain")
		}
		report.AddSuspects(docs, labels.Suspects)
	}
	return report.Print(app.screen(), o.top)
}
