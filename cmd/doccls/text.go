package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/input"
)

type textOptions struct {
	data dataFlags
}

func newTextCommand(app *app) *cobra.Command {
	var opts textOptions
	cmd := &cobra.Command{
		Use:   "text FILE...",
		Short: "Print the text that the classifier would see",
		Long: `Print the text that the classifier would see in files, folders, tables or
standard input (-). Unless one file is one document, a line with its id comes
before each text. --format json adds labels and fields, such as a mail's headers.`,
		Example: `  doccls text invoice.pdf
  doccls text old.doc --extract 'doc=antiword {}'`,
		Args: takes("FILE..."),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return opts.run(cmd.Context(), app, paths)
		},
	}
	opts.data.register(cmd)
	return cmd
}

func (opts *textOptions) run(ctx context.Context, app *app, paths []string) error {
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	reader.Unlabelled = true
	screen := app.screen()
	if err := input.PrintHeader(screen); err != nil {
		return err
	}
	for doc, err := range app.readable(app.inputs.RowsOrWhole(reader, input.AnyTable, paths...)) {
		if err != nil {
			return err
		}
		err = input.Print(screen, doc, len(paths) > 1 || doc.ID != paths[0])
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}
