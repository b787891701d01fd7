package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/experiment"
)

type experimentOptions struct {
	data            dataFlags
	dir             string
	starter, schema bool
}

func newExperimentCommand(app *app) *cobra.Command {
	var opts experimentOptions
	cmd := &cobra.Command{
		Use:   "experiment FILE -o DIR",
		Short: "Compare kernels and learners, and write a report",
		Long: `Try every candidate in an experiment file (YAML, TOML or JSON) on splits of the
training data, then train the best one and test it.

DIR gets report.html, results.json, results.csv, the best model and its answers
to the test documents. After an interruption, the same command resumes.`,
		Example: `  doccls experiment --init > experiment.yaml    # a commented starter
  doccls experiment experiment.yaml -o results`,
		Args: func(cmd *cobra.Command, args []string) error {
			if opts.starter || opts.schema {
				if len(args) > 0 {
					return errors.New("--init and --schema print to standard output: doccls experiment --init > FILE")
				}
				return nil
			}
			return takes("FILE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd, app, args)
		},
	}
	cmd.Flags().StringVarP(&opts.dir, "output", "o", "", "write the results to this `DIR`")
	cmd.Flags().BoolVar(&opts.starter, "init", false, "print a commented experiment file that runs as it is")
	cmd.Flags().BoolVar(&opts.schema, "schema", false, "print the JSON Schema of experiment files")
	cmd.MarkFlagsMutuallyExclusive("init", "schema")
	opts.data.register(cmd)
	return cmd
}

func (opts *experimentOptions) run(cmd *cobra.Command, app *app, args []string) error {
	switch {
	case opts.starter:
		app.printf("%s", config.Starter())
		return nil
	case opts.schema:
		app.printf("%s", config.Schema())
		return nil
	case opts.dir == "":
		return usagef("name a folder for the results with -o DIR")
	}
	file, err := config.LoadFile(args[0])
	if err != nil {
		return err
	}
	// The keys that say how to read all data reach the experiment as flags do.
	if err := applySettings(cmd, file, flagKeys("", *file)); err != nil {
		return err
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	results, err := experiment.Run(cmd.Context(), file, experiment.Options{
		Dir: opts.dir, Version: release(), Reader: reader, Threads: opts.data.threads,
		Progress: app.progress, Skip: app.skip, Note: func(line string) { app.notef("%s", line) },
	})
	if err != nil {
		return err
	}
	for _, d := range results.DataSets {
		for _, caveat := range d.Caveats() {
			app.warnf("%s: %s", d.Name, caveat)
		}
	}
	return app.screen().Experiment(results, opts.dir)
}
