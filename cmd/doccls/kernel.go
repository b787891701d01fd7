package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// expressionFlags are the flags of the verbs that take an expression as an argument.
type expressionFlags struct {
	maxDepth int
	maxSteps float64
}

func (e *expressionFlags) register(cmd *cobra.Command) {
	flags.Declare(cmd.Flags(), "max-kernel-depth", &e.maxDepth)
	flags.Declare(cmd.Flags(), "max-steps", &e.maxSteps)
}

// parse reads the expression, and warns if it is not positive semi-definite.
func (e *expressionFlags) parse(app *app, expression string) (expr.Node, error) {
	switch {
	case e.maxDepth < 1:
		return nil, usagef("--max-kernel-depth is %d; it must be at least 1", e.maxDepth)
	case !(e.maxSteps > 0):
		return nil, usagef("--max-steps is %v; it must be greater than 0", e.maxSteps)
	}
	node, err := expr.ParseDepth(expression, e.maxDepth)
	if err != nil {
		return nil, usageError{err}
	}
	if !expr.Definite(node) {
		app.warnf("%s", expr.Indefinite)
	}
	return node, nil
}

func newKernelCommand(app *app) *cobra.Command {
	var limits expressionFlags
	cmd := &cobra.Command{
		Use:   "kernel EXPR TEXT_A TEXT_B",
		Short: "Print a kernel's value on two texts",
		Long: `Print a kernel's value on two texts, at full precision.

Kernels on text:   words(1..3)  chars(2..5)  subsequence(3, decay=0.5)
                   mismatch(5, 1, alphabet="acgt")
On numeric rows:   linear
On other kernels:  K + K  2*K  K * K  K^2  norm(K)  poly(K, degree=2, c=1)
                   gaussian(K, sigma=1)  laplacian(K, alpha=1)  exp(K)
                   series(K, a0, a1, ...)  sigmoid(K, a=1, b=0)

For linear, write each row as numbers ("0.5,2") or as in LIBSVM ("1:0.5 2:2").
Kernels that learn from documents (idf, contrast) or read fields need doccls gram.`,
		Example: `  doccls kernel 'words(3)' 'the cat sat on the mat' 'the cat sat down'
  doccls kernel 'norm(subsequence(2, decay=0.5))' cat car
  doccls kernel 'poly(linear, degree=2, c=1)' 1,2 3,4`,
		Args:              takes("EXPR", "TEXT_A", "TEXT_B"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runKernel(cmd.Context(), app, &limits, args[0], args[1:])
		},
	}
	limits.register(cmd)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.Contains(err.Error(), "unknown shorthand flag") {
			return fmt.Errorf("%w; put -- before a text that starts with a minus sign (a kernel's weight is never negative)", err)
		}
		return err
	})
	return cmd
}

func runKernel(ctx context.Context, app *app, limits *expressionFlags, expression string, texts []string) error {
	node, err := limits.parse(app, expression)
	if err != nil {
		return err
	}
	k, err := fitted.New(node, fitted.Limits{Steps: limits.maxSteps})
	if err != nil {
		return usagef("%w, or use doccls gram", err)
	}
	docs := []corpora.Document{{ID: "TEXT_A", Text: texts[0]}, {ID: "TEXT_B", Text: texts[1]}}
	for field, base := range expr.Bases(node) {
		if field != "" {
			return usagef("a text has no field %q; use doccls gram on a table", field)
		}
		for i := 0; i < len(docs) && expr.ReadsVector(base); i++ {
			if docs[i].Vector, err = numericRow(docs[i].Text); err != nil {
				return usagef("%s: linear reads a numeric row, such as 0.5,2 or '1:0.5 2:2'", docs[i].ID)
			}
		}
	}
	points, err := k.Points(ctx, docs, len(docs))
	if err != nil {
		return err
	}
	value, err := k.Pair(ctx, &points[0], &points[1])
	if err != nil {
		return err
	}
	if app.format == output.FormatTable {
		app.printf("%s\n", output.AppendJSONNumber(nil, value))
		return nil
	}
	table := output.NewTable("kernel", "value")
	table.Add(output.Text(node.String()), output.Number(value, ""))
	return table.Write(app.stdout, app.format)
}

// numericRow reads numbers, each with or without "index:" before it.
func numericRow(text string) ([]corpora.Component, error) {
	line := "0"
	for i, item := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		if !strings.Contains(item, ":") {
			item = fmt.Sprintf("%d:%s", i+1, item)
		}
		line += " " + item
	}
	for doc, err := range (corpora.Reader{}).Read(strings.NewReader(line), "row.libsvm") {
		return doc.Vector, err
	}
	return nil, errors.New("no row")
}
