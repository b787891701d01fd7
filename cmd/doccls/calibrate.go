package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/inspect"
)

type calibrateOptions struct {
	classifier.Options
	data dataFlags
	path string
}

func newCalibrateCommand(app *app) *cobra.Command {
	var opts calibrateOptions
	cmd := &cobra.Command{
		Use:   "calibrate MODEL DATA... -o NEW",
		Short: "Refit a model's confidence on recent documents",
		Long: `Refit a model's confidence and thresholds on recent labelled documents, or a
regression's interval.

The weights stay as they are. DATA must be documents that the model was not
trained on. NEW may be MODEL, which is replaced only once the new one is complete.`,
		Example: `  doccls calibrate mail.model recent/ -o new.model
  doccls calibrate mail.model recent/ --balanced -o balanced.model`,
		Args: takes("MODEL", "DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args[0], args[1:])
		},
	}
	cmd.Flags().StringVarP(&opts.path, "output", "o", "", "write the model to `NEW`")
	flags.Declare(cmd.Flags(), "balanced", &opts.Balanced)
	cmd.Flag("balanced").Usage += " (default: as the model was)"
	opts.data.register(cmd)
	return cmd
}

func (opts *calibrateOptions) run(ctx context.Context, app *app, modelPath string, paths []string) error {
	if opts.path == "" {
		return usagef("say where the new model goes, with -o NEW")
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	destination, err := app.modelDestination(opts.path, paths, []string{modelPath})
	if err != nil {
		return err
	}
	old, err := classifier.LoadFile(modelPath)
	if err != nil {
		return err
	}
	reader.Expected, opts.Threads = old.Expected(), opts.data.options.Threads
	model, err := old.Calibrate(ctx, app.counting("reading", app.readable(app.open(reader, paths...))), opts.Options)
	if err != nil {
		return err
	}
	screen, err := destination.save(ctx, model)
	if err != nil {
		return err
	}
	return inspect.Calibration{
		Path: opts.path, Old: old.Info(), New: model.Info(), Skipped: int(app.skipped.Load()),
	}.Print(screen)
}
