package main

import (
	"bufio"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
)

func newExportCommand(app *app) *cobra.Command {
	var data dataFlags
	var model string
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
			return runExport(cmd.Context(), app, &data, model, args)
		},
	}
	cmd.Flags().StringVar(&model, "model", "", "the `MODEL` whose kernel makes the vectors")
	_ = cmd.MarkFlagRequired("model") // It fails only if the flag is not defined.
	data.register(cmd)
	return cmd
}

func runExport(ctx context.Context, app *app, data *dataFlags, path string, paths []string) error {
	reader, err := data.reader(app)
	if err != nil {
		return err
	}
	model, err := classifier.LoadFile(path)
	if err != nil {
		return err
	}
	labels := newRowLabels(app, model.Info().Labels)
	w := bufio.NewWriterSize(app.stdout, 64<<10)
	defer func() { _ = w.Flush() }() // app.stdout keeps any error.
	var line []byte
	for doc, err := range app.counting("exporting", app.readable(app.openAny(reader, paths))) {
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
			line = render.AppendComponent(line, c)
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}
