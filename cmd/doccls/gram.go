package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/matrix"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/kernel/gram"
	"github.com/doccls/doccls/sparsekernel"
)

// A gramFormat is an output format, or libsvm.
type gramFormat output.Format

const formatLIBSVM = gramFormat(matrix.FormatLIBSVM)

func (f *gramFormat) String() string { return string(*f) }
func (*gramFormat) Type() string     { return "FORMAT" }

func (f *gramFormat) Set(name string) error {
	if !slices.Contains(gramFormats, name) {
		return errors.New("choose table, json, csv or libsvm")
	}
	*f = gramFormat(name)
	return nil
}

var gramFormats = []string{"table", "json", "csv", "libsvm"}

type gramOptions struct {
	data                     dataFlags
	expression               expressionFlags
	format                   gramFormat
	against                  []string
	eigenvalues, coordinates bool
	memory                   bytesize.Size
}

func newGramCommand(app *app) *cobra.Command {
	o := gramOptions{format: "table", memory: fitted.DefaultMemory}
	cmd := &cobra.Command{
		Use:   "gram EXPR DATA...",
		Short: "Print a kernel's values between all documents",
		Long: `Print the Gram matrix: a kernel's value on each pair of documents.

The table and JSON forms also give its least eigenvalue, and say whether it is
positive semi-definite. With --against, the rows are DATA and the columns are
the training data, to which idf, contrast and alphabets are then fitted.

--format libsvm is for svm-train -t 4. Classes that are not whole numbers are
numbered from 1 in byte order. "doccls kernel --help" lists the kernels.`,
		Example: `  doccls gram 'norm(words(1..2))' inbox/
  doccls gram 'norm(chars(4))' train.jsonl --format libsvm > train.gram
  doccls gram 'norm(chars(4))' test.jsonl --against train.jsonl --format libsvm > test.gram
  doccls gram 'gaussian(linear, sigma=2)' points.libsvm --coordinates --format csv`,
		Args: takes("EXPR", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), app, args[0], args[1:]) },
	}
	flags := cmd.Flags()
	flags.Var(&o.format, "format", "write results as table, json, csv or libsvm")
	completeWith(cmd, "format", gramFormats...)
	flags.StringArrayVar(&o.against, "against", nil, "take the columns from this training `DATA`")
	flags.BoolVar(&o.eigenvalues, "eigenvalues", false, "print all eigenvalues, least first")
	flags.BoolVar(&o.coordinates, "coordinates", false, "print each document as a vector, such that the inner products are the matrix")
	flags.Var(&o.memory, "memory", "refuse work that needs more memory")
	o.expression.register(cmd)
	o.data.register(cmd)
	return cmd
}

func (o *gramOptions) check() error {
	switch {
	case len(o.against) > 0 && (o.eigenvalues || o.coordinates):
		return usagef("eigenvalues and coordinates belong to a square matrix; leave out --against")
	case o.eigenvalues && o.coordinates && o.format != "json":
		return usagef("only --format json holds both --eigenvalues and --coordinates")
	case o.eigenvalues && o.format == formatLIBSVM:
		return usagef("LIBSVM's format has no place for eigenvalues; choose table, json or csv")
	}
	return nil
}

func (o *gramOptions) run(ctx context.Context, app *app, expression string, paths []string) error {
	if err := o.check(); err != nil {
		return err
	}
	if _, err := o.expression.parse(app, expression); err != nil {
		return err
	}
	parsed, err := sparsekernel.ParseDepth(expression, o.expression.maxDepth)
	if err != nil {
		return err
	}
	reader, err := o.data.reader(app)
	if err != nil {
		return err
	}
	result := matrix.Gram{Against: len(o.against) > 0, ListEigenvalues: o.eigenvalues}
	result.Rows, err = app.collect(ctx, app.inputs.Any(reader, paths...))
	if err != nil {
		return err
	}
	result.Columns = result.Rows
	if len(o.against) > 0 {
		result.Columns, err = app.collect(ctx, app.inputs.Any(reader, o.against...))
		if err != nil {
			return err
		}
	}
	if len(result.Rows) == 0 || len(result.Columns) == 0 {
		return errors.New("there are no documents to compare")
	}
	if err := o.compute(ctx, app, parsed, &result); err != nil {
		return err
	}
	if o.format == formatLIBSVM {
		names, _ := fitted.Classes(result.Columns)
		result.AppendLabel = newRowLabels(app, names).append
	}
	return result.Print(ctx, render.Screen{W: app.stdout, Format: output.Format(o.format)})
}

func (o *gramOptions) compute(ctx context.Context, app *app, parsed sparsekernel.Expression, r *matrix.Gram) error {
	opts := sparsekernel.Options{Threads: o.data.options.Threads, Memory: int64(o.memory), MaxSteps: o.expression.maxSteps}
	opts.Progress = func(done, total int) { app.progress("comparing", done, total) }
	limits := fitted.Limits{Memory: opts.Memory, Steps: opts.MaxSteps}
	eigen := len(o.against) == 0 && (o.eigenvalues || o.format == "json" || o.format == "table" && !o.coordinates)

	err := limits.Afford(fmt.Sprintf("a kernel matrix of %s by %s", output.Thousands(len(r.Rows)), output.Thousands(len(r.Columns))),
		8*float64(len(r.Rows))*float64(len(r.Columns)), 0,
		"use fewer documents, or doccls train --kernel, which needs only some rows at a time")
	if err == nil && (eigen || o.coordinates) {
		err = gram.AffordEigen(len(r.Rows), o.coordinates, limits, "use fewer documents, or print only the matrix with --format csv or libsvm")
	}
	if err != nil {
		return err
	}
	k, err := parsed.Fit(ctx, r.Columns, opts)
	if err != nil {
		return err
	}
	if len(o.against) > 0 {
		index, err := sparsekernel.NewIndex(ctx, k, r.Columns, opts)
		if err == nil {
			r.Matrix, err = index.Rows(ctx, r.Rows)
		}
		return err
	}
	g, err := sparsekernel.Gram(ctx, k, r.Rows, opts)
	if err != nil {
		return err
	}
	r.Matrix = g
	app.progress("factorising", 0, 0)
	if eigen {
		r.Eigenvalues, err = sparsekernel.Eigenvalues(ctx, g, opts)
	}
	if o.coordinates && err == nil {
		r.Coordinates, err = sparsekernel.Coordinates(ctx, g, opts)
	}
	return err
}
