package main

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/matrix"
	"github.com/doccls/doccls/internal/base/output"
)

type exportOptions struct {
	data  dataFlags
	model string
}

func newExportCommand(app *app) *cobra.Command {
	var opts exportOptions
	cmd := &cobra.Command{
		Use:   "export DATA... --model MODEL",
		Short: "Write a model's explicit vectors in LIBSVM's format",
		Long: `Write each document as the model's kernel sees it, one row a document, in the
format of LIBSVM and LIBLINEAR, whatever --format says.

For a kernel such as gaussian(K) or poly(K) the vectors are K's; give LIBSVM the
outer function. Classes that are not whole numbers are numbered from 1, in byte
order. Kernels with no explicit vectors need "doccls gram --format libsvm".`,
		Example: `  doccls export mail/ --model mail.model > mail.libsvm`,
		Args:    takes("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args)
		},
	}
	cmd.Flags().StringVar(&opts.model, "model", "", "the `MODEL` whose kernel makes the vectors")
	_ = cmd.MarkFlagRequired("model") // It fails only if the flag is not defined.
	opts.data.register(cmd)
	return cmd
}

func (opts *exportOptions) run(ctx context.Context, app *app, paths []string) error {
	model, reader, err := opts.data.readerFor(app, opts.model)
	if err != nil {
		return err
	}
	labels := newRowLabels(app, model.Info().Labels)
	w := bufio.NewWriterSize(app.stdout, 64<<10)
	defer func() { _ = w.Flush() }() // app.stdout keeps any error.
	var line []byte
	for doc, err := range app.counting("exporting", app.readable(app.inputs.Any(reader, paths...))) {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		vector, err := model.Vector(doc)
		if err != nil {
			return fmt.Errorf("%s: %w", doc.ID, err)
		}
		line = labels.append(line[:0], doc)
		for _, c := range vector {
			line = matrix.AppendComponent(line, c)
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// rowLabels write LIBSVM's labels, and tell the user what the numbers mean.
type rowLabels struct {
	app    *app
	labels matrix.Labels
	warned bool
}

func newRowLabels(app *app, names []string) *rowLabels {
	labels := matrix.NewLabels(names)
	if legend := labels.Legend(); len(legend) > 0 {
		app.notef("labels: %s", strings.Join(legend, ", "))
	}
	return &rowLabels{app: app, labels: labels}
}

func (l *rowLabels) append(b []byte, doc corpora.Document) []byte {
	if doc.Target != nil {
		return output.AppendJSONNumber(b, *doc.Target)
	}
	b, known := l.labels.Append(b, doc.Labels)
	if !known && !l.warned {
		l.warned = true
		l.app.warnf("%s: labels that the training data lacks, as among %q, are written as %d", doc.ID, doc.Labels, l.labels.Unknown())
	}
	return b
}
